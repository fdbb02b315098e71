import { z } from "zod";
import type { Schema, View } from "../../index.js";
import type { Document } from "./documents/document.js";
import type { Values } from "./fields.js";
import type { Setup } from "./options.js";
import { inWords, vetoesOf } from "./vet.js";

const CHECKING_AN_EDIT_MS = 60_000;

const values = z.record(z.string(), z.unknown());
const levelSchema = z.enum([
  "accepted",
  "doubtful_fields",
  "low_confidence",
  "known_ambiguity",
  "unsupported_document",
  "no_answer",
  "audit",
  "uncertified",
]);
const reportSchema = z.object({
  field: z.string(),
  confidence: z.number().optional(),
  doubtful: z.boolean(),
  problems: z.array(z.string()),
  places: z.array(z.object({ start: z.number(), end: z.number() })),
});
const attemptSchema = z.object({
  tier: z.string(),
  outcome: z.string(),
  reason: z.string(),
  confidence: z.number().optional(),
  signals: z.record(z.string(), z.number()).optional(),
  error: z.string().optional(),
});

const stateSchema = z.object({
  /** Values to mask. */
  personal: z.array(z.unknown()).default([]),
  level: levelSchema.optional(),
  confidence: z.number().optional(),
  ambiguity: z.string().optional(),
  /** What the tiers propose. It may hold vetoed values. */
  draft: values.default({}),
  reports: z.array(reportSchema).default([]),
  attempts: z.array(attemptSchema).default([]),
  /** Under an error budget, the chain's result, until a person has given their verdict on it. */
  under_review: z.unknown().optional(),
  declined: z.enum(["reject", "escalate", "request_more_info"]).optional(),
  /** A copy for a run under review, because a schema that checks an edit cannot see the input. */
  text: z.string().optional(),
  /** A reviewer's edit, laid over the draft. Null empties a field. */
  corrections: values.optional(),
  /** Why the latest decision could not be carried out. */
  refusals: z.array(z.string()).default([]),
  times_refused: z.number().default(0),
  /** The values that may be written. */
  cleared: values.optional(),
  reviewed_by: z.string().optional(),
  written: z.object({ id: z.string(), fields: values }).optional(),
});

export type ExtractionState = z.infer<typeof stateSchema>;
export type Level = z.infer<typeof levelSchema>;
export type FieldReport = z.infer<typeof reportSchema>;
export type Extraction = View<Document, ExtractionState>;
export type Patch = Partial<Omit<Extraction, "input">>;

/**
 * Adds two things that the engine enforces through a state schema. An edit that cannot be written is refused, with
 * its review left open. And a run that began with a user's own schema, registry, checks or sink is stranded, not
 * continued, by a flow that lacks them.
 */
export function stateSchemaFor(setup: Setup): Schema<unknown, ExtractionState> {
  const lacking = "the run needs the flow that has your own schema, patients, checks or sink; load it with --config";
  const { "~standard": standard } = stateSchema.extend({
    corrections: setup.form.partial.optional(),
    needs: z
      .array(z.string())
      .refine((needs) => needs.every((need) => setup.provides.includes(need)), lacking)
      .default([...setup.provides]),
  });
  type Result = Awaited<ReturnType<typeof standard.validate>>;

  async function withEditChecked(state: ExtractionState, corrections: Values): Promise<Result> {
    const call = { signal: AbortSignal.timeout(CHECKING_AN_EDIT_MS) };
    const vetoes = await vetoesOf(setup, { text: state.text ?? "", draft: state.draft, corrections }, call);
    const issues = inWords(vetoes).map((message) => ({ message: message.replace(/\.$/, "") }));
    return issues.length > 0 ? { issues } : ({ value: state } as Result);
  }
  const validate = (state: unknown): Result | Promise<Result> => {
    const result = standard.validate(state) as Result;
    return !result.issues && result.value.corrections
      ? withEditChecked(result.value, result.value.corrections)
      : result;
  };
  return { "~standard": { ...standard, validate } };
}

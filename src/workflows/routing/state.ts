import { z } from "zod";
import type { View } from "../../index.js";
import { LONGEST_MESSAGE } from "../support/state.js";

export const UNKNOWN = "unknown";

export const inputSchema = z.object({
  input: z.string().max(LONGEST_MESSAGE),
  /** Where the request came from, such as "email". It is for your policy and specialists to read. */
  event_type: z.string().nullish(),
  needs_human: z.boolean().nullish(),
  metadata: z.record(z.string(), z.unknown()).nullish(),
});

const words = z.string().trim().min(1, "must not be blank");

/** Strict, because a misspelt flag would otherwise clear a request. */
export const verdictSchema = z.strictObject({
  restricted: z.boolean().optional(),
  needs_human: z.boolean().optional(),
  /** With high risk, a person approves whatever the specialist proposes. */
  risk: z.enum(["low", "high"]).optional(),
  /** For your team. */
  reason: z.string().optional(),
  /** For the requester, whatever the exit. */
  advice: z.string().optional(),
});

const actionSchema = z.strictObject({
  /** An action of this name is carried out once per request. */
  name: words.max(200),
  summary: words,
  details: z.record(z.string(), z.unknown()).optional(),
  risk: z.enum(["low", "high"]).default("high"),
});

export const resultSchema = z
  .strictObject({
    answer: words.optional(),
    question: words.optional(),
    /** Why a person must take over. */
    handoff: words.optional(),
    action: actionSchema.optional(),
    data: z.unknown().optional(),
  })
  .refine(
    ({ answer, question, handoff }) => [answer, question, handoff].filter(Boolean).length === 1,
    "needs exactly one of answer, question and handoff",
  );

const classificationSchema = z.object({
  /** The best guess, accepted or not. */
  type: z.string(),
  confidence: z.number(),
  accepted: z.boolean(),
  tier: z.string().optional(),
  /** The types to offer in a question, likeliest first. */
  likely: z.array(z.string()),
});

const stageSchema = z.enum(["policy", "classification", "specialist", "validation"]);

/** What one run finds out. A reply starts with none of it. */
export const runSchema = z.object({
  verdict: verdictSchema.optional(),
  unhealthy: z.array(z.string()).default([]),
  classification: classificationSchema.optional(),
  /** As the specialist gave it. It reaches the requester only as `result`. */
  draft: z.unknown().optional(),
  result: resultSchema.optional(),
  reviewer_question: z.string().optional(),
  answer: z.string().optional(),
  failed: stageSchema.optional(),
  errors: z.array(z.object({ node: z.string(), message: z.string() })).default([]),
});

export const stateSchema = runSchema.extend({
  /** The requester's messages that have words in them, oldest first. */
  messages: z.array(z.string()).default([]),
  /** Those of the event that began the request. */
  ids: z.object({ eventId: z.string(), traceId: z.string(), correlationId: z.string() }).optional(),
  /** Under an error budget, while a person checks the type: the chain's result, and the field that they edit. */
  under_review: z.unknown().optional(),
  chosen_type: z.string().optional(),
  retry_count: z.int().default(0),
  completed_actions: z.array(z.object({ type: z.string(), name: z.string(), confirmation: z.string() })).default([]),
  earlier_runs: z.array(runSchema).default([]),
});

/** A run that began under the user's own code is stranded, not continued, by a command line that lacks it. */
export function stateSchemaFor(hasOwnCode: boolean, types: readonly string[]): z.ZodType<RoutingState> {
  const builtIn = z.literal(
    "built_in",
    "the run needs the flow that has your policy and specialists; load it with --config",
  );
  return stateSchema.extend({
    chosen_type: z.enum([...types, UNKNOWN]).optional(),
    code: hasOwnCode ? z.enum(["built_in", "own"]).default("own") : builtIn.default("built_in"),
  });
}

export type RoutingInput = z.infer<typeof inputSchema>;
export type RoutingState = z.infer<typeof stateSchema>;
export type PolicyVerdict = z.infer<typeof verdictSchema>;
export type SpecialistResult = z.input<typeof resultSchema>;
export type SpecialistAction = z.infer<typeof actionSchema>;
export type Stage = z.infer<typeof stageSchema>;
export type Routing = View<RoutingInput, RoutingState>;
export type Patch = Partial<Omit<Routing, "input">>;

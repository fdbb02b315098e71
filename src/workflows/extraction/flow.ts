import { type ChainResult, type Flow, flow } from "../../index.js";
import { assess, personalReadings } from "./assess.js";
import type { ClinicalRecord } from "./clinical/schema.js";
import { type Document, documentSchema } from "./documents/document.js";
import { extractorFor } from "./extractor.js";
import type { Values } from "./fields.js";
import { type ExtractionOptions, readOptions } from "./options.js";
import { type ExtractionOutput, outputOf } from "./output.js";
import { applyDecision, isManual, priorityOf, show } from "./review.js";
import { type ExtractionState, stateSchemaFor } from "./state.js";
import { logCandidate, write } from "./write.js";

export interface ExtractionFlow<Fields = ClinicalRecord>
  extends Flow<Document, ExtractionState, ExtractionOutput<Fields>> {
  /** Where its records are kept. The command line reads files as documents for a flow that has one. */
  readonly table: string;
}

/** Keeps a reviewer function that approves everything from going round for ever. */
const MOST_REFUSALS = 3;

/** Document, fields, checks, a person if need be, and only then a write. With no options it reads clinical notes. */
export function extractionFlow<Fields = ClinicalRecord>(
  options: ExtractionOptions<Fields> = {},
): ExtractionFlow<Fields> {
  const setup = readOptions(options as ExtractionOptions<Values>);
  const { extract, learn } = extractorFor(setup);
  const built = flow(setup.name, {
    input: documentSchema,
    state: stateSchemaFor(setup),
    output: outputOf,
    priority: priorityOf,
    sensitive: {
      values: (s) => [s.personal, setup.sensitive.map((name) => s.cleared?.[name])],
      readable: setup.form.fields.map(({ name }) => name),
    },
  })
    // Before the tiers run, so that their traces are masked too.
    .node("find_personal_values", (s) => ({ personal: personalReadings(setup, setup.read(s.input.text)) }))
    .node(
      "extract",
      async ({ input }, ctx) => {
        const readings = setup.read(input.text);
        return assess(setup, input, readings, await extract(input, readings, ctx));
      },
      { timeout: "30m" },
    )
    .node("log_candidate", (s, ctx) => logCandidate(s, ctx, setup))
    .review("review", {
      show,
      edits: "corrections",
      reason: (s) => s.level as string,
      queue: (s) => (isManual(s) ? "manual" : "extraction"),
      labels: {
        approve: "write the values as shown; if one fails a hard check or is missing, a new review opens",
        edit: "write them with your corrections; only the fields that you change are replaced",
        reject: "write nothing",
        escalate: "write nothing, and hand the document on",
        request_more_info: "write nothing, and ask for a better copy",
      },
    })
    .node("apply_decision", async (s, ctx) => {
      const patch = await applyDecision(s, ctx, setup);
      const answer = patch.cleared && ({ decision: "edit", value: patch.cleared } as const);
      await learn(s.under_review as ChainResult | undefined, { scope: ctx.scope, answer });
      return patch;
    })
    .node("decline", async (s, ctx) => {
      await learn(s.under_review as ChainResult | undefined, ctx);
      return { declined: ctx.answer?.decision as ExtractionState["declined"] };
    })
    .node("write", (s, ctx) => write(s, ctx, setup))
    .routes("find_personal_values", {
      find_personal_values: "extract",
      extract: {
        rules: [
          { when: (s) => s.level === "accepted", to: "write", reason: "accepted" },
          { when: (s) => s.level === "unsupported_document", to: "log_candidate", reason: "unsupported_document" },
        ],
        otherwise: { to: "review", reason: "needs_person" },
      },
      log_candidate: "review",
      review: { approve: "apply_decision", reject: "decline", escalate: "decline", request_more_info: "decline" },
      decline: {
        rules: [
          { when: (s) => s.declined === "reject", to: "SUCCESS", reason: "rejected" },
          { when: (s) => s.declined === "request_more_info", to: "RETRY", reason: "more_info_requested" },
        ],
        otherwise: { to: "ESCALATE", reason: "reviewer_escalated" },
      },
      apply_decision: {
        rules: [
          { when: (s) => s.refusals.length === 0, to: "write", reason: "reviewed" },
          { when: (s) => s.times_refused >= MOST_REFUSALS, to: "ESCALATE", reason: "cannot_be_written" },
        ],
        otherwise: { to: "review", reason: "decision_refused" },
      },
      write: { to: "SUCCESS", reason: "written" },
    });
  return Object.freeze({ ...built, table: setup.table }) as ExtractionFlow<Fields>;
}

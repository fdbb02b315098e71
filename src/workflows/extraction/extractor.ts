// The automatic tiers, as one chain.

import { isPlainObject } from "../../core/freeze.js";
import { digest } from "../../core/ids.js";
import {
  type Chain,
  type ChainResult,
  type Check,
  type Context,
  chain,
  type Finding,
  type Frozen,
  inSource,
  readFindings,
  type Schema,
  type Tier,
} from "../../index.js";
import { doubtsAboutDocument } from "./assess.js";
import { bestReading, doubtsAboutModel, doubtsOfReader } from "./cross-checks.js";
import type { Document } from "./documents/document.js";
import { similarExamples } from "./examples.js";
import { filled, type Values } from "./fields.js";
import type { Reading } from "./labels/rule.js";
import { modelTiers } from "./model-tiers.js";
import type { ExtractionRequest, ReviewedExample, Setup } from "./options.js";

export interface Extractor extends Pick<Chain, "learn"> {
  extract(document: Frozen<Document>, readings: readonly Reading[], ctx: Context): Promise<ChainResult<Values>>;
}

/** A chain's input is traced, so other people's documents are kept beside it and not in it. */
interface Input {
  readonly text: string;
  readonly runId: string;
}

interface Job {
  readonly document: Frozen<Document>;
  readonly readings: readonly Reading[];
  readonly ctx: Context;
  examples?: Promise<ReviewedExample[]>;
}

export function extractorFor(setup: Setup): Extractor {
  const { form, name, threshold, urgentBelow, errorBudget } = setup;
  const jobs = new Map<string, Job>();
  const jobOf = ({ runId }: Input): Job => jobs.get(runId) as Job;
  const models = setup.tiers ?? (setup.model && modelTiers(setup, setup.model));

  const labels: Tier<Input> = {
    name: "labels",
    samples: 1,
    cost: 0,
    version: versionOf(setup),
    run(input, call) {
      // It has no sense of its own certainty. All its doubts arrive as findings.
      call.report({ signals: { confidence: 1 } });
      return Object.fromEntries(
        form.fields.map((field) => [field.name, bestReading(jobOf(input).readings, field.name)?.value]),
      );
    },
  };
  const withExamples = (tier: Tier<ExtractionRequest>, index: number): Tier<Input> => ({
    ...tier,
    version: versionOf(setup, tier),
    async run(input, call) {
      const job = jobOf(input);
      if (index > 0) job.examples ??= similarExamples(job.ctx.records, setup.table, input.text);
      return tier.run({ text: input.text, examples: (index > 0 && (await job.examples)) || [] }, call);
    },
  });
  const fitsSchema: Check<Values> = async (answer) =>
    Object.keys(answer).length === 0
      ? { outcome: "veto", message: "Nothing was found." }
      : (await form.validate(answer)).faults;
  const crossCheck = async (answer: Values, input: Input): Promise<Finding[]> => {
    const { readings, examples } = jobOf(input);
    return models ? doubtsAboutModel(setup, answer, readings, (await examples) ?? []) : doubtsOfReader(setup, readings);
  };
  const isInSource = inSource({ except: setup.inferred });
  const isLegible: Check<Values, Input> = async (answer, input, call) => {
    const { document, readings } = jobOf(input);
    return doubtsAboutDocument(setup, document, readings, answer, readFindings(await isInSource(answer, input, call)));
  };

  const climb = chain<Input, Values>({
    name,
    tiers: models?.map(withExamples) ?? [labels],
    schema: draftSchema(setup),
    checks: [fitsSchema, isInSource, crossCheck, ...setup.checks, ...(errorBudget === undefined ? [] : [isLegible])],
    threshold,
    urgentBelow,
    errorBudget,
  });
  const extract: Extractor["extract"] = async (document, readings, ctx) => {
    const { runId } = ctx.ids;
    const job = { document, readings, ctx };
    jobs.set(runId, job);
    try {
      return await climb({ text: document.text, runId }, ctx);
    } finally {
      if (jobs.get(runId) === job) jobs.delete(runId);
    }
  };
  return { extract, learn: climb.learn };
}

/** The chain sees neither the real schema nor a wrapped tier's code, and a budget must notice a change in them. */
function versionOf(
  { errorBudget, form, inferred, dateOrder }: Setup,
  tier?: Tier<ExtractionRequest>,
): string | undefined {
  if (errorBudget === undefined) return tier?.version;
  return digest(tier?.version ?? String(tier?.run), JSON.stringify([form.fields, inferred, dateOrder]));
}

/** The real schema is a check instead, so that one bad field does not throw away the good ones. */
function draftSchema({ form }: Setup): Schema<unknown, Values> {
  const validate: Schema<unknown, Values>["~standard"]["validate"] = (value) =>
    isPlainObject(value) ? { value: filled(form.fields, value) } : { issues: [{ message: "it is not an object" }] };
  return { "~standard": { version: 1, vendor: "surefoot", validate } };
}

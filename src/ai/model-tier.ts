import type { ModelMessage } from "ai";
import { digest } from "../core/ids.js";
import { refuseUnknown, wholeNumber } from "../core/options.js";
import { type Schema, SurefootError, type Tier, type Wrapped } from "../index.js";
import { type AnswerFormat, answerFormat } from "./answer-format.js";
import { modelCaller } from "./call-model.js";
import { MODEL_OPTIONS, type ModelOptions, readModelOptions } from "./model.js";
import { shapeOf } from "./shape.js";
import { requireWhole, truncated } from "./whole-reply.js";

type ForChain = Pick<Tier, "minimum" | "samples" | "timeout" | "weights">;

export interface ModelTierOptions<Input, Output> extends ModelOptions, ForChain {
  /** Any Standard Schema that can be written as JSON Schema. */
  readonly schema: Schema<unknown, Output>;
  readonly system?: string;
  /** By default text is sent as it is, and any other input as JSON. */
  readonly prompt?: (input: Input) => string;
  /** How often an answer that does not fit the schema is sent back with its errors. By default 2. */
  readonly reasks?: number;
  /** Asks the provider for token probabilities, which become the signal `logprobs`. Some servers refuse the request. */
  readonly logprobs?: boolean;
  /** By default the model's ID. */
  readonly name?: string;
}

export interface ModelTier<Input, Output> extends ForChain {
  readonly name: string;
  /** Changes with the model, its settings, the prompt's code and the schema. */
  readonly version: string;
  readonly run: Wrapped<Input, Output>;
}

const OWN_OPTIONS = "schema system prompt reasks logprobs name minimum samples timeout weights";

/** A model as a tier of a chain. Its `run` also works alone, as a function from an input to a checked answer. */
export function modelTier<Input = unknown, Output = unknown>(
  options: ModelTierOptions<Input, Output>,
): ModelTier<Input, Output> {
  refuseUnknown(options ?? {}, [...MODEL_OPTIONS, ...OWN_OPTIONS.split(" ")], "modelTier");
  const settings = readModelOptions(options ?? {});
  const { model, schema, system, prompt = asText, reasks = 2, logprobs, name = model.modelId } = options;
  if (!schema?.["~standard"] || typeof prompt !== "function") {
    const remedy = "Give a Standard Schema, such as zod's, and as the prompt a function from the input to text.";
    throw new SurefootError("invalid_option", `The schema or the prompt of tier "${name}" is not usable.`, remedy);
  }
  if (reasks !== 0) wholeNumber(reasks, "reasks");
  let formatting: Promise<AnswerFormat> | undefined;
  const callModel = modelCaller(settings, async ({ text }) => {
    const answer = await (await (formatting as Promise<AnswerFormat>)).read(text);
    return answer !== "cut_off" && answer.problem === undefined;
  });

  const run: Wrapped<Input, Output> = async (input, call) => {
    formatting ??= shapeOf(schema, `tier "${name}"`).then((shape) => answerFormat(shape, model));
    const { instruction, read, ...format } = await formatting;
    const instructions = [system, instruction].filter(Boolean).join("\n\n") || undefined;
    const question: ModelMessage = { role: "user", content: checkedPrompt(prompt(input), name) };
    let correction: ModelMessage[] = [];
    for (let asked = 0; ; asked++) {
      const reply = await callModel(
        { system: instructions, messages: [question, ...correction], format, logprobs },
        call,
      );
      requireWhole(reply, settings);
      const answer = await read(reply.text);
      if (answer === "cut_off") throw truncated(reply, settings);
      if (answer.problem === undefined) {
        if (reply.likelihood !== undefined) call?.report?.({ signals: { logprobs: reply.likelihood } });
        return answer.value as Output;
      }
      if (asked === reasks) {
        const problem = `The answer of ${model.modelId} does not fit the schema (${answer.problem}).`;
        throw new SurefootError("output_invalid", problem, "Make the prompt clearer, or use a stronger model.");
      }
      correction = [
        { role: "assistant", content: reply.text },
        { role: "user", content: `That answer cannot be used: ${answer.problem}. Send the corrected JSON only.` },
      ];
    }
  };
  const { minimum, samples, timeout, weights, temperature, providerOptions } = options;
  const tuning = JSON.stringify([system, temperature, providerOptions]);
  const version = digest(model.provider, model.modelId, tuning, String(prompt), describe(schema));
  return { name, version, run, minimum, samples, timeout, weights };
}

function asText(input: unknown): string {
  return typeof input === "string" ? input : JSON.stringify(input);
}

function checkedPrompt(text: unknown, tier: string): string {
  if (typeof text === "string" && text.trim() !== "") return text;
  throw new SurefootError("invalid_input", `The prompt of tier "${tier}" is blank or not text.`, "Give some text.");
}

/** The SDK's conversion is asynchronous, and a version is needed at once. */
function describe(schema: Schema): string {
  const { jsonSchema, vendor } = schema["~standard"] as { vendor: string; jsonSchema?: { input(to: object): unknown } };
  return JSON.stringify(
    jsonSchema?.input({ target: "draft-07", libraryOptions: { unrepresentable: "any" } }) ?? vendor,
  );
}

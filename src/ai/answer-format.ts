// What a model is told about the form of its answer, and how its text is read against that.
import { isDeepStrictEqual } from "node:util";
import { isPlainObject } from "../core/freeze.js";
import type { Checked } from "../core/schema.js";
import { findJson } from "./find-json.js";
import { type JsonSchema, strictForm, withoutFillerNulls } from "./json-schema.js";
import { type Model, providerOf } from "./model.js";
import type { Shape } from "./shape.js";

export interface AnswerFormat {
  readonly schema: JsonSchema;
  readonly isStrict: boolean;
  /** For servers that may enforce the schema without showing it to the model, or ignore it. */
  readonly instruction: string | undefined;
  read(text: string): Promise<Checked | "cut_off">;
}

const MOST_OBJECTS = 100;

export function answerFormat(shape: Shape, model: Model): AnswerFormat {
  // Providers take only an object as the whole answer.
  const isWrapped = shape.json.type !== "object";
  const json = isWrapped ? wrapped(shape.json) : shape.json;
  const takesOptionalFields = ["anthropic", "google"].includes(providerOf(model));
  const strict = takesOptionalFields ? undefined : strictForm(json);
  const schema = strict ?? json;
  const isShown = takesOptionalFields || providerOf(model) === "openai";

  const checkOne = (found: unknown): Promise<Checked> => {
    const value = withoutFillerNulls(found, json);
    return shape.check(isWrapped && isPlainObject(value) && "value" in value ? value.value : value);
  };
  return {
    schema,
    isStrict: strict !== undefined,
    instruction: isShown ? undefined : `Answer with one JSON object that fits this schema: ${JSON.stringify(schema)}`,
    async read(text) {
      const { values, isOpen } = findJson(text);
      // An object that looks closed but is not has a stray quote or brace, which the model can correct.
      if (isOpen && !/\}[\s`]*$/.test(text.slice(-20))) return "cut_off";
      if (values.length === 0) return { problem: "it holds no valid JSON object" };
      const several = { problem: "it holds several different answers" };
      if (values.length > MOST_OBJECTS) return several;
      const checked = await Promise.all(values.map(checkOne));
      const [first, ...others] = checked.filter(({ problem }) => problem === undefined);
      if (!first) return checked.at(-1) as Checked;
      return others.every((other) => isDeepStrictEqual(other, first)) ? first : several;
    },
  };
}

function wrapped({ $schema, definitions, $defs, ...value }: JsonSchema): JsonSchema {
  return {
    type: "object",
    properties: { value },
    required: ["value"],
    additionalProperties: false,
    definitions,
    $defs,
  };
}

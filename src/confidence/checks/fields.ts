import { SurefootError } from "../../core/errors.js";
import type { Check, Finding } from "../check.js";

/** What a check says about one value. Nothing is a pass. */
export type Objection = Pick<Finding, "outcome" | "message"> | undefined;

export const veto = (message: string): Objection => ({ outcome: "veto", message });
export const doubt = (message: string): Objection => ({ outcome: "doubt", message });

/** `path` is a key, or keys joined by dots. */
export function valueAt(answer: unknown, path: string): unknown {
  const own = (value: unknown, key: string): unknown =>
    typeof value === "object" && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
  return own(answer, path) ?? path.split(".").reduce(own, answer) ?? undefined;
}

/** Judges a field's value, or each item of a list. Whether an empty field is allowed is for the schema to say. */
export function eachValue(field: string, judge: (value: unknown, input: unknown) => Objection): Check {
  return (answer, input) =>
    [valueAt(answer, field) ?? []].flat().map((value): Finding => ({ field, outcome: "pass", ...judge(value, input) }));
}

/** The text that an answer was drawn from: the chain's input, or its `text`. */
export function textOf(input: unknown): string | undefined {
  const text = typeof input === "string" ? input : valueAt(input, "text");
  return typeof text === "string" ? text : undefined;
}

export function badOption(problem: string, remedy: string): SurefootError {
  return new SurefootError("invalid_option", problem, remedy);
}

import { SPAN_TYPES, type SpanType } from "./span.js";
import { walk } from "./walk.js";

export const PLACEHOLDER: RegExp = new RegExp(String.raw`\[(?:${SPAN_TYPES.join("|")})\]`, "g");

export function placeholderFor(type: SpanType): string {
  return `[${type}]`;
}

/** The distinct placeholders in a value's strings and keys, at any depth, in order of appearance. */
export function placeholdersIn(value: unknown): string[] {
  const found = new Set<string>();
  walk(value, (item, key) => {
    for (const text of [key, item]) {
      if (typeof text === "string") for (const placeholder of text.match(PLACEHOLDER) ?? []) found.add(placeholder);
    }
  });
  return [...found];
}

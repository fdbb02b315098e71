// Label rules for any schema, made from the names, titles and types of its fields.
import type { Field, JsonSchema } from "../fields.js";
import type { Mention } from "./mentions.js";
import { NEXT_CELL, parseDate, parseNumber, parseText, parseYesOrNo } from "./parsers.js";
import type { Once, Parser, Rule } from "./rule.js";

const NUMBER = /^(?:number|no|num|nr)$/;
const OTHER_HEADING = /\b(?:previous|prior|earlier|last|former|old|example|reference)\b/i;
const MOST_WORDS_OF_A_LONGER_LABEL = 4;

export function rulesFor(fields: readonly Field[]): Rule[] {
  return fields.map(({ name, json }) => {
    const names = [name, json.title, json["x-labels"]].flat().filter((label) => typeof label === "string");
    return { field: name, labels: names.map(patternOf).filter(Boolean), parse: parserFor(json) };
  });
}

/** "invoiceNumber" is also written "Invoice No." and "Invoice #". */
function patternOf(name: string): string {
  const words =
    name
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.map((word, index) => (index > 0 && NUMBER.test(word) ? "(?:number|no|num|nr|#)" : word)).join(" ");
}

function parserFor(json: JsonSchema): Parser {
  const { type, format, enum: choices } = json;
  if (format === "date") return parseDate;
  if (type === "number" || type === "integer") return parseNumber;
  if (type === "boolean") return parseYesOrNo;
  if (type === "array" || type === "object") return () => undefined;
  return (text, spot) => {
    const choice = choices?.find((one) => String(one).toLowerCase() === text.toLowerCase());
    return choice === undefined ? parseText(text, spot) : { value: choice, length: text.length };
  };
}

/** Nothing is known about these documents, so their layout must leave no question. */
export function suspectOfAnySchema(mention: Mention, text: string, once: Once): string | undefined {
  const { rule, label, start, end, isMarked, isBelow, heading } = mention;
  if (isBelow && rule.parse !== parseDate) return "The line under the label may belong to another column.";
  if (!isMarked && /^\D*$/.test(text.slice(start, end))) return "The label may be just a word in a sentence.";
  if (OTHER_HEADING.test(heading)) return "The heading above may make this an earlier value, or an example.";
  if (rule.parse === parseNumber) {
    const isInLabelsRow = text
      .slice(Math.max(0, start - 200), start)
      .split("\n")
      .at(-1)
      ?.includes(label);
    const [rest = ""] = text.slice(end, end + 40).split("\n", 1);
    if (isInLabelsRow && NEXT_CELL.test(rest)) return "The row has more than one figure.";
    const amounts = once(`amounts under ${label.toLowerCase()}`, () => amountsUnder(label, text));
    return amounts.size > 1 ? "A similar label has another value." : undefined;
  }
  const [, below = ""] = text.slice(end, end + 200).split("\n", 2);
  const isFreeText = rule.parse !== parseDate && rule.parse !== parseYesOrNo;
  if (isFreeText && below.trim() !== "" && !/[:|\t=]/.test(below) && !/^\S+$/.test(text.slice(start, end))) {
    return "The value may go on in the next line.";
  }
  return undefined;
}

/** "Total" is not clear beside "Total due" or "Rounded total" with another amount. */
function amountsUnder(label: string, text: string): Set<string> {
  const amounts = new Set<string>();
  const longer = new RegExp(
    String.raw`(?<![\p{L}])${label.replace(/[^\p{L}\p{N}]+/gu, ".{0,3}")}(?!\p{L})([^\d\n]{0,60})\n?[^\d\n]{0,6}(\d[\d.,]*)`,
    "giu",
  );
  for (const { 1: words = "", 2: amount = "", index } of text.matchAll(longer)) {
    const isSubtotal = /sub[ -]$/i.test(text.slice(Math.max(0, index - 4), index));
    const isLabel = words.trim().split(/\s+/).length <= MOST_WORDS_OF_A_LONGER_LABEL;
    if (isLabel && !isSubtotal) amounts.add(amount.replace(/\D$/, ""));
  }
  return amounts;
}

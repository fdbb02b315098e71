import { isPlainObject } from "../../core/freeze.js";
import { inert, toJson } from "../terminal.js";

/** What a spreadsheet would run as a formula. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
/** Text that a spreadsheet would turn into another number or a date: 00123, 12E4, a long ID, 3-4 or MAR-1. */
const CHANGED_ON_OPENING =
  /^(?:0\d+|\d{12,}|[\d.]+e[+-]?\d+|\d{1,4}[-/]\d{1,4}|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- ]?\d+)$/i;

/** `{ weight: { unit: "kg" } }` fills the column `weight.unit`. */
export function flatten(value: object, prefix = ""): [string, unknown][] {
  return Object.entries(value).flatMap(([key, item]) =>
    isPlainObject(item) ? flatten(item, `${prefix}${key}.`) : [[prefix + key, item]],
  );
}

export function csvLine(cells: readonly unknown[]): string {
  return cells.map(csvCell).join(",");
}

function csvCell(value: unknown): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  const isPlainList =
    Array.isArray(value) && value.every((item) => typeof item !== "object" && !String(item).includes(";"));
  const text = inert(typeof value === "string" ? value : isPlainList ? value.join("; ") : toJson(value));
  const mark = FORMULA.test(text) || CHANGED_ON_OPENING.test(text) ? "'" : "";
  return `"${mark}${text.replaceAll('"', '""')}"`;
}

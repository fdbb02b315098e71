// Everything that the commands print passes through here, where text from users and models is made inert.
import { styleText } from "node:util";
import { asJson } from "../core/as-json.js";

const CONTROLS = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
const WIDEST = 110;

export type Colour = "green" | "yellow" | "red" | "cyan" | "dim" | "bold";

export function inert(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROLS, "\ufffd");
}

export function paint(colour: Colour, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text;
}

export function width(): number {
  return Math.max(40, Math.min(process.stdout.columns || WIDEST, WIDEST));
}

/** `text` must already be inert. */
export function print(text = ""): void {
  if (process.stdout.writable) process.stdout.write(`${text}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

export function printJson(value: unknown): void {
  print(toJson(value).replace(CONTROLS, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`));
}

export function toJson(value: unknown): string {
  return JSON.stringify(value, asJson);
}

/** One inert line of at most `length` characters. */
export function clip(text: string, length: number): string {
  const characters = [
    ...inert(text.slice(0, length * 4))
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : characters.join("");
}

export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  const cells = [header, ...rows].map((row) => row.map((cell) => clip(cell, 60)));
  const widths = header.map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  for (const [index, row] of cells.entries()) {
    const line = row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
    print(index === 0 ? paint("dim", line.trimEnd()) : line.trimEnd());
  }
}

/** Prints a value as an indented outline. Text that runs over lines is indented too, so it cannot pose as a field. */
export function printOutline(value: unknown, indent = "  "): void {
  const json: unknown = value === undefined ? null : JSON.parse(toJson(value));
  print(outline(json, indent).join("\n"));
}

function outline(value: unknown, indent: string): string[] {
  if (typeof value !== "object" || value === null) return wrap(String(value), indent);
  return Object.entries(value).flatMap(([key, item]) => {
    const name = Array.isArray(value) ? "-" : `${clip(key, 60)}:`;
    const isLeaf = typeof item !== "object" || item === null;
    const lines = isLeaf ? wrap(String(item ?? "none"), `${indent}    `) : outline(item, `${indent}  `);
    const head = `${indent}${paint("dim", name)}`;
    const only = lines.length === 0 ? "none" : isLeaf && lines.length === 1 ? lines[0]?.trimStart() : undefined;
    return only !== undefined && indent.length + name.length + only.length < width()
      ? [`${head} ${only}`]
      : [head, ...lines];
  });
}

function wrap(text: string, indent: string): string[] {
  const room = Math.max(20, width() - indent.length);
  const piece = new RegExp(`.{1,${room}}(?:\\s|$)|.{1,${room}}`, "gu");
  return inert(text)
    .split("\n")
    .flatMap((line) => line.match(piece) ?? [""])
    .map((line) => `${indent}${line}`.trimEnd());
}

export function shortTime(date: Date): string {
  return `${date.toISOString().slice(0, 19).replace("T", " ")}Z`;
}

/** As one word of a command that the user can paste. */
export function quote(word: string): string {
  return /^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

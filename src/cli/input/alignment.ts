import type { Mapping } from "./columns.js";
import { filledCount } from "./header.js";
import { quoted } from "./names.js";
import { badInput } from "./source.js";

export interface Layout {
  readonly names: readonly string[];
  /** Columns up to the last named one. */
  readonly width: number;
  readonly mapping: Mapping;
}

/** Refuses a row whose cells an unquoted separator has shifted. */
export function checkAlignment(cells: readonly unknown[], { names, width, mapping }: Layout, separator: string): void {
  const remedy = `Put double quotes around any cell that holds ${JSON.stringify(separator)}.`;
  if (cells.length > width && filledCount(cells.slice(width)) > 0) {
    throw badInput(`The row has ${cells.length} cells but the header has ${width}.`, remedy);
  }
  // The count can be right by accident, when the row's last cell is empty or left off.
  for (const index of [mapping.subject, mapping.text]) {
    if (index === undefined || index + 1 >= width) continue;
    const { type = "string", choices } = mapping.columns.find((column) => column.index === index + 1)?.shape ?? {};
    // Words in a column of numbers, dates or choices fail by themselves.
    if ((type !== "string" && type !== "any") || choices) continue;
    const [cell, next] = [String(cells[index] ?? ""), String(cells[index + 1] ?? "")];
    if (runsOn(cell, next, cells.length > names.length)) {
      throw badInput(`The text seems to run on into ${quoted(String(names[index + 1]))}: ${quoted(next)}.`, remedy);
    }
  }
}

function runsOn(cell: string, next: string, hasSpareCell: boolean): boolean {
  const severalWords = /\S\s+\S/.test(next);
  const afterProseComma = next.startsWith(" ") && !cell.startsWith(" ");
  if (afterProseComma && (severalWords || (/\p{L}/u.test(next) && !/\d/.test(next)))) return true;
  const insideNumber = /\d/.test(cell.slice(-1)) && /^\d{2,3}\b/.test(next);
  return (insideNumber && severalWords) || (hasSpareCell && (insideNumber || severalWords));
}

/** After a row with a broken quote, tells what is left of its text from the next whole row. */
export function isFragment(cells: readonly unknown[], { width }: Layout): boolean {
  return cells.length < width || cells.some((cell) => /^[^"]*"$/.test(String(cell)));
}

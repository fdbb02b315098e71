import { isBlank, mapColumns } from "./columns.js";
import type { InputShape } from "./shape.js";

/** How many opening rows are searched for the header. */
export const HEADER_SEARCH = 50;
const LONGEST_NAME = 200;

export interface Header {
  /** Position among the rows searched. */
  readonly index: number;
  /** How many of its names mean something to the flow. */
  readonly score: number;
}

export function namesOf(cells: readonly unknown[]): string[] {
  return cells.map((cell) => String(cell ?? "").slice(0, LONGEST_NAME));
}

export function filledCount(cells: readonly unknown[]): number {
  return cells.filter((cell) => !isBlank(cell)).length;
}

/** The first of the rows that name the most fields. */
export function findHeader(
  rows: readonly (readonly unknown[])[],
  shape: InputShape,
  chosen?: string,
): Header | undefined {
  let best: Header | undefined;
  let widestAbove = 0;
  for (const [index, cells] of rows.entries()) {
    const width = filledCount(cells);
    const { columns, subject, id } = mapColumns(namesOf(cells), { ...shape, open: false }, chosen);
    const targets = new Set(columns.map(({ path }) => path.join(".")));
    const score = targets.size + Number(subject !== undefined) + Number(id !== undefined);
    // One familiar word, such as "question" in a column of categories, does not make a row of data the header.
    const plausible = score > 1 || widestAbove <= 1 || width > widestAbove;
    const belowTitle = best?.score === score && widestAbove <= 1 && width > 1 && !namesOf(cells).some(isProse);
    if (targets.size > 0 && plausible && (score > (best?.score ?? 0) || belowTitle)) best = { index, score };
    widestAbove = width === 0 && !best ? 0 : Math.max(widestAbove, width);
  }
  return best;
}

function isProse(cell: string): boolean {
  return cell.startsWith(" ") || isSentence(cell);
}

export function isSentence(cell: string): boolean {
  return cell.trim().split(/\s+/, 4).length === 4;
}

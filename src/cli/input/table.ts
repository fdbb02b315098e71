import { isDate } from "./coerce.js";
import { buildInput, checkMapping, isBlank, type Mapping, mapColumns } from "./columns.js";
import { dateOrderOf } from "./dates.js";
import { filledCount, findHeader, HEADER_SEARCH, isSentence, namesOf } from "./header.js";
import { listed, quoted } from "./names.js";
import { decimalMarkOf } from "./numbers.js";
import type { InputShape } from "./shape.js";
import { attempt, badInput, type InputRow, type Place, type ReadOptions, take } from "./source.js";

export interface TableRow extends Place {
  readonly cells: readonly unknown[];
  readonly error?: string;
}

export interface Table {
  readonly name: string;
  /** Starts from the top on each call. */
  rows(): AsyncIterable<TableRow> | Iterable<TableRow>;
  /** Absent in a spreadsheet, whose cells cannot run into each other. */
  readonly separator?: string;
}

const ROWS_FOR_HABITS = 10_000;

export async function* readTable(table: Table, shape: InputShape, options: ReadOptions): AsyncGenerator<InputRow> {
  const { column, onNote } = options;
  const header = await readHeader(table, shape, options);
  if (!header) return;
  const { names } = header;
  const mapping = mapColumns(names, shape, column);
  checkMapping(mapping, names, table.name, column);
  if (mapping.unused.length > 0) onNote?.(`Not used by this flow: ${listed(mapping.unused)}.`);
  if (mapping.subject !== undefined) onNote?.(`${quoted(String(names[mapping.subject]))} is put before each text.`);
  await learnHabits(table, mapping);

  const width = names.findLastIndex((name) => !isBlank(name)) + 1;
  const headerText = names.join("").trim();
  let shortRowSeen = false;
  for await (const { row, progress, cells, error } of table.rows()) {
    if (row <= header.row) continue;
    if (error) yield { row, progress, error };
    else if (filledCount(cells) === 0) continue;
    else if (header.row > 0 && cells.join("").trim() === headerText) onNote?.("Repeats of the header are skipped.");
    else {
      if (cells.length < width && !shortRowSeen) {
        shortRowSeen = true;
        onNote?.(`Row ${row} is the first with fewer cells than the header. A text that spans lines needs quotes.`);
      }
      const outcome = attempt(() => {
        if (table.separator) checkAlignment(cells, names, width, mapping.text, table.separator);
        else if (filledCount(cells.slice(width)) > 0) onNote?.("Cells in columns with no header are not used.");
        return buildInput(
          mapping,
          cells.map((cell) => (isBlank(cell) ? blankValue : cell)),
        );
      });
      yield { row, progress, ...outcome };
    }
  }
}

const blankValue = null;

async function readHeader(
  table: Table,
  shape: InputShape,
  { column, onNote }: ReadOptions,
): Promise<{ row: number; names: string[] } | undefined> {
  const head = await take(table.rows(), HEADER_SEARCH);
  const found = findHeader(
    head.map(({ cells }) => cells),
    shape,
    column,
  );
  const filled = head.filter(({ cells, error }) => error || filledCount(cells) > 0);
  const header = found ? head[found.index] : filled[0];
  if (!header) return undefined;
  if (header.error) throw badInput(`${table.name}, row ${header.row}: the header cannot be read.`, header.error);
  const names = namesOf(header.cells);
  const oneColumnOfText = isSentence(names[0] ?? "") && filled.every(({ cells }) => filledCount(cells.slice(1)) === 0);
  if (!found && column === undefined && oneColumnOfText) {
    onNote?.("No header was found, so every row is read as text. If the first row is one, pass it to --column.");
    return { row: 0, names: [shape.textField ?? "text"] };
  }
  if (header !== filled[0]) onNote?.(`Row ${header.row} is the header; what is above it is skipped.`);
  return { row: header.row, names };
}

/** Refuses a row whose text an unquoted separator has cut in two. */
function checkAlignment(
  cells: readonly unknown[],
  names: readonly string[],
  width: number,
  text: number | undefined,
  separator: string,
): void {
  const remedy = `Put double quotes around any cell that holds ${JSON.stringify(separator)}.`;
  if (filledCount(cells.slice(width)) > 0) {
    throw badInput(`The row has ${cells.length} cells but the header has ${width}.`, remedy);
  }
  if (text === undefined || text + 1 >= width) return;
  // The count can be right by accident, when the last cell is empty or left off. Prose has a space after its comma.
  const next = String(cells[text + 1] ?? "");
  const spaced = (cell: unknown): boolean => /^ \S/.test(String(cell ?? ""));
  const spacedThroughout =
    spaced(names[text + 1]) || (width > 2 && cells.slice(1, width).every(spaced) && cells.length === width && text > 0);
  const shifted = cells.length > names.length && /\d$/.test(String(cells[text])) && /^\d/.test(next);
  if (shifted || (spaced(next) && !spacedThroughout && /^ \p{L}[^\d]*(?:$|\s)/u.test(next))) {
    throw badInput(`The text seems to run on into ${quoted(String(names[text + 1]))}: ${quoted(next)}.`, remedy);
  }
}

/** 25/03/2024 settles how 01/02/2024 is read in the same column, and 12,5 settles 1,234. */
async function learnHabits(table: Table, { columns }: Mapping): Promise<void> {
  const learners = columns
    .filter(({ shape }) => isDate(shape) || shape.type === "number" || shape.type === "integer")
    .map((column) => ({ column, marks: new Set<"." | ",">(), orders: new Set<"day-first" | "month-first">() }));
  if (learners.length === 0) return;
  for await (const { row, cells } of table.rows()) {
    if (row > ROWS_FOR_HABITS) break;
    for (const { column, marks, orders } of learners) {
      const cell = cells[column.index];
      if (typeof cell !== "string") continue;
      const [mark, order] = [decimalMarkOf(cell), dateOrderOf(cell)];
      if (mark) marks.add(mark);
      if (order) orders.add(order);
    }
  }
  for (const { column, marks, orders } of learners) {
    // Spreadsheets separate with semicolons where the decimal mark is a comma.
    const unsure = marks.size > 1 || (marks.size === 0 && table.separator === ";");
    column.habits = {
      decimalMark: unsure ? "unsure" : [...marks][0],
      dateOrder: orders.size === 1 ? [...orders][0] : undefined,
    };
  }
}

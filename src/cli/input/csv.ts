import { CsvError, type Options, parse } from "csv-parse/sync";
import { findHeader, HEADER_SEARCH } from "./header.js";
import { type Line, readHead, readLines } from "./lines.js";
import type { InputShape } from "./shape.js";
import { type InputRow, LIMITS, type ReadOptions, TOO_LONG } from "./source.js";
import { readTable, type TableRow } from "./table.js";

const SEPARATORS = [",", ";", "\t", "|"];
/** Never occurs in text, so the commas in a one-column file stay in their cell. */
const ONE_COLUMN = "\u001f";
const SEPARATOR_LINE = /^"?sep=(.)"?[,;\s]*$/i;

export async function* readCsv(path: string, shape: InputShape, options: ReadOptions): AsyncGenerator<InputRow> {
  const head = (await readHead(path)).slice(0, HEADER_SEARCH);
  const separator = SEPARATOR_LINE.exec(head[0] ?? "")?.[1] ?? findSeparator(head, shape, options.column);
  yield* readTable({ name: path, separator, rows: () => readRecords(path, separator, options) }, shape, options);
}

/** The separator that gives the best header. Counting marks would be misled by the commas in messages. */
function findSeparator(head: readonly string[], shape: InputShape, column?: string): string {
  let best = { separator: "", score: 0, index: 0 };
  for (const separator of [ONE_COLUMN, ...SEPARATORS]) {
    const rows = head.map((line) => splitLine(line, separator) ?? []);
    const header = findHeader(rows, shape, column);
    if (!header || (separator !== ONE_COLUMN && !head[header.index]?.includes(separator))) continue;
    const sameRow = header.index === best.index && best.separator === ONE_COLUMN;
    const earlier = header.index < best.index;
    if (header.score > best.score || (header.score === best.score && (sameRow || earlier))) {
      best = { separator, ...header };
    }
  }
  if (best.separator) return best.separator;
  const first = (head.find((line) => line.trim()) ?? "").replace(/"[^"]*"|[,;] (?=\S+ \S)/g, "");
  const width = (separator: string): number => first.split(separator).length;
  return SEPARATORS.reduce((widest, next) => (width(next) > width(widest) ? next : widest), ONE_COLUMN);
}

function parseRecord(text: string, delimiter: string, options: Options): string[] | CsvError {
  try {
    return parse(text, { delimiter, record_delimiter: "\n", ...options })[0] ?? [];
  } catch (error) {
    if (error instanceof CsvError) return error;
    throw error;
  }
}

/** Undefined if the line ends inside a quoted cell. */
function splitLine(text: string, separator: string): string[] | undefined {
  if (!text.includes('"')) return text.split(separator);
  const cells = parseRecord(unpadQuotes(text, separator), separator, { relax_quotes: true });
  return cells instanceof CsvError ? undefined : cells;
}

/** Undefined unless the lines are exactly one record whose quoted cells all close properly. */
function splitLines(lines: readonly Line[], separator: string): string[] | undefined {
  const text = unpadQuotes(lines.map((line) => line.text).join("\n"), separator);
  let cells = parseRecord(text, separator, {});
  if (cells instanceof CsvError && cells.code === "INVALID_OPENING_QUOTE") {
    cells = parseRecord(text, separator, { relax_quotes: true });
  }
  return cells instanceof CsvError ? undefined : cells;
}

function unpadQuotes(text: string, _separator: string): string {
  return text;
}

/**
 * Records are parsed one at a time, because a stream parser cannot go back: after an unclosed quote it would take
 * the following rows for part of the cell. Here only that row fails, and reading resumes on the next line.
 */
async function* readRecords(path: string, separator: string, _options: ReadOptions): AsyncGenerator<TableRow> {
  const source = readLines(path);
  const putBack: Line[] = [];
  const next = async (): Promise<Line | undefined> => putBack.pop() ?? (await source.next()).value;
  try {
    let row = 0;
    for (let first = await next(); first; first = await next()) {
      const place = { row: ++row, progress: first.progress };
      if (row === 1 && SEPARATOR_LINE.test(first.text)) continue;
      if (first.text.length > LIMITS.rowCharacters) {
        yield { ...place, cells: [], error: TOO_LONG };
        continue;
      }
      let cells = splitLine(first.text, separator);
      const lines = [first];
      for (let size = first.text.length, open = true; !cells && open && size <= LIMITS.rowCharacters; ) {
        const line = await next();
        if (!line) break;
        lines.push(line);
        size += line.text.length + 1;
        open = !line.text.includes('"') || !splitLine(`"${line.text}`, separator);
        if (!open) cells = splitLines(lines, separator);
      }
      if (cells) yield { ...place, cells };
      else {
        for (const line of lines.slice(1).reverse()) putBack.push(line);
        const error = `A quote on line ${first.row} is never closed. Close it, and double any quote inside the cell.`;
        yield { ...place, cells: [], error };
      }
    }
  } finally {
    await source.return(undefined);
  }
}

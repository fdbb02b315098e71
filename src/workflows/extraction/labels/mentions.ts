// Finds each label in a document, with the stretch of text that holds its value.
import type { Place } from "../../../index.js";
import type { Rule } from "./rule.js";

export interface Mention extends Place {
  readonly rule: Rule;
  readonly label: string;
  readonly hint: string;
  readonly isVague: boolean;
  /** It has a colon, or a cell or a line to itself. Any other may be a word in a sentence. */
  readonly isMarked: boolean;
  /** The value is in the line under the label. */
  readonly isBelow: boolean;
  /** Its line, up to the label. */
  readonly before: string;
  /** The nearest line above that is a heading. */
  readonly heading: string;
  /** The line above it. */
  readonly above: string;
}

interface Label extends Pick<Mention, "rule" | "label" | "hint" | "isVague" | "isMarked">, Place {}

const HINT = String.raw`(?:\.?[ \t]{0,3}[(\[]([^()\[\]\n]{1,24})[)\]])?`;
/** One mark, and then perhaps the wall of a cell. A second mark is the value's own, like the sign in "Total: - 5". */
const SEPARATOR =
  /(?:(?<=\b(?:no|nr|num))\.(?!\.))?[*_"]{0,2}(?: ?#)?(?:\.{3,80}:?|\.?[^\S\n]{0,40}(?::-(?= )|[:=|\t]|\.{3,80}:?|[-–—](?= )|(?<= {2})))?[*_"]{0,2}(?:(?<=[:*_]) {0,40}\|)?/iy;
const CELL_END = /\t|\||\s{3}| {2}(?=\p{L}[\p{L} .]{0,30}:)/u;
const PADDING = /^[\s*_`"]*/;
const RULED = /^[\s|:=+-]*$/;
const LONGEST_CONTEXT = 200;
const LONGEST_VALUE = 500;

export function mentionFinder(rules: readonly Rule[]): (text: string) => Mention[] {
  const kinds = rules.flatMap((rule) =>
    [rule.labels, rule.vague ?? []].flatMap((labels, isVague) => {
      const any = labels.toSorted((a, b) => b.length - a.length).join("|");
      const pattern = String.raw`(?<![\p{L}\p{N}])(${any.replaceAll(" ", "[ _-]{0,2}")})(?![\p{L}\p{N}'’]|-\d{4})${HINT}`;
      return labels.length === 0 ? [] : [{ rule, isVague: isVague === 1, pattern: new RegExp(pattern, "giu") }];
    }),
  );

  function labelsIn(text: string): Label[] {
    const all = kinds.flatMap(({ rule, isVague, pattern }) =>
      [...text.matchAll(pattern)].map(({ 0: whole, 1: label = "", 2: hint = "", index }): Label => {
        SEPARATOR.lastIndex = index + whole.length;
        const separator = SEPARATOR.exec(text)?.[0] ?? "";
        const isMarked = /[^*_"]/.test(separator) || label.endsWith("#");
        return { rule, label, hint, isVague, isMarked, start: index, end: index + whole.length + separator.length };
      }),
    );
    // "Date of birth" hides the "Date" inside it.
    let reached = 0;
    return all
      .sort((a, b) => a.start - b.start || b.end - a.end)
      .filter(({ start, end }) => {
        if (start < reached) return false;
        reached = end;
        return true;
      });
  }

  return (text) => {
    const lines = [...text.matchAll(/^.*$/gm)].map(({ 0: line, index }) => ({ text: line, start: index }));
    const labels = labelsIn(text);
    const mentions: Mention[] = [];
    let [heading, above, next, followsBareLabel] = ["", "", 0, false];
    for (const [row, line] of lines.entries()) {
      const end = line.start + line.text.length;
      const own: Label[] = [];
      while (next < labels.length && (labels[next] as Label).start <= end) own.push(labels[next++] as Label);
      const columns = own.length > 0 ? columnsUnder(lines, row, own) : undefined;
      for (const [index, label] of own.entries()) {
        const before = text.slice(Math.max(line.start, label.start - LONGEST_CONTEXT), label.start);
        const stop = own.slice(index + 1, index + 5).find(({ isMarked }) => isMarked)?.start ?? end;
        const isAlone =
          own.length === 1 && !/[\p{L}\p{N}]/u.test(before + text.slice(label.end, Math.min(end, label.end + 80)));
        const below =
          isAlone && !followsBareLabel && !line.text.includes("|") ? valueBelow(text, lines, row) : undefined;
        const isMarked = label.isMarked || isAlone || columns !== undefined;
        for (const place of columns?.[index] ?? [below ?? cell(text, label.end, stop)]) {
          mentions.push({
            ...label,
            ...place,
            isMarked,
            isBelow: !columns && below !== undefined,
            before,
            heading,
            above,
          });
        }
      }
      above = line.text.slice(0, LONGEST_CONTEXT);
      if (line.text.trim() === "") continue;
      // Labels stacked above their stacked values cannot be paired by position. A section's heading is no such label.
      followsBareLabel = own.length === 1 && text.slice((own[0] as Label).end, end).trim() === "";
      if (
        own.every(({ isMarked, start }) => !isMarked && /\p{L}/u.test(text.slice(line.start, start))) &&
        line.text.length < 60 &&
        !/:\s*[^\s*_]|\d|[.,]\s*$/.test(line.text) &&
        !RULED.test(line.text)
      ) {
        heading = line.text;
      }
    }
    return mentions;
  };
}

type Lines = readonly { readonly text: string; readonly start: number }[];

function cell(text: string, from: number, to: number): Place {
  const stretch = text.slice(from, Math.max(from, Math.min(to, from + LONGEST_VALUE)));
  const padding = PADDING.exec(stretch)?.[0].length ?? 0;
  const [content = ""] = stretch.slice(padding).split(CELL_END, 1);
  return { start: from + padding, end: from + padding + content.replace(/[\s*_`",;•·]{1,40}$/, "").length };
}

function valueBelow(text: string, lines: Lines, row: number): Place | undefined {
  const line = lines.slice(row + 1, row + 3).find((below) => below.text.trim() !== "");
  const isLabelled = !line || /^[^\d:]{1,60}:/.test(line.text);
  return isLabelled ? undefined : cell(text, line.start, line.start + line.text.length);
}

/** If the line is the head of a table, the cells under each of its labels. */
function columnsUnder(lines: Lines, row: number, labels: readonly Label[]): Place[][] | undefined {
  const head = cellsOf(lines[row]);
  // A label heads a column only if it has the cell to itself, but for emphasis.
  const columns = labels.map(({ start, end }) =>
    head.findIndex(
      (place) => place.start <= start && start - place.start <= 2 && start < place.end && end >= place.end,
    ),
  );
  const isRuled = /^[\s|:+]*---[\s|:+-]*$/.test(lines[row + 1]?.text ?? "");
  const areNeighbours = columns.some((column, index) => column > 0 && column - 1 === columns[index - 1]);
  const holdsValues = /(?<![\p{L}\d-])\d|:\s*\w/u.test(lines[row]?.text ?? "");
  if (head.length < 2 || holdsValues || !(areNeighbours || (isRuled && head.length > 2))) return undefined;
  const body: Place[][] = [];
  for (let at = row + (isRuled ? 2 : 1); cellsOf(lines[at]).length === head.length && body.length < 100; at++) {
    if (lines[at]?.text === lines[row]?.text) break;
    body.push(cellsOf(lines[at]));
  }
  const nothing = { start: 0, end: 0 };
  return columns.map((column) => (body.length > 0 ? body.map((cells) => cells[column] ?? nothing) : [nothing]));
}

function cellsOf(line: Lines[number] | undefined): Place[] {
  if (!line || line.text.length > LONGEST_VALUE) return [];
  const pattern = line.text.includes("|") ? /(?<=^|\|)[^|]+/g : line.text.includes("\t") ? /[^\t]+/g : /\S+(?: \S+)*/g;
  return [...line.text.trimEnd().matchAll(pattern)].map(({ 0: content, index }) => {
    const start = line.start + index + content.length - content.trimStart().length;
    return { start, end: start + content.trim().length };
  });
}

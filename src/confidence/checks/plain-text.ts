import type { Place } from "../check.js";

const WORD = /[\p{L}\p{M}\p{N}]+/gu;
/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const LETTER_OR_DIGIT = /[\p{L}\p{M}\p{N}]/u;

/** A text's letters and digits in lower case, and the way back to the original. */
export class PlainText {
  readonly text: string;
  /** For each character of `text`, its offset in the source. */
  private readonly offsets: number[] = [];

  constructor(private readonly source: string) {
    const parts: string[] = [];
    let previousEnd = 0;
    for (const { 0: word, index } of source.matchAll(WORD)) {
      const mark = markBetween(source, previousEnd, index);
      const folded = word.normalize("NFKC").toLowerCase();
      if (mark) this.offsets.push(index - 1);
      // Folding can change a word's length. Its first and last characters still map to its edges.
      for (let at = 1; at < folded.length; at++) this.offsets.push(index + Math.min(at - 1, word.length - 1));
      this.offsets.push(index + word.length - 1);
      parts.push(mark, folded);
      previousEnd = index + word.length;
    }
    this.text = parts.join("");
  }

  /** Undefined if the stretch cuts through a word, a number or a code. */
  placeOf(from: number, to: number): Place | undefined {
    const [start, end] = [this.offsets[from] as number, (this.offsets[to - 1] as number) + 1];
    const before = this.source.slice(Math.max(0, start - 2), start);
    const [inside, after] = [this.source.slice(start, end), this.source.slice(end, end + 4)];
    if (joins(before.at(-1), inside[0]) || joins(inside.at(-1), after[0])) return undefined;
    const cutsLeft =
      (/^\d/.test(inside) && /(?:^|[\d\s])\.$/.test(before)) ||
      (/^\S*\d/.test(inside) && /[\p{L}\d][-_]$|\d\/$/u.test(before)) ||
      (/^\d+$/.test(inside) && /\d,$/.test(before));
    const cutsRight =
      (/\d\S{0,3}$/.test(inside) && /^(?:[-_/.]\d|[-_][A-Z]{1,2}(?![a-zA-Z]))/.test(after)) ||
      (/^\d+$/.test(inside) && /^,\d/.test(after));
    return cutsLeft || cutsRight ? undefined : { start, end };
  }
}

/** What stands between two digits matters: 12.5 is not 125, and 1-2 is not 1/2. So does the sign in "<5". */
function markBetween(source: string, from: number, to: number): string {
  if (!/\d/.test(source[to] ?? "")) return "";
  const between = source.slice(from, to);
  const comparison = /[<>≤≥](?= ?$)/.exec(between.slice(-2))?.[0];
  if (comparison) return comparison;
  if (!/\d/.test(source[from - 1] ?? ""))
    return /^(?:.*\s)?\.$/s.test(between) && (from === 0 || between !== ".") ? "." : "";
  if (between === ".") return ".";
  return /^[-/:]$/.exec(between.trim().replace(/\p{Pd}/u, "-"))?.[0] ?? " ";
}

function joins(left = "", right = ""): boolean {
  return LETTER_OR_DIGIT.test(left) && LETTER_OR_DIGIT.test(right) && !UNSPACED.test(left + right);
}

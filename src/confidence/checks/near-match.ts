import type { Place } from "../check.js";
import type { PlainText } from "./plain-text.js";

const CHARACTERS_PER_SLIP = 12;
const MOST_SLIPS = 4;
const LONGEST_VALUE = 400;
/** Bounds the time that a text which repeats itself can take. */
const MOST_WINDOWS = 50;

/** Where `wanted` stands with a few letters misread. No digit may be changed, added or dropped. */
export function nearMatch(source: PlainText, wanted: string): Place | undefined {
  const slips = Math.min(MOST_SLIPS, Math.floor(wanted.length / CHARACTERS_PER_SLIP));
  if (slips === 0 || wanted.length > LONGEST_VALUE) return undefined;
  // Of one more piece than there are slips, at least one is intact.
  const size = Math.floor(wanted.length / (slips + 1));
  const windows = new Set<number>();
  for (let piece = 0; piece <= slips; piece++) {
    const part = wanted.slice(piece * size, (piece + 1) * size);
    let at = source.text.indexOf(part);
    for (; at >= 0 && windows.size < MOST_WINDOWS; at = source.text.indexOf(part, at + 1))
      windows.add(at - piece * size);
  }
  for (const window of windows) {
    for (let from = Math.max(0, window - slips); from <= window + slips; from++) {
      const costs = slipsByLength(wanted, source.text.slice(from, from + wanted.length + slips), slips);
      const ends = [...costs.entries()].filter(([, cost]) => cost <= slips).sort((a, b) => a[1] - b[1]);
      const place = ends.map(([length]) => source.placeOf(from, from + length)).find(Boolean);
      if (place) return place;
    }
  }
  return undefined;
}

/** The edit distance from `wanted` to each prefix of `text`, or nothing once all are past `most`. */
function slipsByLength(wanted: string, text: string, most: number): number[] {
  const prices = text.split("").map(priceOf);
  let row = [0];
  for (const price of prices) row.push((row.at(-1) as number) + price);
  for (const character of wanted.split("")) {
    const [above, own] = [row, priceOf(character)];
    row = [(above[0] as number) + own];
    for (const [at, price] of prices.entries()) {
      const swap = (above[at] as number) + (text[at] === character ? 0 : Math.max(own, price));
      row.push(Math.min(swap, (above[at + 1] as number) + own, (row[at] as number) + price));
    }
    if (Math.min(...row) > most) return [];
  }
  return row;
}

function priceOf(character: string): number {
  return /\p{L}/u.test(character) ? 1 : Infinity;
}

import type { Reading } from "../labels/rule.js";

/** What each vital sign looks like with no label. */
const SHAPES: Readonly<Record<string, RegExp>> = {
  blood_pressure: /(?<![\d/.])(?:[89]\d|[12]\d\d) ?\/ ?(?:[4-9]\d|1[0-4]\d)(?![\d/]| ?m?c?g)/g,
  pulse: /(?<![\d.])(?:[4-9]\d|1\d\d) ?(?:bpm|beats|\/min)/gi,
  temperature: /(?<![\d.])(?:3[4-9]|4[0-2]|9[4-9]|10[0-7])(?:[.,]\d ?°? ?[CF]\b| ?°)/g,
};
const LONGEST_LINE = 120;

/**
 * A measurement that no label accounts for would otherwise be dropped without a word. It counts where its field is
 * empty, or where it follows the labelled one on the same line.
 */
export function withStrayMeasures(text: string, readings: readonly Reading[]): Reading[] {
  const strays = Object.entries(SHAPES).flatMap(([field, shape]): Reading[] => {
    const first = readings.find((reading) => reading.field === field);
    if (first && (first.doubt || !first.place || field !== "blood_pressure")) return [];
    const from = first?.place?.end ?? 0;
    const [stretch = ""] = first ? text.slice(from, from + LONGEST_LINE).split("\n", 1) : [text];
    const doubt = "The document has such a measurement with no label of its own.";
    return stretch.search(shape) < 0 ? [] : [{ ...first, field, doubt }];
  });
  return [...strays, ...readings];
}

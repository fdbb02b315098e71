import { NEXT_CELL } from "../labels/parsers.js";
import type { Reading } from "../labels/rule.js";

const FEVERISH = String.raw`(?<![\d.])(?:3[4-9]|4[0-2]|9[4-9]|10[0-7])`;
const CHANGE = String.raw`\b(?:los[st]|lose|gain(?:ed)?|down|up|lift(?:s|ing)?|than)\b[^\d\n]{0,20}`;

/** What each vital sign looks like with no label, or with one that the rules do not know. */
const SHAPES: Readonly<Record<string, RegExp>> = {
  blood_pressure:
    /(?<![\d/.])(?:[89]\d|[12]\d\d) ?(?:\/|over) ?(?:[4-9]\d|1[0-4]\d)(?![\d/]| ?m?c?g)|\d ?mm ?hg|\b(?:systolic|diastolic|sys|dia|[sd]bp)\b[^\p{L}\d]{0,6}\d\d/iu,
  pulse:
    /(?<![\d.])(?:[4-9]\d|1\d\d) ?(?:bpm|beats|\/min)|\b(?:rate|rhythm|beats?|pr|puls\w*|(?:tachy|brady)\w*)\b[^\d\n]{0,12}(?:[4-9]\d|1\d\d)\b(?! ?m[sl])/i,
  respiratory_rate:
    /\d ?(?:breaths|resps?\b|br?\/min|rpm)|\b(?:breath(?:s|ing)|resps|tachypn\w+)\b[^\d\n.]{0,16}[1-6]\d\b/i,
  oxygen_saturation:
    /\b(?:(?:de)?sat\w*|oxygen\w*|oximet\w+|o[2₂])[^\d\n]{0,24}(?:[6-9]\d|100) ?%|(?:[6-9]\d|100) ?%? (?:on |in )?(?:ra|room air|air|\d ?l)\b/i,
  temperature: new RegExp(
    String.raw`${FEVERISH}(?:(?:[.,]\d ?)?[CF]\b|(?:[.,]\d)? ?(?:[°º℃℉]|deg))|\b(?:a?febrile|fever|pyrexi\w+|tmax|thermometer|tympanic|axillary|oral|rectal)\b[^\d\n]{0,12}${FEVERISH}\b(?! ?m[gl])`,
    "i",
  ),
  weight: new RegExp(
    String.raw`(?<![\d.,])(?=\d)(?<!${CHANGE})\d{1,3}(?:[.,]\d\d?)?[ -]?(?:kgs?|kilo\w*|lbs?|pounds?|stone)\b(?!\/)`,
    "i",
  ),
};
const LONGEST_LINE = 120;

/**
 * A measurement that no label accounts for would otherwise be dropped without a word. It counts where its field is
 * empty, or where it follows the labelled one on the same line.
 */
export function withStrayMeasures(text: string, readings: readonly Reading[]): Reading[] {
  const starts = new Set(readings.map(({ place }) => place?.start));
  const strays = Object.entries(SHAPES).flatMap(([field, shape]): Reading[] => {
    const first = readings.find((reading) => reading.field === field);
    const doubt = "The document has such a measurement with no label of its own.";
    if (!first) return shape.test(text) ? [{ field, doubt }] : [];
    if (first.doubt || !first.place) return [];
    const { start, end } = first.place;
    const [rest = ""] = text.slice(end, end + LONGEST_LINE).split("\n", 1);
    const [cell] = NEXT_CELL.exec(rest) ?? [];
    const isInLabelsRow = /\p{L}/u.test(text.slice(text.lastIndexOf("\n", start) + 1, start).replace(/\d.*/, ""));
    const hasNeighbour = cell !== undefined && isInLabelsRow && !starts.has(end + cell.search(/\d/));
    return hasNeighbour || (field === "blood_pressure" && shape.test(rest)) ? [{ ...first, doubt }] : [];
  });
  return [...strays, ...readings];
}

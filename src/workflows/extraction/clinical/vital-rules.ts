import type { Parsed, Parser, Rule } from "../labels/rule.js";

const LEAD = "(?:-|(?:today )?(?:is|was|of|at) )?(?:today )?";
const LONG_LEAD =
  /^(?!loss|gain|monitor|medic)(?:\p{L}{1,15} ){1,5}(?:is|was|of|at|be) (?:about |around |approximately )?(?=\d)/iu;
const NUMBER = String.raw`(\d{1,4}(?:[.,]\d\d?)?)(?!\d|[.,]\d)`;
/** A range, a trend, a second figure, or a letter that may be a misread digit. */
const GOES_ON =
  /^(?:[\p{L}+]|\s*(?:[-–/→>]+|to|then|and)\s*\d|\s+\d+(?![\d:/-])|[,;]\s*(?:(?:repeat|recheck|then|later)|\d+(?:\/\d+)?(?![\d\p{L} ]*:)))/iu;
const LOWEST_FAHRENHEIT = 55;

function measure(
  pattern: string,
  build: (match: RegExpExecArray, hint: string) => Omit<Parsed, "length"> | undefined,
): Parser {
  const whole = new RegExp(`^${LEAD}${pattern}`, "iu");
  return (text, { hint }) => {
    const skipped = whole.test(text) ? 0 : (LONG_LEAD.exec(text)?.[0].length ?? 0);
    const match = whole.exec(text.slice(skipped));
    const parsed = match && build(match, hint);
    if (!match || !parsed) return undefined;
    const length = skipped + match[0].length;
    if (skipped > 0) return { ...parsed, length, doubt: "Other words stand between the label and the number." };
    return { ...parsed, length, doubt: GOES_ON.test(text.slice(length)) ? "More follows the number." : undefined };
  };
}

const toNumber = (written = ""): number => Number(written.replace(",", "."));
const count = (unit: string): Parser =>
  measure(`${NUMBER}(?: ?(?:${unit}))?`, (match) => ({ value: toNumber(match[1]) }));
const PER_MINUTE = "(?:beats|breaths)? ?(?:/|per |a )min(?:ute)?|bpm";

export const VITAL_RULES: readonly Rule[] = [
  {
    field: "blood_pressure",
    labels: ["blood pressure", "b[./]?p\\.?", "nibp"],
    parse: measure(String.raw`(\d{2,3})(?: ?/ ?| over )(\d{2,3})(?!\d)(?: ?mm ?hg)?`, (match) => ({
      value: { systolic: Number(match[1]), diastolic: Number(match[2]) },
    })),
  },
  {
    field: "pulse",
    labels: ["pulse(?: rate)?", "heart rate", "(?<!/|\\b(?:1|2|4|6|8|12|24|48|72)[\\s-])hr"],
    vague: ["p"],
    parse: count(PER_MINUTE),
  },
  {
    field: "respiratory_rate",
    labels: ["resp(?:iratory|iration|\\.)? rate", "respirations?", "rr"],
    vague: ["resp", "r"],
    parse: count(PER_MINUTE),
  },
  {
    field: "oxygen_saturation",
    labels: [
      "s[pa][o0][2₂]",
      "(?:oxygen|o[2₂]) sat(?:uration)?s?",
      "pulse ox(?:imetry|ygenation)?",
      "oximetry",
      "sats",
    ],
    vague: ["sat(?:uration)?", "o[2₂](?=:? \\d+ ?%)"],
    parse: count("%|percent"),
  },
  {
    field: "temperature",
    labels: ["temperature", "te?mp\\.?"],
    vague: ["t"],
    parse: measure(
      String.raw`${NUMBER}(?: ?(?:[°º˚]|deg(?:rees)?))?(?: ?(c|f|℃|℉|celsius|fahrenheit)(?!\p{L}))?`,
      (match) => {
        const value = toNumber(match[1]);
        // The two scales do not overlap for a living person.
        const unit = /[cf]/i.exec(match[2]?.normalize("NFKC") ?? "")?.[0] ?? (value < LOWEST_FAHRENHEIT ? "C" : "F");
        return { value: { value, unit: unit.toUpperCase() } };
      },
    ),
  },
  {
    field: "weight",
    labels: ["(?:body )?weight", "body mass(?! ind)", "wg?t\\.?", "weighs"],
    parse: measure(String.raw`${NUMBER}(?: ?(kgs?|kilo(?:gram)?s?|lbs?|pounds?)(?!\p{L}))?`, (match, hint) => {
      const unit = /^(?:(k)|lb|pound)/i.exec(match[2] ?? hint);
      return unit ? { value: { value: toNumber(match[1]), unit: unit[1] ? "kg" : "lb" } } : undefined;
    }),
  },
].map((rule) => ({ ...rule, inProse: true }));

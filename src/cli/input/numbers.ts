import { quoted } from "./names.js";
import { badInput } from "./source.js";

export type DecimalMark = "." | ",";

const CURRENCY = /^(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF)|(?:\p{Sc}|USD|EUR|GBP|CHF)$/u;
const SPELLINGS: Readonly<Record<DecimalMark, RegExp>> = {
  ".": /^(?:\d*|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[, '’]\d{3})+))(?:\.\d*)?(?:e[+-]?\d+)?$/i,
  ",": /^(?:\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?(?:e[+-]?\d+)?$/i,
};
const LONGEST_NUMBER = 60;

/** The value under each decimal mark that the spelling allows. */
function readings(text: string): Partial<Record<DecimalMark, number>> {
  if (text.length > LONGEST_NUMBER) return {};
  const bare = (part: string): string => part.trim().replace(CURRENCY, "").trim();
  const signed = bare(text.normalize("NFKC").replace(/[−–]/, "-"));
  const negative = /^(?:\((.*)\)|-(.*)|(.*)-)$/.exec(signed);
  const digits = bare(negative ? negative.slice(1).join("") : signed.replace(/^\+/, ""));
  const read = (mark: DecimalMark): number | undefined => {
    if (!/^[.,]?\d/.test(digits) || !SPELLINGS[mark].test(digits)) return undefined;
    const value = Number(digits.replace(/[., '’]/g, (found) => (found === mark ? "." : "")));
    return negative ? -value : value;
  };
  return { ".": read("."), ",": read(",") };
}

/** The decimal mark that this spelling proves, if it proves one. */
export function decimalMarkOf(text: string): DecimalMark | undefined {
  const { ".": point, ",": comma } = readings(text);
  if ((point === undefined) === (comma === undefined)) return undefined;
  return point === undefined ? "," : ".";
}

/** With no known mark, `1.234` has a decimal point, as in JSON, and `1,234` is refused. `unsure` refuses both. */
export function readNumber(text: string, mark?: DecimalMark | "unsure"): number {
  const { ".": point, ",": comma } = readings(text);
  const value = point ?? comma;
  if (value === undefined) throw badInput(`${quoted(text)} is not a number.`, "Write it like 1234.5.");
  if (comma === undefined || value === comma) return value;
  if (mark === ",") return comma;
  if (mark === "." || (mark === undefined && !text.includes(","))) return value;
  throw badInput(
    `${quoted(text)} could be ${value} or ${comma}.`,
    "Write it without a thousands separator, or with a fourth decimal.",
  );
}

// A label can be right and still not have the last word. These look at what no label accounts for.
import { type DateOrder, datesIn, numbersIn } from "../../../index.js";
import { parseDate, parseNumber } from "./parsers.js";
import type { Reading, Rule } from "./rule.js";

const NOT_AS_IT_READS =
  /\b(?:void(?:ed)?|cancell?ed|superseded|replaced by|credit (?:note|memo)|pro ?-?forma|draft|addendum|erratum|in error)\b/i;
const SUM = /total|amount|sum|balance|payable/i;
/** What the customer handed over, or got back, says nothing about the price. */
const PAYMENT = /\b(?:cash|tender\w*|change|received)\b/i;
const LAST_AMOUNT = /(?<![\d.,/-])\d[\d.,]{0,20}[.,]\d\d(?=[^\d%.]{0,8}$)/;
const IN_A_SENTENCE = /(?:\p{L}+,? ){4}$/u;
const LONGEST_LEAD = 80;

export function withUnexplained(
  text: string,
  readings: readonly Reading[],
  rules: readonly Rule[],
  order: DateOrder | undefined,
): Reading[] {
  const [status] = NOT_AS_IT_READS.exec(text) ?? [];
  const taken = new Set(readings.map(({ value }) => value));
  const hasDates = rules.some(({ parse }) => parse === parseDate);
  const strayDates = hasDates
    ? datesIn(text, order).filter((date) => !date.readings.some((day) => taken.has(day)))
    : [];
  const isDiscussed = strayDates.some(({ start }) =>
    IN_A_SENTENCE.test(text.slice(Math.max(0, start - LONGEST_LEAD), start)),
  );

  function caveatAbout({ field, parse }: Rule, first: Reading | undefined): string | undefined {
    if (first && status) return `The document says "${status}".`;
    if (parse === parseDate && !first)
      return strayDates.length > 0 ? "The document has a date whose label is not known." : undefined;
    if (parse === parseDate) return isDiscussed ? "A sentence in the document names another date." : undefined;
    if (parse !== parseNumber || !SUM.test(field) || !first?.place) return undefined;
    // Smaller amounts are usually its parts, such as the tax.
    const hasRival = amountsIn(text.slice(first.place.end)).some(
      (amount) => amount > Math.abs(first.value as number) / 2 && !taken.has(amount),
    );
    return hasRival ? "Another amount follows, which may be the final one." : undefined;
  }

  const doubted = rules.flatMap((rule): Reading[] => {
    const first = readings.find(({ field }) => field === rule.field);
    const caveat = first?.doubt ? undefined : caveatAbout(rule, first);
    return caveat ? [{ ...first, field: rule.field, caveat }] : [];
  });
  return [...doubted, ...readings];
}

function amountsIn(text: string): number[] {
  return text.split("\n").flatMap((line) => {
    const [written] = (!PAYMENT.test(line) && LAST_AMOUNT.exec(line.trimEnd())) || [];
    return written ? (numbersIn(written)[0]?.readings ?? []) : [];
  });
}

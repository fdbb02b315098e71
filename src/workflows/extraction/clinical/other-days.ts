// Days that are not what they seem: a system's default, or another visit's.
import { type Check, type DateOrder, datesIn, type Finding } from "../../../index.js";
import type { Values } from "../fields.js";
import type { Reading } from "../labels/rule.js";

const OLDEST_YEARS = 110;
const BACK_TO_THE_VISIT =
  /\b(?:today|this visit|on examination|o\/e)\b|^\W{0,6}(?:vital|objective|exam|physical exam)[^\d\n]*$/im;
const STATED_AGE = /\bage: {0,20}(\d{1,3})(?![\d.]| ?(?:m|w|d)[a-z]*\b)/i;
const MISSED =
  /\b(?:no[- ]show|did not (?:attend|come|show)|failed to attend|(?:visit|appointment|status)\W{1,4}(?:was )?(?:cancell?ed|rescheduled))\b/i;

/** These hold for a model's answer too. */
export const plausibleDays: Check = (answer, input) => {
  const { date_of_birth: born, visit_date: seen } = answer as Values;
  const doubt = (field: string, message: string): Finding => ({ field, outcome: "doubt", message });
  const age = Number.parseInt(String(seen), 10) - Number.parseInt(String(born), 10);
  const { text } = input as { text: string };
  const isImplausible = age > OLDEST_YEARS || Math.abs(age - Number(STATED_AGE.exec(text)?.[1])) > 1;
  return [
    ...(isImplausible ? [doubt("date_of_birth", `The patient would be ${age} years old.`)] : []),
    ...(MISSED.test(text) ? [doubt("visit_date", "The visit may not have taken place.")] : []),
  ];
};

/** A measurement is doubted if the last day named before it, as in a table's row or a heading, is not the visit's. */
export function withOtherDays(
  text: string,
  readings: readonly Reading[],
  measured: readonly string[],
  order: DateOrder | undefined,
): Reading[] {
  const dayOf = (name: string): unknown => readings.find(({ field }) => field === name)?.value;
  const firsts = measured.flatMap((name) => readings.find(({ field }) => field === name) ?? []);
  if (firsts.length === 0) return [...readings];
  const [born, seen] = [dayOf("date_of_birth"), dayOf("visit_date")] as string[];
  const dates = datesIn(text, order).filter((date) => !date.readings.includes(born as string));
  const doubted = firsts.flatMap((reading): Reading[] => {
    const { place, doubt } = reading;
    if (!place || doubt) return [];
    const last = dates.findLast(({ end }) => end <= place.start);
    if (!last || last.readings.includes(seen as string)) return [];
    const between = text.slice(last.end, place.start);
    return BACK_TO_THE_VISIT.test(between) ? [] : [{ ...reading, doubt: "This may be from another day." }];
  });
  return [...doubted, ...readings];
}

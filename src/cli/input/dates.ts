import { quoted } from "./names.js";
import { badInput } from "./source.js";

export type DateOrder = "day-first" | "month-first";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const TIME = /(?:T|,?\s+)(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?\s*([ap]m)?\s*(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})$/;
const DAY_THEN_NAME = /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?<name>[a-z]{3,})\.?,?[ -](?<year>\d{4})$/i;
const NAME_THEN_DAY = /^(?<name>[a-z]{3,})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/i;
const LONGEST_DATE = 60;
const REMEDY = "Write it as year-month-day, like 2024-03-25 or 2024-03-25 14:30.";

/** The order that this spelling proves, if it proves one. */
export function dateOrderOf(text: string): DateOrder | undefined {
  const [, first, , second] = YEAR_LAST.exec(text.slice(0, LONGEST_DATE).trim().replace(TIME, "")) ?? [];
  if (Number(first) > 12) return "day-first";
  return Number(second) > 12 ? "month-first" : undefined;
}

/** A time with no zone is UTC, so that a file means the same on every machine. `day` is the day as written. */
export function readDate(text: string, order?: DateOrder): { instant: Date; day: string } {
  const spelling = text.length > LONGEST_DATE ? "" : text.normalize("NFKC").replace(WEEKDAY, "");
  const [year = Number.NaN, month = 0, day = 0] = calendarParts(spelling.replace(TIME, ""), order);
  const [, hours = 0, minutes = 0, seconds = 0, fraction = 0, half, sign, zoneHours = 0, zoneMinutes = 0] =
    TIME.exec(spelling) ?? [];
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hours);
  const written = new Date(Date.UTC(year, month - 1, day, hour, Number(minutes), Number(seconds)));
  const exists =
    written.getUTCFullYear() === year && written.getUTCMonth() === month - 1 && written.getUTCDate() === day;
  if (!exists || Number(minutes) > 59 || Number(seconds) > 59) throw badInput(`${quoted(text)} is not a date.`, REMEDY);
  const offset = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)) * 60_000;
  return {
    instant: new Date(written.getTime() + Math.floor(Number(fraction) * 1000 + 1e-6) - offset),
    day: written.toISOString().slice(0, 10),
  };
}

/** Year, month and day, or nothing for an unknown spelling. */
function calendarParts(text: string, order: DateOrder | undefined): number[] {
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return yearFirst.slice(1).filter(Boolean).map(Number);
  const named = (DAY_THEN_NAME.exec(text) ?? NAME_THEN_DAY.exec(text))?.groups;
  if (named) {
    const name = String(named.name).toLowerCase();
    return [named.year, MONTHS.findIndex((month) => month.startsWith(name)) + 1, named.day].map(Number);
  }
  const [, first, separator, second, year] = YEAR_LAST.exec(text) ?? [];
  if (!year) return [];
  const known = dateOrderOf(text) ?? order ?? (separator === "." ? "day-first" : undefined);
  if (!known && Number(first) !== Number(second)) {
    throw badInput(`${quoted(text)} could have the day or the month first.`, REMEDY);
  }
  return (known === "day-first" ? [year, second, first] : [year, first, second]).map(Number);
}

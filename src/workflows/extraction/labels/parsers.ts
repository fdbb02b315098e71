import { numbersIn } from "../../../index.js";
import type { Parser } from "./rule.js";

const WEEKDAY = /^(?:(?:on|is|was) )?(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?/i;
const CURRENCY = /^(?:[A-Z]{0,2}\p{Sc}|[A-Z]{2,3})? ?$/u;
const SHAKY_END =
  /^(?:\s?[-–/+*x]\s?\d|\s\d{3}\b|[\p{L}%-]|\s(?:%|k|m|bn|cr|thousand|million|billion)(?!\p{L})|\P{L}*(?!inc)\p{L}+\P{L}+\p{L})/iu;
/** A second column of figures, as in a flow sheet. */
export const NEXT_CELL: RegExp = /^[^\d|\t]{0,12}(?:[|\t]| {2})\s*\d+(?:[.,]\d+)?(?![\d.,]| ?[-–] ?\d)/;

/** Which of a date's readings is meant is for `validDate` to doubt. This proposes the first that has passed. */
export const parseDate: Parser = (text, { start, dateAt }) => {
  const lead = WEEKDAY.exec(text)?.[0].length ?? 0;
  const date = dateAt(start + lead);
  const today = new Date().toISOString();
  const value = date?.readings.find((day) => day <= today && day >= "1950") ?? date?.readings[0];
  if (!date || value === undefined) return undefined;
  const length = date.end - start;
  const isSpan = /^\s*(?:[-–&]|to|and|through)\s*(?!\d\d?:\d)(?:\d|\p{L}{3,9}\.? \d)/u.test(text.slice(length));
  return { value, length, doubt: isSpan ? "The document gives more than one day." : undefined };
};

export const parseNumber: Parser = (text) => {
  const [first, second] = numbersIn(text);
  if (!first || !CURRENCY.test(text.slice(0, first.start))) return undefined;
  const doubt =
    first.readings.length > 1
      ? "The mark in this number could be a decimal point or a thousands separator."
      : second || SHAKY_END.test(text.slice(first.end))
        ? "More follows the number."
        : undefined;
  return { value: first.readings[0], length: first.end, doubt };
};

export const parseText: Parser = (text) => {
  if (/^(?:pending|unknown|tb[acd]|x{3,}|\?+)$/i.test(text))
    return { value: text, length: text.length, doubt: "This may stand for no value." };
  const holdsLabel = /\p{L}\s?:(?:\s|$)/u.test(text);
  return {
    value: text,
    length: text.length,
    doubt: holdsLabel ? "The value seems to run into another label." : undefined,
  };
};

export const parseYesOrNo: Parser = (text) => {
  const word = /^(?:(yes|true|y)|no|false|n)\.?$/i.exec(text);
  return word ? { value: word[1] !== undefined, length: text.length } : undefined;
};

// Detectors read a view of the text that has the same length, so their offsets need no translation.
import { BUILT_IN_PLACEHOLDER } from "./placeholders.js";

/**
 * Stands in the view for what is already masked. No detector may match or look across it: a result then cannot
 * depend on a placeholder's length or wording, which is what makes redaction idempotent.
 */
export const BLANK = "\0";

const LOOKALIKES: readonly (readonly [RegExp, (character: string) => string])[] = [
  [/[\u00a0\u00ad\u2000-\u200b\u202f\u2060\u3000\ufeff]/g, () => " "],
  [/[\u2010-\u2013\u2212]/g, () => "-"],
  [/[‘’ʼ]/g, () => "'"],
  [/[“”]/g, () => '"'],
  // Full-width forms, then Arabic and Persian digits, then Devanagari and Bengali digits.
  [/[\uff01-\uff5e]/g, (character) => String.fromCharCode(character.charCodeAt(0) - 0xfee0)],
  [/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16)],
  [/[\u0966-\u096f\u09e6-\u09ef]/g, (digit) => String((digit.charCodeAt(0) % 16) - 6)],
];

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour code starts with one.
const COLOUR_CODE = /\x1b\[[\d;]{0,20}m/g;

export function blankOut(text: string): string {
  return BLANK.repeat(text.length);
}

/** Blanks placeholders, turns colour codes into spaces, and gives look-alike spaces, dashes, quotes and digits their ASCII form. */
export function scanView(text: string): string {
  let view = text.includes("[")
    ? text.replace(BUILT_IN_PLACEHOLDER, blankOut).replace(COLOUR_CODE, (code) => " ".repeat(code.length))
    : text;
  if (/[\u00a0-\uffff]/.test(view)) for (const [pattern, plain] of LOOKALIKES) view = view.replace(pattern, plain);
  return view;
}

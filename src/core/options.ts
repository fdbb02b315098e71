import { SurefootError } from "./errors.js";
import { isOneOf } from "./vocabulary.js";

export function wholeNumber(value: number, option: string): number {
  if (Number.isSafeInteger(value) && value >= 1) return value;
  throw new SurefootError("invalid_option", `${option} is ${String(value)}.`, "Give a whole number of 1 or more.");
}

export function dollars(value: number, option: string): number {
  if (typeof value === "number" && value >= 0 && value <= 1e6) return value;
  throw new SurefootError("invalid_option", `${option} is ${String(value)}.`, "Give US dollars, from 0 to a million.");
}

export function oneOf<T extends string>(choices: readonly T[], value: unknown, option: string): T {
  if (isOneOf(choices, value)) return value;
  throw new SurefootError("invalid_option", `${option} is "${String(value)}".`, `Use one of: ${choices.join(", ")}.`);
}

const LONGEST_LABEL = 1000;

export function label(value: unknown, option: string): string {
  if (typeof value === "string" && value.trim() !== "" && value.length <= LONGEST_LABEL) return value;
  throw new SurefootError(
    "invalid_option",
    `${option} is blank, too long or not text.`,
    `Give text of 1 to ${LONGEST_LABEL} characters.`,
  );
}

/** A misspelt `timeout` or `key` would otherwise switch a safeguard off without a word. */
export function refuseUnknown(options: object, known: readonly string[], owner: string): void {
  for (const name of Object.keys(options)) {
    if (known.includes(name)) continue;
    throw new SurefootError("invalid_option", `${owner} has no option "${name}".`, `It takes: ${known.join(", ")}.`);
  }
}

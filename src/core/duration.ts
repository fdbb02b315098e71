import { SurefootError } from "./errors.js";

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 } as const;
type Unit = keyof typeof UNIT_MS;

/** Milliseconds, or a number with a unit: `"250ms"`, `"30s"`, `"5m"`, `"4h"`, `"40d"`. */
export type Duration = number | `${number}${Unit}`;

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const CENTURY_MS = 36_500 * UNIT_MS.d;

export function toMilliseconds(duration: Duration, option: string): number {
  const match = /^(\d+(?:\.\d+)?)(ms|s|m|h|d)$/.exec(String(duration));
  const ms = match ? Number(match[1]) * UNIT_MS[match[2] as Unit] : duration;
  if (typeof ms === "number" && ms > 0 && ms <= CENTURY_MS) return Math.ceil(ms);
  throw new SurefootError(
    "invalid_option",
    `${option} is ${String(duration)}, which is not a duration above zero and within a century.`,
    'Give milliseconds, or text such as "30s", "5m", "4h" or "2d".',
  );
}

export function startTimer(ms: number, fire: () => void): NodeJS.Timeout {
  return setTimeout(fire, Math.min(ms, LONGEST_TIMER_MS));
}

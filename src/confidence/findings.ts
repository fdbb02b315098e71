import { inspect } from "node:util";
import { isPlainObject } from "../core/freeze.js";
import { isOneOf } from "../core/vocabulary.js";
import type { CheckOutcome, Finding, Place } from "./check.js";
import { isScore, type SignalValue } from "./signals.js";

/** Reads what a check returned. Throws at anything else, so that junk is never a pass. */
export function readFindings(result: unknown): Finding[] {
  if (typeof result === "boolean") return [{ outcome: result ? "pass" : "veto" }];
  if (isOutcome(result)) return [{ outcome: result }];
  return Array.isArray(result) ? Array.from(result, readFinding) : [readFinding(result)];
}

export function readSignal(result: unknown): SignalValue {
  if (isScore(result)) return result;
  if (isPlainObject(result) && Object.values(result).every(isScore)) return { ...result } as SignalValue;
  throw new TypeError(`It returned ${show(result)}, which is neither a number from 0 to 1 nor such numbers by field.`);
}

export function show(value: unknown): string {
  return inspect(value, { depth: 1, maxStringLength: 80, maxArrayLength: 5, breakLength: Infinity });
}

function readFinding(item: unknown): Finding {
  const { field, outcome, message, place } = isPlainObject(item) ? item : ({} as Record<string, unknown>);
  if (!isOutcome(outcome) || !isTextOrAbsent(field) || !isTextOrAbsent(message) || !isPlaceOrAbsent(place)) {
    const expected = 'true, false, "doubt", a number from 0 to 1 or { field, outcome, message, place }';
    throw new TypeError(`It returned ${show(item)} in place of ${expected}.`);
  }
  return {
    ...(field !== undefined && { field }),
    outcome,
    ...(message !== undefined && { message }),
    ...(place && { place: { start: place.start, end: place.end } }),
  };
}

function isOutcome(value: unknown): value is CheckOutcome {
  return isScore(value) || isOneOf(["pass", "doubt", "veto"], value);
}

function isTextOrAbsent(value: unknown): value is string | undefined {
  return value === undefined || typeof value === "string";
}

function isPlaceOrAbsent(value: unknown): value is Place | undefined {
  if (value === undefined) return true;
  const { start, end } = (value ?? {}) as Place;
  return Number.isInteger(start) && Number.isInteger(end) && start >= 0 && end >= start;
}

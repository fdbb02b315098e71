import type { Outcome, SpanEnd, SpanNotes, SpanStart } from "../core/call.js";
import { type Mask, summarise } from "./summary.js";

export async function outcomeOf(work: () => unknown): Promise<Outcome> {
  try {
    return { value: await work() };
  } catch (error) {
    return { error };
  }
}

export function unwrap<T>(outcome: Outcome): T {
  if ("error" in outcome) throw outcome.error;
  return outcome.value as T;
}

export async function spanEnd(
  start: SpanStart,
  notes: SpanNotes,
  outcome: Outcome,
  began: number,
  mask: Mask,
): Promise<SpanEnd> {
  const threw = "error" in outcome;
  const errorType = threw && typeOfError(outcome.error);
  const { cost, attributes } = notes;
  return {
    ms: Math.round((performance.now() - began) * 10) / 10,
    success: !threw && notes.failure === undefined,
    error: await summarise(threw ? (outcome.error ?? "Nothing was thrown.") : notes.failure, mask),
    output: threw ? undefined : await summarise(outcome.value, mask),
    // A cost that makes no sense is not a cost of nothing.
    cost: typeof cost === "number" && cost >= 0 && cost < Infinity ? cost : start.reserve,
    next: await summarise(notes.next, mask),
    attributes: errorType ? { "error.type": errorType, ...attributes } : attributes,
  };
}

function typeOfError(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code } = error as { code?: unknown };
  return typeof code === "string" && /^\w{1,50}$/.test(code) ? code : error.name;
}

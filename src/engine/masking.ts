import { copy, copyThrown } from "../core/codec.js";
import type { Failure, Fields } from "../core/vocabulary.js";
import type { Flow } from "../flow/flow.js";
import type { RunRecord } from "../journal/fold.js";
import type { RunLog } from "../journal/run-log.js";
import { redactValue } from "../privacy/redact-value.js";
import { normalKey } from "../privacy/sensitive-keys.js";
import { walk } from "../privacy/walk.js";
import type { Mask } from "../resilience/summary.js";
import { viewOf } from "./run.js";

const WITHHELD: Failure = { name: "Error", message: "The error is withheld, because it could not be redacted." };

/**
 * Makes a run's values fit for reviewers and operators. It throws rather than mask too little.
 * With `placeholders`, what it masks is numbered and noted there.
 */
export function maskerFor(flow: Flow | undefined, run: RunRecord, placeholders?: Map<string, unknown>): Mask {
  const { fields = [], values, detectors } = flow?.sensitive ?? {};
  let known: unknown[] | undefined;
  return (value) => {
    if (!known) {
      // What an earlier run of the request was given may have stayed in the state.
      const views = [run.start.input, ...(run.start.earlier?.inputs ?? [])].map((input) => ({ ...viewOf(run), input }));
      known = views.map((view) => [values?.(view), fields.length > 0 ? valuesOfFields(view, fields) : undefined]);
    }
    const options = { values: known, fields, placeholders };
    return detectors ? redactValue(value, { ...options, detectors }) : redactValue(value, options);
  };
}

export async function mask<T>(flow: Flow | undefined, run: RunRecord, value: T): Promise<T> {
  return (await maskerFor(flow, run)(copy(value, "payload"))) as T;
}

/** Masks with the request's own numbered placeholders, and records the new ones so that they can be put back. */
export async function maskReversibly<T>(flow: Flow, log: RunLog, value: T): Promise<T> {
  const { run } = log;
  const masked = await maskerFor(flow, run, run.placeholders)(copy(value, "payload"));
  if (run.placeholders.size > run.placeholdersRecorded) {
    log.add({ type: "placeholders_added", pairs: [...run.placeholders].slice(run.placeholdersRecorded) });
  }
  return masked as T;
}

/** A sensitive field stays masked when `show` gives it another name or puts it in a sentence. */
function valuesOfFields(view: Fields, fields: readonly string[]): unknown[] {
  const names = new Set(fields.map(normalKey));
  const found: unknown[] = [];
  walk(view, (item, key) => {
    if (typeof key === "string" && names.has(normalKey(key))) found.push(item);
  });
  return found;
}

export async function failureOf(flow: Flow | undefined, run: RunRecord, thrown: unknown): Promise<Failure> {
  try {
    return await mask(flow, run, describe(copyThrown(thrown)));
  } catch {
    return WITHHELD;
  }
}

function describe(thrown: unknown): Failure {
  if (thrown instanceof Error) {
    const { name, message, stack, cause } = thrown;
    const text = { name: String(name), message: String(message), stack };
    return { ...thrown, ...text, ...(cause ? { cause: describe(cause) } : {}) };
  }
  if (typeof thrown !== "object" || thrown === null) return { name: "Error", message: String(thrown) };
  const { message } = thrown as { message?: unknown };
  return { ...thrown, name: "Error", message: typeof message === "string" ? message : "An object was thrown." };
}

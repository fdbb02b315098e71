import { copy, copyThrown } from "../core/codec.js";
import type { Failure, Fields } from "../core/vocabulary.js";
import type { Flow } from "../flow/flow.js";
import type { RunRecord } from "../journal/fold.js";
import { redactValue } from "../privacy/redact-value.js";
import { normalKey } from "../privacy/sensitive-keys.js";
import { walk } from "../privacy/walk.js";
import type { Mask } from "../resilience/summary.js";
import { viewOf } from "./run.js";

const WITHHELD: Failure = { name: "Error", message: "The error is withheld, because it could not be redacted." };

/** A storable copy of `value` that is fit for reviewers and operators. Throws rather than mask too little. */
export function mask<T>(flow: Flow | undefined, run: RunRecord, value: T): T {
  return maskerFor(flow, run)(copy(value, "payload")) as T;
}

/** For many values of one run: what is known about the run is gathered once, on first use. */
export function maskerFor(flow: Flow | undefined, run: RunRecord): Mask {
  const { fields = [], values } = flow?.sensitive ?? {};
  let known: unknown[] | undefined;
  return (value) => {
    known ??= [values?.(viewOf(run)), fields.length > 0 ? valuesOfFields(viewOf(run), fields) : undefined];
    return redactValue(value, { values: known, fields });
  };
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

export function failureOf(flow: Flow | undefined, run: RunRecord, thrown: unknown): Failure {
  try {
    return mask(flow, run, describe(copyThrown(thrown)));
  } catch {
    return WITHHELD;
  }
}

function describe(thrown: unknown): Failure {
  if (thrown instanceof Error) {
    const { name, message, stack, cause } = thrown;
    return {
      ...thrown,
      name: String(name),
      message: String(message),
      stack,
      ...(cause ? { cause: describe(cause) } : {}),
    };
  }
  if (typeof thrown !== "object" || thrown === null) return { name: "Error", message: String(thrown) };
  const { message } = thrown as { message?: unknown };
  return { ...thrown, name: "Error", message: typeof message === "string" ? message : "An object was thrown." };
}

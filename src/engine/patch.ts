import { copy } from "../core/codec.js";
import { SurefootError } from "../core/errors.js";
import { isPlainObject } from "../core/freeze.js";
import { type Checked, check } from "../core/schema.js";
import type { Awaitable, Fields } from "../core/vocabulary.js";
import type { Flow } from "../flow/flow.js";
import { type Change, changesBetween } from "../journal/changes.js";
import type { RunRecord } from "../journal/fold.js";

/** Checks a patch against the flow's schema and reduces it to storable changes. `author` is named in errors. */
export function changesFrom(flow: Flow, run: RunRecord, patch: unknown, author: string): Awaitable<Change[]> {
  if (patch === undefined) return [];
  if (!isPlainObject(patch)) throw invalid(author, "is not an object", "Return state fields, or nothing.");
  const { input = run.start.input, ...given } = patch;
  if (!Object.is(input, run.start.input)) throw invalid(author, "changes the input", "Use a state field instead.");
  const fields = Object.keys(given).filter((field) => !Object.is(given[field], run.state[field]));
  if (fields.length === 0) return [];

  const reduce = (checked: Checked): Change[] => {
    if (checked.problem !== undefined) {
      throw invalid(author, `does not fit the state schema (${checked.problem})`, "Correct the value or the schema.");
    }
    const valid = checked.value as Fields;
    const after: Record<string, unknown> = Object.create(null);
    for (const field of fields) {
      // Schemas drop the fields that they do not know, which would lose the value without a word.
      if (given[field] !== undefined && !Object.hasOwn(valid, field)) {
        throw invalid(author, `has the unknown state field "${field}"`, "Add it to the state schema.");
      }
      after[field] = keepingEarlierItems(run.state[field], given[field], valid[field]);
    }
    return copyChanges(changesBetween(run.state, after, fields), "state");
  };
  const checked = check(flow.stateSchema, { ...run.state, ...given });
  return checked instanceof Promise ? checked.then(reduce) : reduce(checked);
}

/** The field is the one that the reviewer was offered, whatever the flow says by now. */
export function changesFromEdit(flow: Flow, run: RunRecord, value: unknown): Awaitable<Change[]> {
  return changesFrom(flow, run, { [run.review?.edits as string]: value }, "The edit");
}

/** A schema rebuilds every item of a list. Keeping the earlier ones spares a deep comparison of each. */
function keepingEarlierItems(before: unknown, given: unknown, valid: unknown): unknown {
  if (!Array.isArray(before) || !Array.isArray(given) || !Array.isArray(valid)) return valid;
  if (valid.length !== given.length || given.length < before.length) return valid;
  return before.every((item, index) => item === given[index]) ? before.concat(valid.slice(before.length)) : valid;
}

export function copyChanges(changes: readonly Change[], path: string): Change[] {
  return changes.map(([field, how, operand]) => {
    const place = `${path}.${field}`;
    return [field, how, how === "within" ? copyChanges(operand, place) : copy(operand, place)] as Change;
  });
}

function invalid(author: string, problem: string, remedy: string): SurefootError {
  return new SurefootError("invalid_patch", `${author} ${problem}.`, remedy);
}

import { isDeepStrictEqual } from "node:util";
import { freeze, isPlainObject } from "../core/freeze.js";
import type { Fields } from "../core/vocabulary.js";

/** How one field differs. Storing these in place of whole states keeps a journal's growth linear. */
export type Change =
  | readonly [field: string, how: "set", value: unknown]
  | readonly [field: string, how: "append", items: readonly unknown[]]
  | readonly [field: string, how: "within", changes: readonly Change[]];

export function changesBetween(before: Fields, after: Fields, fields: readonly string[]): Change[] {
  const changes: Change[] = [];
  for (const field of fields) {
    const change: Change | undefined = Object.hasOwn(before, field)
      ? changeOf(field, before[field], after[field])
      : [field, "set", after[field]];
    if (change) changes.push(change);
  }
  return changes;
}

function changeOf(field: string, before: unknown, after: unknown): Change | undefined {
  if (Object.is(before, after)) return undefined;
  if (Array.isArray(before) && Array.isArray(after) && startsWith(after, before)) {
    return after.length > before.length ? [field, "append", after.slice(before.length)] : undefined;
  }
  if (isPlainObject(before) && isPlainObject(after) && startsWith(Object.keys(after), Object.keys(before))) {
    const changes = changesBetween(before, after, Object.keys(after));
    return changes.length > 0 ? [field, "within", changes] : undefined;
  }
  return [field, "set", after];
}

function startsWith(list: readonly unknown[], start: readonly unknown[]): boolean {
  if (start.length > list.length) return false;
  for (let index = 0; index < start.length; index++) {
    if (!Object.is(start[index], list[index]) && !isDeepStrictEqual(start[index], list[index])) return false;
  }
  return true;
}

/** Returns a frozen state that shares what did not change with `before`. */
export function applyChanges(before: Fields, changes: readonly Change[]): Fields {
  if (changes.length === 0) return before;
  const after: Record<string, unknown> = { ...before };
  for (const change of changes) {
    const [field] = change;
    const value = changed(before[field], change);
    // Assigning to `__proto__` would replace the prototype instead of the field.
    if (field === "__proto__") Object.defineProperty(after, field, { value, enumerable: true, configurable: true });
    else after[field] = value;
  }
  return Object.freeze(after);
}

function changed(before: unknown, [, how, operand]: Change): unknown {
  if (how === "set") return freeze(operand);
  if (how === "append") return Object.freeze([...(before as unknown[]), ...freeze(operand)]);
  return applyChanges(before as Fields, operand);
}

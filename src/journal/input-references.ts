// Nodes often copy a part of the input into the state. The journal already holds it, so it stores where it is instead.
import { isPlainObject } from "../core/freeze.js";
import { type Change, changesBetween } from "./changes.js";

export type StoredChange = Change | readonly [field: string, how: "input", key: string];

const SHORTEST_WORTH_IT = 64;

export function referringTo(input: unknown, changes: readonly Change[]): readonly StoredChange[] {
  if (!isPlainObject(input)) return changes;
  return changes.map((change) => {
    const key = change[1] === "set" ? keyOfEqual(input, change[0], change[2]) : undefined;
    return key === undefined ? change : [change[0], "input", key];
  });
}

export function resolvedIn(input: unknown, changes: readonly StoredChange[]): Change[] {
  const fields = input as Readonly<Record<string, unknown>>;
  return changes.map((change) => (change[1] === "input" ? [change[0], "set", fields[change[2]]] : change));
}

/** Text is looked for under any name. Comparing an object costs more, so only under its own. */
function keyOfEqual(input: Record<string, unknown>, field: string, value: unknown): string | undefined {
  if (typeof value === "string") {
    return value.length < SHORTEST_WORTH_IT ? undefined : Object.keys(input).find((key) => input[key] === value);
  }
  if (typeof value !== "object" || !Object.hasOwn(input, field)) return undefined;
  return changesBetween(input, { [field]: value }, [field]).length === 0 ? field : undefined;
}

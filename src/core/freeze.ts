import { types } from "node:util";

const DATE_SETTERS = Object.getOwnPropertyNames(Date.prototype).filter((name) => name.startsWith("set"));
const COLLECTION_SETTERS = ["set", "add", "delete", "clear"];

function refuseChange(): never {
  throw new TypeError("Input and state are read-only. Return a changed copy from the node.");
}

/** Freezes a value from the codec, in place and all the way down. */
export function freeze<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) for (const item of value) freeze(item);
  else if (isPlainObject(value)) for (const key in value) freeze(value[key]);
  else if (!Object.isFrozen(value)) lockBuiltIn(value);
  return Object.freeze(value);
}

/** `Object.freeze` does not reach the contents of a Date, Map or Set. */
function lockBuiltIn(value: object): void {
  const isCollection = types.isMap(value) || types.isSet(value);
  for (const item of isCollection ? value : Object.values(value)) freeze(item);
  for (const name of isCollection ? COLLECTION_SETTERS : DATE_SETTERS) {
    if (name in value) Object.defineProperty(value, name, { value: refuseChange });
  }
}

/** Looks at the length of the prototype chain, so that objects from another realm (as under Jest) count. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

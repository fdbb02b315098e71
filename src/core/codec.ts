// The stored form is JSON. What JSON cannot say becomes { "$": kind, "v": content }.
// A value reaches user code only after a trip through both halves, so it looks the same live and replayed.
import { types } from "node:util";
import { SurefootError } from "./errors.js";
import { isPlainObject } from "./freeze.js";

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export const MAX_DEPTH = 100;
export const MAX_SIZE = 32_000_000;

/** Validates `value` and returns a copy that is safe to store. `name` starts the path in an error. */
export function copy<T>(value: T, name: string): T {
  if (typeof value === "number" || typeof value === "boolean") return value;
  return revive(new Flattener(name, MAX_DEPTH, MAX_SIZE).flatten(value)) as T;
}

/** Like `copy`, but never refuses: what was thrown is not the user's choice. */
export function copyThrown(thrown: unknown): unknown {
  try {
    return copy(thrown, "error");
  } catch (refusal) {
    return copy(new Error("A value that cannot be stored was thrown.", { cause: refusal }), "error");
  }
}

/** For values that `copy` has already admitted, wrapped in records of our own. */
export function encode(value: unknown): string {
  return JSON.stringify(isJson(value, MAX_DEPTH) ? value : new Flattener("value", Infinity, Infinity).flatten(value));
}

/** Most values need no tags, and are written without being copied first. */
function isJson(value: unknown, depthLeft: number): boolean {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return true;
  if (typeof value === "number") return Number.isFinite(value) && !Object.is(value, -0);
  if (typeof value !== "object" || depthLeft === 0) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (!isJson(item, depthLeft - 1)) return false;
    return true;
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return false;
  for (const key in value) {
    if (key === "$" || key === "__proto__" || !isJson((value as Record<string, unknown>)[key], depthLeft - 1))
      return false;
  }
  return true;
}

export function decode(text: string): unknown {
  const json: unknown = JSON.parse(text);
  return text.includes('{"$":') ? revive(json) : json;
}

function tagged(kind: string, content: Json): Json {
  return { $: kind, v: content };
}

class Flattener {
  private readonly path: (string | number)[] = [];
  private readonly parents: object[] = [];

  constructor(
    private readonly name: string,
    private readonly maxDepth: number,
    private room: number,
  ) {}

  flatten(value: unknown): Json {
    this.room -= typeof value === "string" ? value.length + 2 : 8;
    if (this.room < 0) throw this.tooLarge(`${this.name} is larger than ${MAX_SIZE / 1e6} million characters.`);
    switch (typeof value) {
      case "string":
      case "boolean":
        return value;
      case "number":
        if (Object.is(value, -0)) return tagged("number", "-0");
        return Number.isFinite(value) ? value : tagged("number", String(value));
      case "undefined":
        return tagged("undefined", 0);
      case "bigint":
        return tagged("bigint", String(value));
      case "object":
        return value === null ? null : this.descend(value);
      default:
        throw this.unstorable(`a ${typeof value}`);
    }
  }

  private descend(value: object): Json {
    if (this.parents.includes(value)) throw this.unstorable("a circular reference");
    if (this.parents.length >= this.maxDepth) throw this.tooLarge(`${this.name} is nested over ${MAX_DEPTH} deep.`);
    this.parents.push(value);
    const json = this.flattenObject(value);
    this.parents.pop();
    return json;
  }

  private flattenObject(value: object): Json {
    if (Array.isArray(value)) return this.list(value);
    if (isPlainObject(value)) return this.fields(value);
    if (types.isDate(value)) return tagged("date", this.flatten(value.getTime()));
    if (types.isMap(value)) return tagged("map", this.list([...value]));
    if (types.isSet(value)) return tagged("set", this.list([...value]));
    if (value instanceof Error || types.isNativeError(value)) return tagged("error", this.errorFields(value));
    throw this.unstorable(`an instance of ${value.constructor?.name || "a class"}`);
  }

  private child(key: string | number, value: unknown): Json {
    this.path.push(key);
    const json = this.flatten(value);
    this.path.pop();
    return json;
  }

  private list(items: readonly unknown[]): Json[] {
    const json: Json[] = [];
    for (let index = 0; index < items.length; index++) json.push(this.child(index, items[index]));
    return json;
  }

  private fields(value: Record<string, unknown>): Json {
    const keys = Object.keys(value);
    if (keys.includes("$") || keys.includes("__proto__")) {
      const pairs = keys.map((key) => [key, this.child(key, value[key])]);
      return tagged("object", pairs);
    }
    const json: Record<string, Json> = {};
    for (const key of keys) {
      this.room -= key.length;
      json[key] = this.child(key, value[key]);
    }
    return json;
  }

  /** Errors often hold sockets and requests. Those details are left out, so that the failure itself is kept. */
  private errorFields(error: Error): Json {
    const { name, message, stack = "", cause } = error;
    const pairs: Json[] = [];
    const [depth, pathLength] = [this.parents.length, this.path.length];
    for (const [key, detail] of Object.entries({ ...error, name, message, stack, cause })) {
      const room = this.room;
      try {
        if (detail !== undefined) pairs.push([key, this.child(key, detail)]);
      } catch {
        [this.parents.length, this.path.length, this.room] = [depth, pathLength, room];
      }
    }
    return pairs;
  }

  private unstorable(what: string): SurefootError {
    const place = this.path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
    return new SurefootError(
      "unstorable_value",
      `${this.name}${place} is ${what}, which cannot be stored.`,
      "Use plain objects, arrays, primitives, Date, Map, Set or Error.",
    );
  }

  private tooLarge(problem: string): SurefootError {
    return new SurefootError("too_large", problem, "Keep the value elsewhere and pass a reference to it.");
  }
}

/** Works in place: its argument is always a fresh tree. */
function revive(json: unknown): unknown {
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) {
    for (let index = 0; index < json.length; index++) json[index] = revive(json[index]);
    return json;
  }
  const fields = json as Record<string, unknown>;
  if (fields.$ !== undefined) return reviveTagged(fields.$, revive(fields.v));
  for (const key in fields) if (typeof fields[key] === "object") fields[key] = revive(fields[key]);
  return fields;
}

function reviveTagged(kind: unknown, content: unknown): unknown {
  const pairs = content as [string, unknown][];
  switch (kind) {
    case "undefined":
      return undefined;
    case "number":
      return Number(content);
    case "bigint":
      return BigInt(content as string);
    case "date":
      return new Date(content as number);
    case "map":
      return new Map(pairs);
    case "set":
      return new Set(pairs);
    case "object":
      return Object.fromEntries(pairs);
    case "error":
      return reviveError(pairs);
    default:
      throw new TypeError(`Unknown kind of stored value: ${String(kind)}`);
  }
}

function reviveError(pairs: readonly [string, unknown][]): Error {
  const error = new Error();
  if (pairs.some(([key, value]) => key === "name" && value === "SurefootError"))
    Object.setPrototypeOf(error, SurefootError.prototype);
  for (const [key, value] of pairs) {
    const enumerable = !["name", "message", "stack"].includes(key);
    Object.defineProperty(error, key, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}

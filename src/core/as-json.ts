import { types } from "node:util";

/** A replacer for `JSON.stringify`: a run's values may be of kinds that it would drop or throw on. */
export function asJson(_: string, value: unknown): unknown {
  if (typeof value !== "object") return typeof value === "bigint" ? String(value) : value;
  if (types.isMap(value) || types.isSet(value)) return [...value];
  return value instanceof Error ? { ...value, name: value.name, message: value.message } : value;
}

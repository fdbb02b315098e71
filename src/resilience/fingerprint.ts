import { types } from "node:util";
import { isPlainObject } from "../core/freeze.js";
import { digest } from "../core/ids.js";

/**
 * Equal for equal content, whatever the order of keys, and stable across processes. Undefined if part of the content
 * cannot be read, as with a stream or a Blob.
 */
export function fingerprint(value: unknown): string | undefined {
  try {
    return digest(spell(value, []));
  } catch {
    return undefined;
  }
}

function spell(value: unknown, parents: object[]): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return `${typeof value}(${JSON.stringify(String(value))})`;
  if (parents.includes(value)) return `parent(${parents.indexOf(value)})`;
  parents.push(value);
  const text = spellObject(value, (part) => spell(part, parents));
  parents.pop();
  return text;
}

function spellObject(value: object, part: (value: unknown) => string): string {
  if (Array.isArray(value)) return `[${value.map(part)}]`;
  if (types.isMap(value) || types.isSet(value)) return `collection(${[...value].map(part).sort()})`;
  if (ArrayBuffer.isView(value)) {
    return `bytes(${Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString("base64")})`;
  }
  if (value instanceof Error) return `error${part({ ...value, name: value.name, message: value.message })}`;
  if ("toJSON" in value && typeof value.toJSON === "function") return part(value.toJSON());
  const entries = Object.entries(value);
  if (entries.length === 0 && !isPlainObject(value)) throw new TypeError("The object hides its content.");
  return `{${entries.map(part).sort()}}`;
}

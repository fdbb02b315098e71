import { types } from "node:util";
import { isPlainObject } from "../core/freeze.js";
import { isCardNumber } from "./detectors/cards.js";
import { KnownValues } from "./known-values.js";
import { placeholderFor } from "./placeholders.js";
import { findSpans, mask, textList } from "./redact.js";
import { isSecretKey, labelFor, normalKey } from "./sensitive-keys.js";
import type { Span } from "./span.js";
import { entriesOf, isError, walk } from "./walk.js";

export interface RedactValueOptions {
  /** Known personal values. The text and numbers inside them, at any depth, are masked wherever they appear. */
  readonly values?: readonly unknown[];
  /** Keys whose whole value is masked, at any depth and where other text repeats it. Case, `_` and `-` are ignored. */
  readonly fields?: readonly string[];
}

const REDACTED = placeholderFor("REDACTED");
/** Well past what can be stored, well short of the call stack. */
const MAX_DEPTH = 200;
const HIDDEN_ERROR_KEYS: readonly unknown[] = ["name", "message", "stack"];

/** Returns a masked copy. What cannot be looked into (a class instance, a function, a cycle) is masked whole. */
export function redactValue(value: unknown, options: RedactValueOptions = {}): unknown {
  const fields = new Set(textList(options.fields, "fields").map(normalKey));
  const isSensitive = (key: unknown, parent: object | undefined): boolean => {
    // An error's name is its kind, whatever "name" means elsewhere in the payload.
    if (typeof key !== "string" || (key === "name" && describesError(parent))) return false;
    const normal = normalKey(key);
    return fields.has(normal) || isSecretKey(normal);
  };
  const hidden: unknown[] = [];
  walk(value, (item, key, parent) => {
    if (isSensitive(key, parent)) hidden.push(item);
  });
  const hiddenText = leafValues(hidden).map((text) => text.replace(/^(?:bearer|basic) /i, ""));
  return new Masker(new KnownValues([...leafValues(options.values), ...hiddenText]), isSensitive).copy(value, "");
}

/** The strings, numbers and dates inside a value, as text, in order. Keys are left out. */
export function leafValues(value: unknown): string[] {
  const leaves: string[] = [];
  walk(value, (item) => {
    if (typeof item === "string" || typeof item === "number" || typeof item === "bigint") leaves.push(String(item));
    else if (types.isDate(item) && !Number.isNaN(item.getTime())) leaves.push(item.toISOString());
  });
  return leaves;
}

/** Recorded failures are plain objects. */
function describesError(value: unknown): boolean {
  return (
    isError(value) ||
    (isPlainObject(value) && "message" in value && typeof value.name === "string" && /^\w*Error$/.test(value.name))
  );
}

class Masker {
  private readonly parents = new Set<object>();

  constructor(
    private readonly known: KnownValues,
    private readonly isSensitive: (key: unknown, parent: object) => boolean,
  ) {}

  copy(value: unknown, label: string): unknown {
    if (typeof value === "string") return this.text(value, label);
    if (typeof value === "number" || typeof value === "bigint") return this.number(value, label);
    if (value === null || value === undefined || typeof value === "boolean") return value;
    if (typeof value !== "object" || this.parents.has(value) || this.parents.size >= MAX_DEPTH) return REDACTED;
    this.parents.add(value);
    const masked = this.container(value, label);
    this.parents.delete(value);
    return masked;
  }

  private text(text: string, label: string): string {
    const spans = findSpans(label + text, this.known)
      .filter((span) => span.end > label.length)
      .map(({ start, end, type }) => ({ start: Math.max(start - label.length, 0), end: end - label.length, type }));
    return mask(text, spans);
  }

  /** A bare number is usually a count or a time, so the shape of a phone number is not enough. */
  private number(value: number | bigint, label: string): unknown {
    const text = String(value);
    if (/^\d+$/.test(text) && isCardNumber(text)) return placeholderFor("CARD");
    const found: Span[] = [];
    this.known.detect(text, found);
    if (found.some((span) => span.start <= 1 && span.end === text.length)) return REDACTED;
    const masked = label === "" ? text : this.text(text, label);
    return masked === text ? value : masked;
  }

  private container(value: object, label: string): unknown {
    if (Array.isArray(value)) return Array.from(value, (item) => this.copy(item, label));
    if (types.isDate(value)) return new Date(value.getTime());
    if (types.isSet(value)) return new Set(Array.from(value, (item) => this.copy(item, label)));
    if (types.isMap(value)) return this.entries(value);
    if (isError(value)) return errorFrom(this.entries(value));
    return isPlainObject(value) ? Object.fromEntries(this.entries(value)) : REDACTED;
  }

  private entries(parent: object): Map<unknown, unknown> {
    const masked = new Map<unknown, unknown>();
    let repeats = 1;
    for (const [key, item] of entriesOf(parent)) {
      const maskedKey = isError(parent) && HIDDEN_ERROR_KEYS.includes(key) ? key : this.copy(key, "");
      // Two keys can share a placeholder, and neither entry may be lost.
      let freeKey = maskedKey;
      while (masked.has(freeKey)) freeKey = `${String(maskedKey)} (${++repeats})`;
      const isHidden = item !== undefined && item !== null && this.isSensitive(key, parent);
      masked.set(freeKey, isHidden ? REDACTED : this.copy(item, labelFor(key)));
    }
    return masked;
  }
}

/** Shaped like an error that has been through the codec. */
function errorFrom(entries: ReadonlyMap<unknown, unknown>): Error {
  const error = new Error();
  delete error.stack;
  for (const [key, value] of entries) {
    const enumerable = !HIDDEN_ERROR_KEYS.includes(key);
    Object.defineProperty(error, String(key), { value, enumerable, writable: true, configurable: true });
  }
  return error;
}

import { types } from "node:util";
import { isPlainObject } from "../core/freeze.js";
import { isCardNumber } from "./detectors/cards.js";
import { type KnownValue, typeOfKnown } from "./known-types.js";
import { KnownValues } from "./known-values.js";
import { isPlaceholder, type Namer, namerFor, placeholderFor } from "./placeholders.js";
import { findSpans, type MaskOptions, mask, textList, type WithDetectors } from "./redact.js";
import { rememberingScanner, type Scanner } from "./scanner.js";
import { isSecretKey, labelFor, normalKey } from "./sensitive-keys.js";
import type { Span } from "./span.js";
import { type Detector, runDetectors } from "./user-detectors.js";
import { entriesOf, errorFrom, HIDDEN_ERROR_KEYS, isError, walk } from "./walk.js";

export interface RedactValueOptions extends MaskOptions {
  /** Known personal values. The text and numbers inside them, at any depth, are masked wherever they appear. */
  readonly values?: readonly unknown[];
  /** Keys whose whole value is masked, at any depth and where other text repeats it. Case, `_` and `-` are ignored. */
  readonly fields?: readonly string[];
  /** A string or key that is exactly one of these is left as it is, unless it is the value of one of `fields`. */
  readonly readable?: readonly string[];
}

const REDACTED = placeholderFor("REDACTED");
/** Well past what can be stored, well short of the call stack. */
const MAX_DEPTH = 200;

/** Returns a masked copy. What cannot be looked into (a class instance, a function, a cycle) is masked whole. */
export function redactValue(value: unknown, options: RedactValueOptions & WithDetectors): Promise<unknown>;
export function redactValue(value: unknown, options?: RedactValueOptions): unknown;
export function redactValue(value: unknown, options: RedactValueOptions = {}): unknown {
  return redactValueWith(rememberingScanner(), value, options);
}

export function redactValueWith(scanner: Scanner, value: unknown, options: RedactValueOptions): unknown {
  if (options.detectors !== undefined) return redactLater(scanner, value, options, options.detectors);
  return new Masker(scanner, value, options).copy(value, "");
}

async function redactLater(
  scanner: Scanner,
  value: unknown,
  options: RedactValueOptions,
  detectors: readonly Detector[],
): Promise<unknown> {
  // A rehearsal lists the texts that could show, so that detectors are never sent a field that is masked whole.
  const texts = new Set<string>();
  const note = (text: string): undefined => void texts.add(text);
  new Masker(scanner, value, { ...options, placeholders: undefined }, note).copy(value, "");
  const found = await runDetectors(detectors, texts);
  const spansOf = (text: string): Span[] =>
    // A text that nobody checked was put there while the detectors ran.
    found.get(text) ?? [{ start: 0, end: text.length, type: "REDACTED" }];
  return new Masker(scanner, value, options, spansOf).copy(value, "");
}

/** The strings, numbers and dates inside a value, as text, in order. */
function leavesOf(value: unknown, outerKey?: unknown): KnownValue[] {
  const leaves: KnownValue[] = [];
  const secrets = new Set<unknown>();
  walk(value, (item, ownKey, parent) => {
    const key = ownKey ?? outerKey;
    const isSecret = secrets.has(parent) || (typeof key === "string" && isSecretKey(normalKey(key)));
    if (isSecret && typeof item === "object") secrets.add(item);
    const text = textOf(item);
    if (text !== undefined) leaves.push({ text: text.replace(/^(?:bearer|basic) /i, ""), key, isSecret });
  });
  return leaves;
}

function textOf(item: unknown): string | undefined {
  if (typeof item === "string" || typeof item === "number" || typeof item === "bigint") return String(item);
  return types.isDate(item) && !Number.isNaN(item.getTime()) ? item.toISOString() : undefined;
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
  private readonly fields: ReadonlySet<string>;
  private readonly readable: ReadonlySet<string>;
  private readonly known: KnownValues;
  private readonly name: Namer;

  constructor(
    private readonly scanner: Scanner,
    root: unknown,
    options: RedactValueOptions,
    private readonly givenSpans?: (text: string) => readonly Span[] | undefined,
  ) {
    this.fields = new Set(textList(options.fields, "fields").map(normalKey));
    this.readable = new Set(textList(options.readable, "readable"));
    const known = [leavesOf(options.values)];
    walk(root, (item, key, parent) => {
      if (this.isSensitive(key, parent)) known.push(leavesOf(item, key));
    });
    this.known = new KnownValues(known.flat(), scanner);
    this.name = namerFor(options.placeholders, [root, options.values]);
  }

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

  private isSensitive(key: unknown, parent: object | undefined): boolean {
    // An error's name is its kind, whatever "name" means elsewhere in the payload.
    if (typeof key !== "string" || (key === "name" && describesError(parent))) return false;
    const normal = normalKey(key);
    return this.fields.has(normal) || isSecretKey(normal);
  }

  private spans(text: string, label: string, given: readonly Span[] = []): Span[] {
    const shifted =
      (by: number) =>
      (span: Span): Span => ({ ...span, start: Math.max(span.start + by, 0), end: span.end + by });
    return findSpans(label + text, this.known, given.map(shifted(label.length)), this.scanner)
      .filter((span) => span.end > label.length)
      .map(shifted(-label.length));
  }

  private text(text: string, label: string): string {
    if (this.readable.has(text)) return text;
    return mask(text, this.spans(text, label, this.givenSpans?.(text)), this.name);
  }

  /** A bare number is usually a count or a time, so the shape of a phone number is not enough. */
  private number(value: number | bigint, label: string): unknown {
    const text = String(value);
    if (/^\d+$/.test(text) && isCardNumber(text)) return this.name("CARD", value);
    const found: Span[] = [];
    this.known.detect(text, found);
    const span =
      found.find(({ start, end }) => start <= 1 && end === text.length) ??
      (label === "" ? undefined : this.spans(text, label)[0]);
    return span === undefined ? value : this.name(span.type, value);
  }

  private date(value: Date, label: string): unknown {
    const copy = new Date(value.getTime());
    const [span] = this.spans(textOf(value)?.slice(0, 10) ?? "", label);
    return span === undefined ? copy : this.name(span.type, copy);
  }

  /** A field with a secret anywhere inside is a secret, as its original would carry that into the placeholders. */
  private field(key: unknown, value: unknown): string {
    if (isPlaceholder(value)) return value;
    const leaves = leavesOf(value, key);
    const holdsSecret = ({ text, isSecret }: KnownValue): boolean =>
      isSecret === true || this.spans(text, "").some((span) => span.type === "SECRET");
    if (isSecretKey(normalKey(String(key))) || leaves.some(holdsSecret)) return placeholderFor("SECRET");
    const [leaf] = textOf(value) === undefined ? [] : leaves;
    return this.name(leaf === undefined ? "REDACTED" : typeOfKnown(leaf), value);
  }

  private container(value: object, label: string): unknown {
    if (Array.isArray(value)) return Array.from(value, (item) => this.copy(item, label));
    if (types.isDate(value)) return this.date(value, label);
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
      masked.set(freeKey, isHidden ? this.field(key, item) : this.copy(item, labelFor(key)));
    }
    return masked;
  }
}

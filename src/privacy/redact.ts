import { SurefootError } from "../core/errors.js";
import { detectAll } from "./detectors/index.js";
import { KnownValues } from "./known-values.js";
import { placeholderFor } from "./placeholders.js";
import { BLANK, scanView } from "./scan-view.js";
import { mergeSpans, replaceSpans, type Span } from "./span.js";

export type { Span, SpanType } from "./span.js";

export interface RedactOptions {
  /** Known personal values, masked wherever they appear, whatever their letter case or spacing. */
  readonly values?: readonly string[];
}

export interface Redaction {
  text: string;
  /** In order, and never overlapping. */
  spans: Span[];
}

const MAX_PASSES = 6;

/** Replaces personal data and secrets with placeholders such as `[EMAIL]`. Redacting the result changes nothing. */
export function redact(text: string, options: RedactOptions = {}): Redaction {
  if (typeof text !== "string") {
    throw new SurefootError("invalid_input", `redact was given ${typeof text}, not text.`, "Pass a string.");
  }
  const spans = findSpans(text, new KnownValues(textList(options.values, "values")));
  return { text: mask(text, spans), spans };
}

export function mask(text: string, spans: readonly Span[]): string {
  return replaceSpans(text, spans, (span) => placeholderFor(span.type));
}

/** Masking one thing can uncover its neighbour, so the scan repeats until it finds nothing more. */
export function findSpans(text: string, known: KnownValues): Span[] {
  let view = scanView(text);
  let spans: Span[] = [];
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const found: Span[] = [];
    detectAll(view, found);
    known.detect(view, found);
    if (found.length === 0) return spans;
    const fresh = mergeSpans(found);
    view = replaceSpans(view, fresh, (span) => BLANK.repeat(span.end - span.start));
    spans = pass === 0 ? fresh : mergeSpans([...spans, ...fresh]);
  }
  // Only contrived text keeps uncovering more. Hiding all of it is safe and keeps the time linear.
  return [{ start: 0, end: text.length, type: "REDACTED" }];
}

/** A missing customer detail is skipped. A list of the wrong shape is refused, as it would silently mask nothing. */
export function textList(list: unknown, option: string): string[] {
  if (list === undefined) return [];
  const items: unknown[] = Array.isArray(list) ? list.filter((item) => item !== undefined && item !== null) : [{}];
  if (items.some((item) => typeof item === "object" || typeof item === "function")) {
    throw new SurefootError(
      "invalid_option",
      `Redaction's "${option}" is not a list of strings.`,
      "Pass an array of strings.",
    );
  }
  return items.map(String);
}

import { detectAll } from "./detectors/index.js";
import { scanView } from "./scan-view.js";
import { labelFor, normalKey } from "./sensitive-keys.js";
import { mergeSpans, type Span } from "./span.js";

export interface KnownValue {
  readonly text: string;
  /** The key it was found under, if any. */
  readonly key?: unknown;
  readonly isSecret?: boolean;
}

const BY_KEY: readonly (readonly [RegExp, string])[] = [
  [/^(?:(?:full|first|last|middle|given|family|sur|customer|patient|contact)?name|patient)$/, "PERSON"],
  [/^(?:home|street|postal|billing|shipping|delivery)?address$/, "ADDRESS"],
  [/^(?:city|town|facility|hospital)$/, "PLACE"],
];

/** The type that a value's shape or key makes evident, or else `REDACTED`. */
export function typeOfKnown({ text, key, isSecret }: KnownValue): string {
  if (isSecret) return "SECRET";
  const label = labelFor(key);
  const found: Span[] = [];
  detectAll(scanView(label + text), found);
  const whole = mergeSpans(found).find(({ start, end }) => start <= label.length && end >= label.length + text.length);
  const name = typeof key === "string" ? normalKey(key) : "";
  return whole?.type ?? BY_KEY.find(([keys]) => keys.test(name))?.[1] ?? "REDACTED";
}

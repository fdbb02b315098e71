// Last stage of scoring, pure: the fixed rule that says what may be accepted, and how urgently the rest needs a person.
import { type Candidate, confidenceOf, type Weights } from "./score.js";
import { BUILT_IN_SIGNALS, type Signals } from "./signals.js";

/** `manual`: no tier gave a usable answer, so a person starts from nothing. */
export type ChainStatus = "accepted" | "review" | "urgent_review" | "manual";

export interface Verdict {
  readonly status: Exclude<ChainStatus, "manual">;
  /** The fields that keep the answer from being accepted. */
  readonly doubtful: readonly string[];
}

export interface Bands {
  readonly minimum: number;
  readonly urgentBelow: number;
}

export function verdictOf({ fields, confidence, vetoed }: Candidate, { minimum, urgentBelow }: Bands): Verdict {
  const doubtful = Object.entries(fields)
    .filter(([, field]) => field.objection !== undefined || !(field.confidence >= minimum))
    .map(([name]) => name);
  if (doubtful.length === 0) return { status: "accepted", doubtful };
  return { status: vetoed || confidence < urgentBelow ? "urgent_review" : "review", doubtful };
}

/** The confidence of a field that has these signals, and full marks in the others named. */
export function ceiling(known: Signals, perfect: readonly string[], weights: Weights): number {
  return confidenceOf({ ...Object.fromEntries(perfect.map((name) => [name, 1])), ...known }, weights);
}

/** What a tier is held to. */
export interface Standard extends Bands {
  readonly weights: Weights;
  /** The signals that the chain itself can work out for this tier. The tier may report more. */
  readonly measurable: readonly string[];
}

/** Every signal that a tier might come to have. */
export function attainable({ weights, measurable }: Standard): string[] {
  return [...measurable, ...Object.keys(weights).filter((name) => !BUILT_IN_SIGNALS.includes(name))];
}

/** Says what a tier would have to report, if even a flawless answer with the same signals could not be accepted. */
export function unreachable({ fields }: Candidate, { minimum, weights, measurable }: Standard): string | undefined {
  const given = new Set([...measurable, ...Object.values(fields).flatMap(({ signals }) => Object.keys(signals))]);
  if (ceiling({}, [...given], weights) >= minimum) return undefined;
  const missing = Object.keys(weights).filter(
    (name) => weights[name] !== 0 && !given.has(name) && !BUILT_IN_SIGNALS.includes(name),
  );
  const cause =
    missing.length > 0
      ? `it reported no "${missing.join('" or "')}", which has a weight`
      : "one sample shows no consistency, and it reported no confidence of its own";
  return `it cannot reach ${minimum}: ${cause}`;
}

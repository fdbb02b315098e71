// Second stage of scoring, pure: signals become a confidence for each field, and the best answer is picked.
import type { Finding } from "./check.js";
import { type Evidence, type Measured, measure, type Signals } from "./signals.js";

/** By signal. Only their proportions matter. */
export type Weights = Readonly<Record<string, number>>;

export const DEFAULT_WEIGHTS: Weights = { schema: 0.3, consistency: 0.4, checks: 0.3 };

export interface ScoredField {
  readonly value: unknown;
  readonly confidence: number;
  readonly signals: Signals;
  /** The worst that a check said, where that rules out accepting the field. */
  readonly objection?: "doubt" | "veto";
}

export interface Candidate<Answer = unknown> {
  readonly answer: Answer;
  /** That of the weakest field. */
  readonly confidence: number;
  readonly vetoed: boolean;
  /** An answer that is not an object has one field, named `""`. */
  readonly fields: Readonly<Record<string, ScoredField>>;
  readonly findings: readonly Finding[];
}

/**
 * A weighted mean, in which a missing signal never earns anything:
 * - One that does not apply (no schema, no check of this field, no earlier answer) is left out, with its weight.
 * - Any other that has a weight counts as 0.
 * - One sample has no consistency. The tier's own `confidence` takes its place, or else another weighted signal makes
 *   up for it. With neither it counts as 0.
 * - Fitting the schema is no evidence alone, and nothing lifts an answer above the tier's own `confidence`.
 */
export function confidenceOf(signals: Signals, weights: Weights): number {
  let [sum, total, hasWitness] = [0, 0, false];
  for (const name in weights) {
    const weight = weights[name] as number;
    const value = name === "consistency" ? (signals.consistency ?? signals.confidence) : signals[name];
    if (weight === 0 || (value === undefined && mayBeAbsent(name))) continue;
    sum += weight * (value ?? 0);
    total += weight;
    hasWitness ||= name !== "schema" && name !== "checks";
  }
  if (!hasWitness) total += weights.consistency ?? 0;
  if (!hasWitness && !weights.consistency && !(weights.checks && "checks" in signals)) return 0;
  // Rounded, so that a sum which is 0.75 on paper does not miss a threshold of 0.75.
  return Math.min(Math.round((sum / total) * 1e12) / 1e12, signals.confidence ?? 1);
}

function mayBeAbsent(name: string): boolean {
  return name === "schema" || name === "checks" || name === "agreement" || name === "consistency";
}

/** The best of a tier's answers, or undefined if it gave none. */
export function score<Answer>(evidence: Evidence<Answer>, weights: Weights): Candidate<Answer> | undefined {
  return best(measure(evidence).map((measured) => weigh(measured, weights)));
}

/** Unvetoed first, then by the weakest field, then by all fields. The first of equals wins. */
export function best<T extends Candidate>(candidates: readonly T[]): T | undefined {
  const mean = ({ fields }: T): number => {
    const all = Object.values(fields);
    return all.reduce((sum, field) => sum + field.confidence, 0) / all.length;
  };
  return candidates.toSorted(
    (a, b) => Number(a.vetoed) - Number(b.vetoed) || b.confidence - a.confidence || mean(b) - mean(a),
  )[0];
}

function weigh<Answer>({ answer, findings, fields }: Measured<Answer>, weights: Weights): Candidate<Answer> {
  const scored: [string, ScoredField][] = [];
  let lowest = 1;
  for (const [name, { value, signals, findings: own }] of fields) {
    const objection = (["veto", "doubt"] as const).find((worst) => own.some(({ outcome }) => outcome === worst));
    const confidence = objection === "veto" ? 0 : confidenceOf(signals, weights);
    scored.push([name, objection ? { value, confidence, signals, objection } : { value, confidence, signals }]);
    lowest = Math.min(lowest, confidence);
  }
  const vetoed = findings.some(({ outcome }) => outcome === "veto");
  return { answer, confidence: lowest, vetoed, fields: Object.fromEntries(scored), findings };
}

import type { Call, Wrapped } from "../core/call.js";
import { SurefootError } from "../core/errors.js";
import { Circuit } from "../resilience/circuit.js";
import { inSpan, named } from "../resilience/derive.js";
import { briefly } from "../resilience/error-facts.js";
import { whyFinal } from "../resilience/why-final.js";
import { attemptTier, type Rung } from "./attempt.js";
import { total } from "./meter.js";
import { type ChainOptions, planTiers } from "./options.js";
import type { Attempt, ChainResult } from "./result.js";
import { fresh } from "./sample.js";
import { best } from "./score.js";
import { unreachable } from "./verdict.js";

/** With a schema, the tiers may return anything and the schema gives the answer's type. Without one, the tiers do. */
export function chain<Input, Answer>(
  options: ChainOptions<Input, Answer, unknown> & Required<Pick<ChainOptions<Input, Answer>, "schema">>,
): Wrapped<Input, ChainResult<Answer>>;
export function chain<Input, Answer>(options: ChainOptions<Input, Answer>): Wrapped<Input, ChainResult<Answer>>;
/** Tries each tier in turn until one gives an answer that can be accepted. Make it once: it holds the breakers. */
export function chain(options: ChainOptions<unknown, unknown>): Wrapped<unknown, ChainResult> {
  const rungs = planTiers(options ?? {}).map((plan) => ({
    plan,
    circuit: new Circuit({ name: `${plan.chain}/${plan.name}` }),
  }));
  const { name } = options;

  return named(name, async (given: unknown, outer?: Partial<Call>) => {
    outer?.signal?.throwIfAborted();
    const input = snapshot(given, name);
    const result = await inSpan(outer, { kind: "chain", name, input, remember: true }, async (call, notes) => {
      const attempts = await climb(rungs, input, call);
      refuseIfHopeless(rungs, attempts, name);
      const concluded = conclude(attempts);
      notes.next = concluded.accepted ? `accepted from ${concluded.tier}` : `a person (${concluded.status})`;
      notes.attributes = { "surefoot.confidence": concluded.confidence, "surefoot.chain.status": concluded.status };
      return concluded;
    });
    outer?.report?.({ cost: result.cost });
    if (!result.costKnown) outer?.report?.({ cost: Number.NaN });
    return result;
  });
}

async function climb(rungs: readonly Rung[], input: unknown, outer: Call): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (const rung of rungs) {
    const { name, next } = rung.plan;
    const earlier = attempts.findLast(({ candidate }) => candidate)?.candidate?.answer;
    // Remembered too, so that a replay does not depend on what the breaker has seen since.
    const turn = await inSpan(outer, { kind: "tier", name, remember: true }, async (call, notes) => {
      const attempt = await attemptTier(rung, input, earlier, call);
      call.signal.throwIfAborted();
      const { outcome } = attempt;
      const reason = reasonForSpan(attempt);
      if (outcome === "accepted") {
        notes.next = `accept: ${reason}`;
        return { attempt, isLast: true };
      }
      const final = next === undefined ? "no other tier" : whyFinal(attempt.error, call, "replace");
      notes.failure = outcome;
      notes.next = `${final ? `give up (${final})` : `fall back to ${next}`}: ${reason}`;
      return { attempt, isLast: final !== undefined };
    });
    attempts.push(turn.attempt);
    if (turn.isLast) break;
  }
  return attempts;
}

/** Spans are exported, so they leave out the messages of checks and errors, which may quote the input. */
function reasonForSpan({ outcome, reason, error, candidate }: Attempt): string {
  if (outcome === "vetoed" || outcome === "doubted") return `a check ${outcome} the answer`;
  return candidate ? reason : briefly(error);
}

function conclude(attempts: readonly Attempt[]): ChainResult {
  const shared = { ...total(attempts), attempts };
  // Later tiers are the stronger ones, so they win a tie.
  const offers = attempts.flatMap(({ tier, candidate }) => (candidate ? [{ ...candidate, tier }] : [])).reverse();
  const kept = offers.find(({ status }) => status === "accepted") ?? best(offers);
  if (!kept) {
    const nothing = { answer: undefined, tier: undefined, confidence: 0, fields: {}, doubtful: [], findings: [] };
    return { accepted: false, status: "manual", ...nothing, usedFallback: false, ...shared };
  }
  const { status, answer, vetoed, tier, confidence, fields, doubtful, findings } = kept;
  const details = { tier, confidence, fields, doubtful, findings, usedFallback: tier !== attempts[0]?.tier, ...shared };
  if (status === "accepted") return { accepted: true, status, answer, ...details };
  return { accepted: false, status, answer: vetoed ? undefined : answer, ...details };
}

/** What a tier reports is known only once it has answered, so this mistake cannot be caught any sooner. */
function refuseIfHopeless(rungs: readonly Rung[], attempts: readonly Attempt[], name: string): void {
  const reasons: string[] = [];
  for (const [index, { plan }] of rungs.entries()) {
    const candidate = attempts[index]?.candidate;
    const reason = candidate && candidate.status !== "accepted" && unreachable(candidate, plan);
    if (!reason) return;
    reasons.push(`Tier "${plan.name}": ${reason}.`);
  }
  throw new SurefootError(
    "invalid_option",
    `Chain "${name}" can never accept an answer. ${reasons.join(" ")}`,
    "Ask for more samples, report the missing signal with call.report({ signals }), or change the weights.",
  );
}

function snapshot(input: unknown, name: string): unknown {
  try {
    return fresh(input);
  } catch (cause) {
    const problem = `The input of chain "${name}" cannot be copied for each sample.`;
    throw new SurefootError("invalid_input", problem, "Pass data, with no functions or connections in it.", { cause });
  }
}

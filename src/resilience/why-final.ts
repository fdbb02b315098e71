import type { Call } from "../core/call.js";
import { hasCode, isHalt } from "../core/errors.js";
import { canAbort, frameOf } from "./derive.js";

/**
 * Why no policy may follow up this failure of `call`, if there is a reason. `call` is the one that the failed work got.
 * An idempotent write may be repeated, but nothing may be done in its place: it may have been carried out.
 */
export function whyFinal(error: unknown, call: Call, next: "repeat" | "replace"): string | undefined {
  if (isHalt(error)) return "halted";
  if (canAbort(call) && call.signal.aborted) return "aborted";
  // The engine has refused to run a `ctx.effect` again.
  if (hasCode(error, "duplicate_name")) return "already carried out";
  const { writes = [], allows, ownEffectsBefore } = frameOf(call);
  const nodeWrote = next === "replace" && call.scope?.engine?.countOwnEffects() !== ownEffectsBefore;
  const wrote = writes.some(({ ruledOut, idempotent }) => !ruledOut && !(idempotent && next === "repeat"));
  return wrote || nodeWrote || allows?.(error, next) === false ? "a write may have been carried out" : undefined;
}

import type { Review } from "../api/types.js";
import { isFields, isText, type Sorted, sortPayload, without, withoutScores } from "../payload/shapes.js";
import { words } from "../text/words.js";

/** Sorts a review's payload for display, leaving out what the heading already says. */
export function contentsOf({ kind, reason }: Review, payload: unknown): Sorted & { otherReasons: string[] } {
  const unfolded = kind === "escalation" ? handedOver(payload) : payload;
  const given = isFields(unfolded) && isText(unfolded.reason) ? unfolded.reason : "";
  const reasons = /^\w+(, \w+)*$/.test(given) ? given.split(", ") : [];
  const repeats = reasons.includes(reason) || (kind === "escalation" && reasons.length > 0);
  const sorted = sortPayload(repeats ? without(unfolded as object, "reason") : unfolded);
  if (kind === "audit") return { ...withoutScores(sorted), otherReasons: [] };
  return { ...sorted, otherReasons: repeats ? [...new Set(reasons)].filter((other) => other !== reason) : [] };
}

/** An escalation carries the review that led to it, which reads best laid out as it was then. */
function handedOver(payload: unknown): unknown {
  if (!isFields(payload)) return payload;
  const { last_review: review, last_decision: answer, ...own } = payload;
  const decision = isFields(answer) && isText(answer.decision) ? answer.decision : undefined;
  const last_decision = decision ? { ...without(answer as object, "decision"), decision: words(decision) } : answer;
  const earlier = isFields(review) ? review : review === undefined ? {} : { last_review: review };
  const clashes = Object.keys(earlier).some((key) => key !== "reason" && Object.hasOwn(own, key));
  return {
    ...own,
    ...(clashes ? { last_review: review } : earlier),
    ...(answer === undefined ? {} : { last_decision }),
  };
}

// What a reviewer's decision does, within the safety policy.
import type { Answer, Context } from "../../index.js";
import { OUTCOME_OF } from "./handoff.js";
import { restorePurchases } from "./purchase-details.js";
import type { Patch, Support } from "./state.js";

const GO_ON_USING =
  /\b(?:(?:keep|continue|carry on|go on|resume)(?: on| to)? (?:us(?:e|ing)|charg(?:e|ing))|(?:safe|fine|ok|okay) to (?:use|charge|keep|continue)|(?:can|may) (?:still )?(?:use|charge) (?:it|the|your)|(?:is|it's|that's|are) (?:\w+ )?(?:normal|harmless|fine|safe)|puncture|pierce)\b/i;
const REASSURANCE =
  /\b(?:nothing to worry|no need to (?:stop|worry)|(?:don't|do not) (?:worry|need to stop)|not (?:dangerous|a (?:safety )?(?:risk|hazard))|ignore (?:it|the))\b/i;
const NEGATION = /\b(?:not|never|no|if|once|when|unless|until|avoid)\b|n't\b/i;

export function applyDecision(s: Support, ctx: Context): Patch {
  const { decision, by, note } = ctx.answer as Answer;
  const human_response = { decision, by, note };
  const decided = asDecided(s, decision, note);
  if (!s.safety_advice) return { human_response, ...decided };
  if (decision === "reject") {
    const policy_conflict = "A rejection would close a safety report. It was escalated instead.";
    return { human_response, outcome: "escalated", policy_conflict };
  }
  if (decided.reply !== undefined && underminesAdvice(decided.reply)) {
    const policy_conflict =
      "The reviewer's text goes against the safety advice. It was withheld and the request escalated.";
    return { human_response, outcome: "escalated", policy_conflict };
  }
  return { human_response, ...decided };
}

function asDecided(
  s: Support,
  decision: Answer["decision"],
  note: string | undefined,
): Pick<Patch, "outcome" | "reply"> {
  switch (decision) {
    case "approve":
    case "edit":
      return {
        outcome: OUTCOME_OF[s.recommended_step ?? "create_ticket"],
        reply: restorePurchases(s.recommendation, s.normalized_input),
      };
    case "request_more_info":
      return { outcome: "needs_more_info", reply: restorePurchases(note?.trim() || undefined, s.normalized_input) };
    case "reject":
      return { outcome: "rejected" };
    case "escalate":
      return { outcome: "escalated" };
  }
}

/** A net for plain contradictions. Whatever gets through it still goes out below the advice. */
function underminesAdvice(reply: string): boolean {
  const clauses = reply.replaceAll("’", "'").split(/[.!;\n]|\bbut\b/);
  return clauses.some((clause) => {
    if (REASSURANCE.test(clause)) return true;
    const found = GO_ON_USING.exec(clause);
    return found !== null && !NEGATION.test(clause.slice(0, found.index + found[0].length));
  });
}

export async function recordOutcome(s: Support, ctx: Context): Promise<Patch> {
  const feedback = {
    ...s.human_response,
    reasons: s.escalation_reasons,
    classification: s.classification,
    recommended_reply: s.review_request?.recommended_reply,
    edited_reply: s.human_response?.decision === "edit" ? s.recommendation : undefined,
    policy_conflict: s.policy_conflict,
    outcome: s.outcome,
  };
  await ctx.save("feedback", ctx.ids.runId, feedback);
  return { feedback };
}

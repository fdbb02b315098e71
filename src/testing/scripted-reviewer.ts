import { DECISIONS } from "../core/vocabulary.js";
import { type Answer, type Decision, type Review, type Reviewer, SurefootError } from "../index.js";
import { scriptEnded } from "./faults.js";

/** A decision, a whole answer, or `null` to leave the review open. */
export type ScriptedAnswer = Decision | (Omit<Answer, "by" | "firstBy"> & { readonly by?: string }) | null;

/** Gives the answers in order. `seen` holds the reviews that it was shown, masked as for a person. */
export function scriptedReviewer(script: readonly ScriptedAnswer[]): Reviewer & { readonly seen: readonly Review[] } {
  const answers = Array.isArray(script) && script.map((line) => (typeof line === "string" ? { decision: line } : line));
  if (!answers || answers.some((answer) => answer !== null && !DECISIONS.includes(answer?.decision))) {
    const remedy = `Give a list of ${DECISIONS.join(", ")}, { decision, value } or null.`;
    throw new SurefootError("invalid_option", "The reviewer's script is not a list of answers.", remedy);
  }
  const seen: Review[] = [];
  const reviewer: Reviewer = (review) => {
    const turn = seen.push(review);
    if (turn <= answers.length) return answers[turn - 1] ?? undefined;
    const problem = `The scripted reviewer has no answer ${turn}, for "${review.node}" of "${review.flow}" (${review.reason}).`;
    throw scriptEnded(problem, "Add one to its script, or null to leave the review open.");
  };
  return Object.assign(reviewer, { seen });
}

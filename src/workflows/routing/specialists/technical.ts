import { ARTICLES } from "../../support/knowledge/articles/index.js";
import { troubleshoot } from "../../support/knowledge/troubleshoot.js";
import { saveTicket } from "../../support/tickets.js";
import { classifyRequest } from "../../support/triage/classify-request.js";
import type { Specialist } from "../options.js";

/** With all of them, this type so outnumbers the others that any sentence of common words passes for it. */
const EXAMPLES_PER_ARTICLE = 3;

/** Answers from the support flow's knowledge base, and opens a ticket where steps are not enough. */
export const technical: Specialist = {
  description: "technical help",
  examples: [
    ...ARTICLES.flatMap(({ examples }) => examples.slice(0, EXAMPLES_PER_ARTICLE)),
    "technical support",
    "product help",
  ],
  idempotent: true,

  handle({ text, retry_count }) {
    const found = classifyRequest(text);
    if (found.issue_type === "unknown" && found.topic === undefined && retry_count === 0) {
      return { question: "Which product is it, what happens, and what have you tried?" };
    }
    const isRoutine = found.risk === "low" && found.ambiguity !== "high" && found.concerns.length === 0;
    const { outcome, answer, article } = troubleshoot(text, found);
    if (outcome === "failed") return { handoff: answer };
    if (!isRoutine) return { handoff: "The request raises a matter that the knowledge base does not cover." };
    if (outcome === "solved" && found.ambiguity === "low") return { answer, data: { article } };
    const details = { message: text, issue_type: found.issue_type };
    return { answer, data: { article }, action: { name: "ticket", summary: "Open a ticket.", details, risk: "low" } };
  },

  async act({ details }, call) {
    const about = details as { message: string; issue_type: string };
    const ticket = { ...about, priority: "normal", reasons: ["follow_up"], request_id: call.ids.requestId } as const;
    return `We have opened ticket ${await saveTicket(call, ticket, call.key)} for you.`;
  },
};

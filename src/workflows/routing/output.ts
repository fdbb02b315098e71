import type { Standing } from "../../index.js";
import type { Specialists } from "./options.js";
import type { Routing } from "./state.js";

export type RoutingStatus =
  "completed" | "rejected" | "needs_more_info" | "escalated" | "awaiting_human" | "in_progress" | "cancelled";

export interface RoutingOutput {
  readonly status: RoutingStatus;
  /** Plain text for the requester: the answer, the question, or where the request stands. */
  readonly answer: string;
  readonly type: string | null;
  readonly confidence: number | null;
  readonly data: unknown;
  /** The names of the actions that this request has carried out. */
  readonly actions: readonly string[];
  readonly retry_count: number;
  /** For your team: why the policy or the specialist wanted a person. */
  readonly note: string | null;
  readonly errors: readonly string[];
}

const STANDARD_WORDS: Readonly<Partial<Record<RoutingStatus, string>>> = {
  rejected: "A member of our team has looked at your request and did not approve it.",
  escalated: "We have passed your request to a member of our team.",
  awaiting_human: "Your request is waiting for a member of our team.",
  in_progress: "We are working on your request.",
  cancelled: "This request was cancelled.",
};
const CHOICES = new Intl.ListFormat("en", { type: "disjunction" });

export function outputOf(s: Routing, run: Standing, specialists: Specialists): RoutingOutput {
  const status = statusOf(run);
  const words = status === "needs_more_info" ? questionOf(s, run, specialists) : (STANDARD_WORDS[status] ?? s.answer);
  const done = s.completed_actions.map(({ confirmation }) => confirmation);
  const { accepted, type = null, confidence = null } = s.classification ?? {};
  return {
    status,
    answer: [s.verdict?.advice, ...done, words].filter(Boolean).join("\n\n"),
    type: accepted ? type : null,
    confidence,
    data: status === "completed" ? (s.result?.data ?? null) : null,
    actions: s.completed_actions.map(({ name }) => name),
    retry_count: s.retry_count,
    note: s.result?.handoff ?? s.verdict?.reason ?? null,
    errors: [...s.errors.map(({ node, message }) => `${node}: ${message}`), ...(run.error ? [run.error.message] : [])],
  };
}

function statusOf({ status, exit, reason }: Standing): RoutingStatus {
  if (exit === "SUCCESS") return reason === "rejected" ? "rejected" : "completed";
  if (exit) return exit === "RETRY" ? "needs_more_info" : "escalated";
  if (status === "cancelled") return status;
  return status === "waiting" ? "awaiting_human" : "in_progress";
}

function questionOf(s: Routing, { reason }: Standing, specialists: Specialists): string | undefined {
  if (reason === "needs_details") return s.reviewer_question ?? s.result?.question;
  if (reason === "blank_input") return "Your message had no words in it. What would you like help with?";
  if (reason === "classification_failed")
    return "A fault on our side kept us from sorting your request. Please try again.";
  const choices = CHOICES.format(s.classification?.likely.map((type) => specialists[type]?.description ?? type) ?? []);
  return `We are not sure what you need. Is this about ${choices}? Please say which, or tell us more.`;
}

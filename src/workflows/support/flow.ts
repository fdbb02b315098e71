import { refuseUnknown } from "../../core/options.js";
import { type Flow, flow } from "../../index.js";
import { applyDecision, recordOutcome } from "./decision.js";
import { drafter } from "./draft.js";
import { assessHandoff, priorityOf, recommend, redactReviewRequest } from "./handoff.js";
import { classify, isRoutine, loadCustomer, preprocess, troubleshootIssue } from "./intake.js";
import { finalize, outputOf, type SupportOutput } from "./output.js";
import { readPolicy } from "./policy.js";
import { checkLabels, consultant } from "./second-opinion.js";
import {
  customerValues,
  inputSchema,
  type Support,
  type SupportInput,
  type SupportState,
  stateSchemaFor,
} from "./state.js";
import { openTicket } from "./tickets.js";
import type { SupportOptions } from "./tools.js";
import { voucherFor } from "./vouch.js";

const OPTIONS: readonly string[] = [
  "classify",
  "troubleshoot",
  "createTicket",
  "customers",
  "redact",
  "policy",
  "model",
  "errorBudget",
];

function needsTicket({ outcome }: Support): boolean {
  return outcome === "ticket_created" || outcome === "escalated";
}

/** A first-line technical-support assistant. With no options it runs on local code alone. */
export function supportFlow(options: SupportOptions = {}): Flow<SupportInput, SupportState, SupportOutput> {
  refuseUnknown(options, OPTIONS, "supportFlow");
  if (options.classify && typeof options.classify !== "function") checkLabels(options.classify);
  const [consult, draft] = options.model === undefined ? [] : [consultant(options.model), drafter(options.model)];
  const policy = readPolicy(options.policy);
  const voucher = options.errorBudget === undefined ? undefined : voucherFor(options);
  return flow("support", {
    input: inputSchema,
    state: stateSchemaFor(options.createTicket !== undefined),
    output: outputOf,
    priority: priorityOf,
    sensitive: { values: customerValues },
  })
    .node("preprocess_input", (s, ctx) => preprocess(s, ctx, policy))
    .node("load_customer_context", (s, ctx) => loadCustomer(s, ctx, options))
    .node("classify_request", (s, ctx) => classify(s, ctx, options, consult))
    .node("troubleshoot_issue", (s, ctx) => troubleshootIssue(s, ctx, options, draft))
    .node("build_agent_recommendation", recommend)
    .node("assess_handoff_need", (s, ctx) => {
      const assessed = assessHandoff(s);
      return voucher && !assessed.escalation_reasons ? voucher.vouch(s, ctx) : assessed;
    })
    .node("redact_review_payload", (s, ctx) => redactReviewRequest(s, ctx, options))
    .review("request_human_review", {
      show: (s) => s.review_request_redacted,
      reason: (s) => s.escalation_reasons[0] as string,
      edits: "recommendation",
      timeout: policy.deadline,
      labels: {
        approve: "take the recommended step, with the recommended reply",
        edit: "take the recommended step, with the reply that you write",
        reject: "withhold the reply and close the request; a safety report is escalated",
        escalate: "open a ticket and hand the request to a specialist",
        request_more_info: "ask the customer; your note is sent as the question",
      },
    })
    .node("apply_human_decision", applyDecision)
    .node("record_review_outcome", async (s, ctx) => {
      await voucher?.learn(s, ctx);
      return recordOutcome(s, ctx);
    })
    .node("create_ticket", (s, ctx) => openTicket(s, ctx, options))
    .node("finalize", finalize)
    .routes("preprocess_input", {
      preprocess_input: {
        rules: [{ when: (s) => s.outcome === "error", to: "finalize", reason: "blank_input" }],
        otherwise: "load_customer_context",
      },
      load_customer_context: "classify_request",
      classify_request: {
        rules: [{ when: isRoutine, to: "troubleshoot_issue", reason: "routine" }],
        otherwise: "build_agent_recommendation",
      },
      troubleshoot_issue: "build_agent_recommendation",
      build_agent_recommendation: "assess_handoff_need",
      assess_handoff_need: {
        rules: [
          { when: (s) => s.escalation_reasons.length > 0, to: "redact_review_payload", reason: "needs_person" },
          { when: needsTicket, to: "create_ticket", reason: "needs_follow_up" },
        ],
        otherwise: "finalize",
      },
      redact_review_payload: {
        rules: [{ when: (s) => s.review_request_redacted === undefined, to: "ESCALATE", reason: "redaction_failed" }],
        otherwise: "request_human_review",
      },
      request_human_review: {
        approve: "apply_human_decision",
        edit: "apply_human_decision",
        reject: "apply_human_decision",
        escalate: "apply_human_decision",
        request_more_info: "apply_human_decision",
        timeout: "request_human_review",
      },
      apply_human_decision: "record_review_outcome",
      record_review_outcome: {
        rules: [{ when: needsTicket, to: "create_ticket", reason: "needs_tracking" }],
        otherwise: "finalize",
      },
      create_ticket: "finalize",
      finalize: {
        rules: [
          { when: (s) => s.outcome === "error", to: "RETRY", reason: "blank_input" },
          { when: (s) => s.outcome === "needs_more_info", to: "RETRY", reason: "needs_more_info" },
          { when: (s) => s.outcome === "escalated", to: "ESCALATE", reason: "escalated" },
          { when: (s) => s.outcome === "rejected", to: "SUCCESS", reason: "rejected" },
          { when: (s) => s.outcome === "ticket_created", to: "SUCCESS", reason: "ticket_created" },
        ],
        otherwise: { to: "SUCCESS", reason: "resolved" },
      },
    });
}

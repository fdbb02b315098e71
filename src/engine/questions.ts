// The three kinds of review. Each is redacted here, before it is stored or shown.
import { newId } from "../core/ids.js";
import { DECISIONS, EXITS, type Failure, isOneOf, PRIORITIES, type Priority } from "../core/vocabulary.js";
import type { Flow, ReviewNode } from "../flow/flow.js";
import type { ReviewRequest } from "../journal/entries.js";
import type { RunRecord } from "../journal/fold.js";
import { effectKey } from "./calls.js";
import { mask } from "./masking.js";
import { viewOf } from "./run.js";

type Particulars = Omit<ReviewRequest, "id" | "runId" | "requestId" | "flow" | "node" | "priority">;

export interface Shown {
  readonly payload: unknown;
  readonly reason: string;
}

export function approval(flow: Flow, run: RunRecord, node: ReviewNode, shown: Shown): ReviewRequest {
  const offered = DECISIONS.filter((decision) => decision !== "edit" || node.edits !== undefined);
  const choices = offered.map((decision) => {
    const { to } = node.routes[decision];
    const onward = isOneOf(EXITS, to) ? `end at ${to}` : `go to ${to}`;
    return [
      decision,
      node.labels?.[decision] || (decision === "edit" ? `replace ${node.edits}, then ${onward}` : onward),
    ];
  });
  return request(flow, run, {
    kind: "approval",
    reason: mask(flow, run, shown.reason),
    payload: mask(flow, run, shown.payload),
    choices: Object.fromEntries(choices),
    edits: node.edits,
    deadline: node.timeoutMs === undefined ? undefined : new Date(Date.now() + node.timeoutMs),
    staysOpen: node.routes.timeout.to === run.node,
  });
}

export function unknownEffect(flow: Flow, run: RunRecord, name: string, error: Failure | undefined): ReviewRequest {
  const { show, tries } = run.unsettled.get(name) ?? {};
  const happened = error?.message ?? "The process stopped while the effect was under way.";
  const payload = mask(flow, run, { effect: name, details: show, tries, what_happened: happened });
  return request(flow, run, {
    kind: "unknown_effect",
    reason: "effect_outcome_unknown",
    payload: { ...payload, key: effectKey(run, name) },
    choices: {
      approve: "it did not happen: run it again",
      edit: "it happened: go on, with the value as its result",
      reject: "do not run it again: end at ESCALATE",
      escalate: "it cannot be told: end at ESCALATE",
    },
  });
}

/** `run` has just ended at ESCALATE. If its details cannot be redacted, the item goes out without them. */
export function escalation(flow: Flow, run: RunRecord): ReviewRequest {
  const reason = run.position.reason as string;
  const details = {
    error: run.error?.message,
    effects_in_doubt: run.unsettled.size > 0 ? [...run.unsettled.keys()] : undefined,
    last_review: run.review?.payload,
    last_decision: run.verdict ?? run.answer,
  };
  let payload: unknown = { reason };
  try {
    const given = Object.entries(details).filter(([, detail]) => detail !== undefined);
    if (reason !== "redaction_failed") payload = { reason, ...mask(flow, run, Object.fromEntries(given)) };
  } catch {}
  const choices = { approve: "close: it has been dealt with", reject: "close: nothing needs doing" };
  return request(flow, run, { kind: "escalation", reason, payload, choices });
}

function request(flow: Flow, run: RunRecord, particulars: Particulars): ReviewRequest {
  const { runId, requestId } = run.start.ids;
  const node = isOneOf(EXITS, run.node) ? (run.previousNode as string) : run.node;
  return { id: newId("rev"), runId, requestId, flow: flow.name, node, priority: priorityOf(flow, run), ...particulars };
}

/** A priority that cannot be worked out errs towards attention. */
function priorityOf({ priority = "normal" }: Flow, run: RunRecord): Priority {
  try {
    const chosen = typeof priority === "function" ? priority(viewOf(run)) : priority;
    return isOneOf(PRIORITIES, chosen) ? chosen : "high";
  } catch {
    return "high";
  }
}

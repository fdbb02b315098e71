// The main loop. It adds entries to a claimed run until the run stops, and never starts a node ahead of the disk.
import { copy } from "../core/codec.js";
import { type Answer, EXITS, isOneOf } from "../core/vocabulary.js";
import type { CodeNode, Edge, Flow, ReviewNode } from "../flow/flow.js";
import { chooseEdge } from "../flow/routes.js";
import { applyChanges, type Change } from "../journal/changes.js";
import type { RunLog } from "../journal/run-log.js";
import { IDEMPOTENT_TRIES } from "./calls.js";
import { end, fail, failToRedact } from "./exits.js";
import { failureOf } from "./masking.js";
import { changesFrom, changesFromEdit } from "./patch.js";
import { approval, type Shown, unknownEffect } from "./questions.js";
import { viewOf } from "./run.js";
import { type Services, Visit, type VisitEnd } from "./visit.js";

/** A node that kills its process every time would otherwise take each worker down in turn. */
const MAX_RECOVERIES = 5;

export async function advance(flow: Flow, log: RunLog, services: Services): Promise<void> {
  const { run } = log;
  while (run.position.status === "running") {
    const node = flow.nodes.get(run.node);
    if (isOneOf(EXITS, run.node)) end(flow, log, run.node, run.routeReason);
    else if (node?.kind === "review" && run.verdict) await followVerdict(flow, log, node, run.verdict);
    else if (run.verdict) end(flow, log, "ESCALATE", "effect_outcome_unknown");
    else if (askAboutEffect(flow, log) || breachesLimit(flow, log)) break;
    else if (node?.kind === "review") askForApproval(flow, log, node);
    else if (services.isClosing()) log.add({ type: "released" });
    else await visitNode(flow, log, node as CodeNode, services);
  }
  await log.flush();
}

function breachesLimit(flow: Flow, log: RunLog): boolean {
  const { steps, workedMs, recoveries } = log.run;
  if (recoveries > MAX_RECOVERIES) end(flow, log, "ESCALATE", "recovery_limit");
  else if (steps >= flow.limits.steps) end(flow, log, "ESCALATE", "step_limit");
  else if (workedMs >= flow.limits.timeMs) end(flow, log, "ESCALATE", "time_limit");
  else return false;
  return true;
}

async function visitNode(flow: Flow, log: RunLog, node: CodeNode, services: Services): Promise<void> {
  await log.flush();
  const { run } = log;
  const timeLeft = flow.limits.timeMs - run.workedMs;
  const began = performance.now();
  const visit = await new Visit(flow, log, services).run(node, viewOf(run), Math.min(node.timeoutMs, timeLeft));
  const ms = Math.round(performance.now() - began);
  if (visit.how === "interrupted") throw visit.error;
  if (run.unsettled.size > 0) return handleUnsettled(flow, log, visit, ms);
  if (visit.how === "timed_out")
    return fail(flow, log, node.timeoutMs < timeLeft ? "node_timeout" : "time_limit", visit.error);
  if (visit.how === "over_budget") return fail(flow, log, "spend_limit", visit.error);
  if (visit.how !== "returned") return fail(flow, log, "node_failed", visit.error);

  let changes: Change[];
  try {
    changes = await changesFrom(flow, run, visit.patch, `The result of node "${run.node}"`);
  } catch (error) {
    return fail(flow, log, "invalid_patch", error);
  }
  try {
    const view = node.rules.length > 0 ? viewOf({ ...run, state: applyChanges(run.state, changes) }) : run.state;
    leave(log, changes, chooseEdge(node, view), ms);
  } catch (error) {
    leave(log, changes, { to: "ESCALATE", reason: "rule_failed" }, ms);
    fail(flow, log, "rule_failed", error);
  }
}

function leave(log: RunLog, changes: readonly Change[], { to, reason }: Edge, ms: number): void {
  log.add({ type: "left", node: log.run.node, changes, to, reason, ms });
}

/** No run leaves a node while it is unknown whether one of the node's effects happened. */
function handleUnsettled(flow: Flow, log: RunLog, visit: VisitEnd, ms: number): void {
  const [oldest] = log.run.unsettled.keys();
  if (visit.how === "timed_out") {
    log.add({ type: "timed_out", ms });
    askAboutEffect(flow, log, visit.error);
  } else if (visit.how === "in_doubt") ask(flow, log, visit.effect, visit.error);
  else ask(flow, log, oldest as string, undefined);
}

/** Asks about the first effect in doubt that may not simply be repeated, if there is one. */
function askAboutEffect(flow: Flow, log: RunLog, error?: unknown): boolean {
  for (const { name, idempotent, tries } of log.run.unsettled.values()) {
    if (idempotent && tries < IDEMPOTENT_TRIES) continue;
    ask(flow, log, name, error);
    return true;
  }
  return false;
}

function ask(flow: Flow, log: RunLog, effect: string, thrown: unknown): void {
  const error = thrown === undefined ? undefined : failureOf(flow, log.run, thrown);
  try {
    log.add({ type: "asked", review: unknownEffect(flow, log.run, effect, error), effect, error });
  } catch {
    failToRedact(flow, log);
  }
}

function askForApproval(flow: Flow, log: RunLog, node: ReviewNode): void {
  const { run } = log;
  let shown: Shown;
  try {
    const view = viewOf(run);
    const reason = String(node.reason?.(view) || run.routeReason || "approval_needed");
    shown = { payload: copy(node.show(view), "The result of show"), reason };
  } catch (error) {
    fail(flow, log, "show_failed", error);
    return;
  }
  try {
    log.add({ type: "asked", review: approval(flow, run, node, shown) });
  } catch {
    failToRedact(flow, log);
  }
}

async function followVerdict(flow: Flow, log: RunLog, node: ReviewNode, verdict: Answer | "timeout"): Promise<void> {
  if (verdict === "timeout") return leave(log, [], node.routes.timeout, 0);
  const changes = verdict.decision === "edit" ? await changesFromEdit(flow, log.run, verdict.value) : [];
  leave(log, changes, node.routes[verdict.decision], 0);
}

import type { Outcome } from "../core/call.js";
import { freeze } from "../core/freeze.js";
import { toNanos } from "../core/money.js";
import type { Answer, Failure, Fields } from "../core/vocabulary.js";
import { applyChanges, type Change } from "./changes.js";
import { type Entry, type Position, positionAfter, type Started, type UnsettledEffect } from "./entries.js";
import { resolvedIn } from "./input-references.js";
import { isAskedByFlow, type ReviewRequest, type ReviewStanding } from "./review-record.js";
import { type Counts, count } from "./tally.js";

/** All that is known about a run: the fold of its journal. */
export interface RunRecord {
  readonly start: Started;
  readonly attempt: number;
  position: Position;
  state: Fields;
  /** Values that state fields have had before. One that was sensitive stays so. */
  readonly replaced: Fields[];
  /** The node that the run is at, and why it went there. */
  node: string;
  routeReason: string;
  previousNode?: string;
  steps: number;
  workedMs: number;
  /** By the whole request. A call counts at what it reserved until it has ended, and for good if it never does. */
  spentNanos: number;
  /** The part of that which this run's joins have added. */
  childrenNanos: number;
  spanCount: number;
  /** When the run first parked at the current node, and until when. */
  parked?: { readonly at: number; readonly wakeAt?: number };
  parkedMs: number;
  /** Identifies the children that the current node has started. */
  plan?: string;
  /** How many events or sets of children each node has used up. */
  readonly taken: Map<string, number>;
  /** Takeovers from dead workers since the run last made progress. */
  recoveries: number;
  /** Outcomes in the current node, by `callKey`, in order: a call that failed may be tried again. */
  readonly calls: Map<string, Outcome[]>;
  /** Results of the request's completed effects. */
  readonly effects: Map<string, unknown>;
  readonly unsettled: Map<string, UnsettledEffect>;
  /** The latest review, and the effect that it is about, if any. */
  review?: ReviewRequest;
  reviewedEffect?: string;
  isReviewOpen: boolean;
  standing?: ReviewStanding;
  askedAt?: number;
  firstAnswer?: Answer;
  waitedMs: number;
  /** How that review closed, until the run has acted on it. */
  verdict?: Answer | "timeout";
  answer?: Answer;
  output?: unknown;
  error?: Failure;
  /** What the request's numbered placeholders stand for, and how many of them the journal holds. */
  readonly placeholders: Map<string, unknown>;
  placeholdersRecorded: number;
  /** What has been counted since the run last stopped. */
  counts: Counts;
  readonly openTiers: Map<number, string>;
}

export function callKey(kind: "step" | "effect" | "call" | "alert", name: string): string {
  return `${kind} "${name}"`;
}

export function begin(start: Started): RunRecord {
  freeze(start.ids);
  freeze(start.input);
  freeze(start.earlier?.inputs);
  return {
    start,
    attempt: (start.earlier?.inputs.length ?? 0) + 1,
    position: { status: "queued" },
    state: freeze(start.state),
    replaced: [],
    node: start.node,
    routeReason: start.fork?.routeReason ?? "",
    answer: start.fork?.answer,
    parkedMs: 0,
    taken: new Map(start.earlier?.taken),
    steps: 0,
    workedMs: 0,
    spentNanos: start.earlier?.spentNanos ?? 0,
    childrenNanos: 0,
    spanCount: 0,
    recoveries: 0,
    calls: new Map(start.fork && Array.from(start.fork.calls, ([key, outcomes]) => [key, [...outcomes]])),
    effects: new Map(start.earlier?.effects),
    unsettled: new Map(start.earlier?.unsettled.map((effect) => [effect.name, effect])),
    isReviewOpen: false,
    waitedMs: 0,
    placeholders: new Map(start.earlier?.placeholders),
    placeholdersRecorded: start.earlier?.placeholders.size ?? 0,
    counts: new Map(),
    openTiers: new Map(),
  };
}

/** Updates `run` in place. Live runs and replays both come through here. */
export function apply(run: RunRecord, entry: Entry): void {
  count(run.counts, run, entry);
  if (entry.type === "claimed" && run.position.status === "running") run.recoveries++;
  const position = positionAfter(entry);
  if (position) {
    run.position = position;
    run.error = "error" in entry ? entry.error : undefined;
  }
  switch (entry.type) {
    case "defaults_added":
      run.state = applyChanges(run.state, entry.changes);
      break;
    case "step":
      recordCall(run, callKey("step", entry.name), entry.outcome);
      break;
    case "span_started":
      run.spanCount = entry.id;
      run.spentNanos += toNanos(entry.reserve);
      break;
    case "span_ended":
      run.spentNanos += toNanos(entry.end.cost ?? 0) - toNanos(entry.reserve);
      if (entry.kept) recordCall(run, callKey("call", entry.kept.path), entry.kept.outcome);
      break;
    case "effect_started":
      run.unsettled.set(entry.name, { ...entry, tries: (run.unsettled.get(entry.name)?.tries ?? 0) + 1 });
      break;
    case "effect_ended":
      settleEffect(run, entry.name, entry.outcome);
      break;
    case "parked":
      run.parked ??= { at: entry.at, wakeAt: entry.wakeAt };
      run.recoveries = 0;
      break;
    case "spawned":
      run.plan = entry.plan;
      break;
    case "children_spent":
      run.spentNanos += entry.nanos;
      run.childrenNanos += entry.nanos;
      break;
    case "alerted":
      recordCall(run, callKey("alert", entry.text), { value: undefined });
      break;
    case "timed_out":
      run.workedMs += entry.ms;
      break;
    case "left":
      changeState(run, resolvedIn(run.start.input, entry.changes));
      run.previousNode = entry.node;
      run.node = entry.to;
      run.routeReason = entry.reason;
      run.steps++;
      run.parked = undefined;
      run.plan = undefined;
      run.parkedMs += entry.parkedMs ?? 0;
      if (entry.took) run.taken.set(entry.node, (run.taken.get(entry.node) ?? 0) + 1);
      run.workedMs += entry.ms;
      run.recoveries = 0;
      run.verdict = undefined;
      if (run.calls.size > 0) run.calls.clear();
      break;
    case "asked":
      run.review = entry.review;
      run.reviewedEffect = entry.effect;
      run.isReviewOpen = true;
      run.standing = entry.standing;
      run.askedAt = entry.standing.queuedAt.getTime();
      run.firstAnswer = undefined;
      break;
    case "review_changed":
      run.standing = entry.standing;
      run.firstAnswer = entry.answer ?? run.firstAnswer;
      break;
    case "placeholders_added":
      for (const [placeholder, original] of entry.pairs) run.placeholders.set(placeholder, original);
      run.placeholdersRecorded += entry.pairs.length;
      break;
    case "cancelled":
      run.isReviewOpen = false;
      break;
    case "answered":
      run.isReviewOpen = false;
      run.waitedMs += entry.waitedMs;
      if (isAskedByFlow(entry.kind)) run.verdict = run.answer = freeze(entry.answer);
      else if (entry.kind === "unknown_effect") answerEffect(run, entry.answer);
      break;
    case "expired":
      run.isReviewOpen = false;
      run.waitedMs += entry.waitedMs;
      run.verdict = "timeout";
      run.answer = undefined;
      break;
    case "ended":
      run.output = entry.output;
      break;
  }
}

/** Hands over the counts of a run that has stopped. A replay drops them at the same writes, so none counts twice. */
export function takeCounts(run: RunRecord): Counts | undefined {
  const { counts, position } = run;
  if (counts.size === 0 || position.status === "running" || position.status === "queued") return undefined;
  run.counts = new Map();
  return counts;
}

function changeState(run: RunRecord, changes: readonly Change[]): void {
  const { state, replaced } = run;
  run.state = applyChanges(state, changes);
  for (const [field, how] of changes) {
    const former = state[field];
    // A counter identifies nobody, and a loop would leave thousands.
    const isSlight = !former || former === true || (typeof former === "number" && Math.abs(former) < 1000);
    if (how !== "append" && !isSlight) replaced.push({ [field]: former });
  }
}

function recordCall(run: RunRecord, key: string, outcome: Outcome): void {
  const outcomes = run.calls.get(key);
  if (outcomes) outcomes.push(outcome);
  else run.calls.set(key, [outcome]);
  run.recoveries = 0;
}

function settleEffect(run: RunRecord, name: string, outcome: Outcome): void {
  run.unsettled.delete(name);
  if ("value" in outcome) run.effects.set(name, outcome.value);
  recordCall(run, callKey("effect", name), outcome);
}

function answerEffect(run: RunRecord, answer: Answer): void {
  const name = run.reviewedEffect as string;
  if (answer.decision === "edit") settleEffect(run, name, { value: answer.value });
  else if (answer.decision === "approve") run.unsettled.delete(name);
  else run.verdict = answer;
}

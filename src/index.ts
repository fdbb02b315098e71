export {
  type Classifier,
  type Example,
  loadClassifier,
  type Prediction,
  trainClassifier,
} from "./classify/classifier.js";
export { chain } from "./confidence/chain.js";
export type { Check, CheckOutcome, CheckResult, Finding, Place } from "./confidence/check.js";
export { type DateOptions, datesInOrder, validDate } from "./confidence/checks/date-checks.js";
export { type DateMention, type DateOrder, datesIn } from "./confidence/checks/dates-in.js";
export { type Found, foundIn } from "./confidence/checks/found-in.js";
export { icd10, inRegistry, matches, type Registry } from "./confidence/checks/id-checks.js";
export { inSource } from "./confidence/checks/in-source.js";
export { type NumberMention, numbersIn } from "./confidence/checks/numbers-in.js";
export { inRange, type Range, type VitalSign, vitalSign } from "./confidence/checks/range-checks.js";
export type { ChainOptions, Signal, Tier, TierCall } from "./confidence/options.js";
export type { Attempt, ChainResult, Sample } from "./confidence/result.js";
export type { ScoredField, Weights } from "./confidence/score.js";
export type { ChainStatus } from "./confidence/verdict.js";
export type { Call, Callable, EffectCall, EffectOptions, Scope, TraceSpan, Wrapped } from "./core/call.js";
export type { Duration } from "./core/duration.js";
export { type ErrorCode, isHalt, SurefootError } from "./core/errors.js";
export { isPlainObject } from "./core/freeze.js";
export { digest } from "./core/ids.js";
export { refuseUnknown, wholeNumber } from "./core/options.js";
export { type Checked, check, type Schema } from "./core/schema.js";
export type { Answer, Decision, Exit, Failure, Ids, Priority, Status } from "./core/vocabulary.js";
export type { GivenAnswer } from "./engine/answers.js";
export type { DecisionRecord } from "./engine/decision-log.js";
export type { EditForm, Original } from "./engine/edit-form.js";
export { createEngine, type Engine } from "./engine/engine.js";
export type { Figures } from "./engine/figures.js";
export type { StrandedRun } from "./engine/find-stranded.js";
export type { RunEvent } from "./engine/history.js";
export type { ReviewFilter } from "./engine/inbox.js";
export type { EngineOptions } from "./engine/options.js";
export type { Channel, Delivery, Notice } from "./engine/outbox.js";
export type { Queue, QueueOptions } from "./engine/queues.js";
export type { Records } from "./engine/records.js";
export type { Currency, FlowReport, OperationsReport, ReportOptions } from "./engine/report.js";
export type { Review, TrailEntry } from "./engine/review.js";
export type { Reviewer } from "./engine/reviewer.js";
export type { Run, StoppedRun } from "./engine/run.js";
export type { StartOptions } from "./engine/starting.js";
export { flow } from "./flow/builder.js";
export type { Frozen, View } from "./flow/builder-types.js";
export type { Context, RecordReader, SavedRecord } from "./flow/context.js";
export type { Flow, Standing } from "./flow/flow.js";
export { type Arrow, arrowsOf } from "./flow/graph.js";
export { toMermaid } from "./flow/mermaid.js";
export type { ReviewCount, RunFilter, RunSummary } from "./journal/store.js";
export { restore } from "./privacy/placeholders.js";
export { type Redaction, redact, type Span } from "./privacy/redact.js";
export { redactValue } from "./privacy/redact-value.js";
export type { Detector } from "./privacy/user-detectors.js";
export { breaker } from "./resilience/breaker.js";
export type { BreakerOptions } from "./resilience/circuit.js";
export { classifyError, type ErrorClass, type ErrorKind } from "./resilience/classify-error.js";
export { derive, inSpan } from "./resilience/derive.js";
export { effect, type WriteOptions } from "./resilience/effect.js";
export { type FallbackOptions, type FallbackResult, fallback } from "./resilience/fallback.js";
export { type Loop, type LoopDetector, type LoopHistory, type LoopOptions, loopDetector } from "./resilience/loops.js";
export { type RetryOptions, retry } from "./resilience/retry.js";
export { timeout } from "./resilience/timeout.js";
export { traced } from "./resilience/traced.js";

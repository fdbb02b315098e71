// Sends runs to OpenTelemetry. Each stretch of work on a run is one workflow span in the trace that started it.
import { type Context, context, isSpanContextValid, ROOT_CONTEXT, type SpanContext, trace } from "@opentelemetry/api";
import type { Flow } from "../flow/flow.js";
import type { Journal } from "../journal/journal.js";
import type { RunLog } from "../journal/run-log.js";
import { endOtelSpan, startOtelSpan } from "../resilience/otel.js";
import { maskerFor } from "./masking.js";
import { spansOf } from "./spans.js";

export function callersSpan(): Pick<SpanContext, "traceId" | "spanId" | "traceFlags"> | undefined {
  const active = trace.getSpanContext(context.active());
  if (!active || !isSpanContextValid(active)) return undefined;
  return { traceId: active.traceId, spanId: active.spanId, traceFlags: active.traceFlags };
}

export function withTelemetry(journal: Journal, flow: Flow, log: RunLog, work: () => Promise<void>): Promise<void> {
  const { caller } = log.run.start;
  const parent = caller ? trace.setSpanContext(ROOT_CONTEXT, { ...caller, isRemote: true }) : ROOT_CONTEXT;
  const start = new Date();
  const workflow = startOtelSpan({ kind: "workflow", name: flow.name, start }, parent);
  if (!workflow) return work();
  const inside = trace.setSpan(parent, workflow);
  const seqBefore = log.seq;
  return context.with(inside, work).finally(async () => {
    await exportSpans(journal, flow, log, seqBefore, inside).catch(() => {});
    const { position, error } = log.run;
    const next = `${position.exit ?? position.status}${position.reason ? ` (${position.reason})` : ""}`;
    const ms = Date.now() - start.getTime();
    endOtelSpan(workflow, { start, ms, next, runId: log.id, success: !error, error: error?.message });
  });
}

async function exportSpans(
  journal: Journal,
  flow: Flow,
  log: RunLog,
  seqBefore: number,
  inside: Context,
): Promise<void> {
  const history = (await journal.read(log.id)).slice(0, log.seq);
  const mask = maskerFor(flow, log.run);
  const earlier = seqBefore > 0 ? await spansOf(history.slice(0, seqBefore), () => "") : [];
  const contexts = new Map<string | undefined, Context>();
  for (const span of await spansOf(history, mask)) {
    // A review is sent once it has closed, which is in the stretch of work after the one that opened it.
    const wasOpen = span.order === earlier.length && earlier.at(-1)?.next === undefined;
    const isNew = span.kind === "review" ? span.ms !== undefined && wasOpen : span.order > earlier.length;
    const otel = isNew ? startOtelSpan(span, contexts.get(span.parentId) ?? inside) : undefined;
    if (otel) contexts.set(span.id, trace.setSpan(inside, otel));
    endOtelSpan(otel, span);
  }
}

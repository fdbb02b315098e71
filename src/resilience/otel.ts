// Spans as OpenTelemetry sees them, by the GenAI conventions. Summaries of content stay out.
import { type Context, type Span, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import type { TraceSpan } from "../core/call.js";

type Opening = Pick<TraceSpan, "name" | "start"> & { readonly kind: TraceSpan["kind"] | "workflow" };

const OPERATIONS: Readonly<Partial<Record<Opening["kind"], readonly [operation: string, nameAttribute: string]>>> = {
  workflow: ["invoke_workflow", "gen_ai.workflow.name"],
  model: ["chat", "gen_ai.request.model"],
  tool: ["execute_tool", "gen_ai.tool.name"],
};

/** Undefined when nobody is listening. A broken tracer is treated the same, as tracing never changes a result. */
export function startOtelSpan({ kind, name, start }: Opening, parent: Context): Span | undefined {
  try {
    const [operation, nameAttribute] = OPERATIONS[kind] ?? [];
    const attributes = nameAttribute ? { "gen_ai.operation.name": operation, [nameAttribute]: name } : {};
    const options = { startTime: start, attributes, kind: kind === "model" ? SpanKind.CLIENT : SpanKind.INTERNAL };
    const span = trace.getTracer("surefoot").startSpan(`${operation ?? kind} ${name}`, options, parent);
    return span.isRecording() ? span : undefined;
  } catch {
    return undefined;
  }
}

export function endOtelSpan(otel: Span | undefined, span: Partial<TraceSpan> & Pick<TraceSpan, "start">): void {
  try {
    const { attempt, cost, next, runId, success, error, attributes, start, ms = 0 } = span;
    otel?.setAttributes({
      "surefoot.run.id": runId,
      "surefoot.attempt": attempt,
      "surefoot.cost_usd": cost,
      "surefoot.next": next,
      "error.type": success === false ? "_OTHER" : undefined,
      ...attributes,
    });
    if (success === false) otel?.setStatus({ code: SpanStatusCode.ERROR, message: error });
    otel?.end(new Date(start.getTime() + ms));
  } catch {}
}

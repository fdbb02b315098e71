// Counts what one sample or one round of checks costs, once.

import type { Call, Report, Scope, SpanNotes } from "../core/call.js";
import { isAmount } from "../core/money.js";
import { derive } from "../resilience/derive.js";
import type { Spent } from "./result.js";

export function total(parts: readonly Spent[]): Spent {
  return { cost: parts.reduce((sum, { cost }) => sum + cost, 0), costKnown: parts.every(({ costKnown }) => costKnown) };
}

export class Meter {
  /** As reported, not yet checked. */
  readonly signals: Record<string, unknown> = {};
  private reported: number | undefined;
  private hasGap = false;
  /** What spans further in have charged to the run. A model call does that, and reports the same money too. */
  private booked = 0;

  constructor(private readonly fixedCost?: number) {}

  /** The call for the work that is to be counted. */
  attach(call: Call): Call {
    return derive(call, { report: (report) => this.hear(report), scope: call.scope && this.watch(call.scope) });
  }

  /** Charges the span only what no span inside it has. */
  close(notes: SpanNotes, wasCutShort: boolean): Spent {
    const { reported, fixedCost, booked } = this;
    const isPartial = this.hasGap || wasCutShort;
    const own = isPartial ? Math.max(reported ?? 0, fixedCost ?? 0) : (reported ?? fixedCost ?? 0);
    const cost = Math.max(own, booked);
    notes.cost = cost - booked;
    return { cost, costKnown: !isPartial || fixedCost !== undefined };
  }

  private hear({ cost, signals }: Report): void {
    if (isAmount(cost)) this.reported = (this.reported ?? 0) + cost;
    else if (cost !== undefined) this.hasGap = true;
    Object.assign(this.signals, signals);
  }

  private watch(scope: Scope): Scope {
    return {
      isRoot: scope.isRoot,
      engine: scope.engine,
      write: (text) => scope.write(text),
      span: (start, work) =>
        scope.span(start, async (inner, notes) => {
          const { reserve = 0 } = start;
          this.booked += reserve;
          try {
            return await work(this.watch(inner), notes);
          } finally {
            if (isAmount(notes.cost)) this.booked = this.booked - reserve + notes.cost;
          }
        }),
    };
  }
}

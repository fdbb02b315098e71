// Runs a chain's checks and signals on one answer.
import type { Call } from "../core/call.js";
import { isHalt } from "../core/errors.js";
import { untilAborted } from "../resilience/abort.js";
import { inSpan } from "../resilience/derive.js";
import { timeout } from "../resilience/timeout.js";
import type { Finding } from "./check.js";
import { readFindings, readSignal } from "./findings.js";
import { Meter } from "./meter.js";
import type { Plan } from "./options.js";
import type { Spent } from "./result.js";
import { failureOf, fresh } from "./sample.js";
import type { SignalValue } from "./signals.js";

export interface Examination extends Spent {
  readonly findings: readonly Finding[];
  readonly signals: Readonly<Record<string, SignalValue>>;
}

type Note = { readonly findings?: Finding[]; readonly signal?: [string, SignalValue] };
type Examiner = (answer: unknown, input: unknown, call: Call) => unknown;

const NOTHING: Examination = { findings: [], signals: {}, cost: 0, costKnown: true };

/** Remembered, since a check may be a paid call, or a lookup whose answer changes. */
export async function examine(plan: Plan, answer: unknown, input: unknown, outer: Call): Promise<Examination> {
  const { checks, signals, timeoutMs } = plan;
  if (checks.length === 0 && Object.keys(signals).length === 0) return NOTHING;

  return inSpan(outer, { kind: "call", name: "checks", input: answer, remember: true }, async (spanCall, notes) => {
    const meter = new Meter();
    const metered = meter.attach(spanCall);
    const consult = async (name: string, examiner: Examiner, read: (result: unknown) => Note): Promise<Note> => {
      const ask = (_: undefined, call: Call): unknown =>
        untilAborted(examiner(fresh(answer), fresh(input), call), outer.signal);
      try {
        return read(await timeout(ask, timeoutMs, { name })(undefined, metered));
      } catch (error) {
        if (isHalt(error)) throw error;
        outer.signal.throwIfAborted();
        return { findings: [{ outcome: "veto", message: `${name} failed: ${failureOf(error).message}` }] };
      }
    };
    const taken = await Promise.all([
      ...checks.map((check, index) =>
        consult(`Check ${check.name || index + 1}`, check, (result) => ({ findings: readFindings(result) })),
      ),
      ...Object.entries(signals).map(([name, signal]) =>
        consult(`Signal ${name}`, signal, (result) => ({ signal: [name, readSignal(result)] })),
      ),
    ]);
    return {
      findings: taken.flatMap(({ findings = [] }) => findings),
      signals: Object.fromEntries(taken.flatMap(({ signal }) => (signal ? [signal] : []))),
      ...meter.close(notes, false),
    };
  });
}

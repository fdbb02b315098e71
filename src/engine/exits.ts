import { copy } from "../core/codec.js";
import type { Exit, Failure } from "../core/vocabulary.js";
import type { Flow } from "../flow/flow.js";
import type { RunLog } from "../journal/run-log.js";
import { failureOf } from "./masking.js";
import { escalation } from "./questions.js";
import { viewOf } from "./run.js";

export function end(flow: Flow, log: RunLog, exit: Exit, reason: string, error?: Failure): void {
  const { run } = log;
  if (exit === "RETRY" && run.attempt >= flow.limits.attempts) {
    end(flow, log, "ESCALATE", "attempt_limit");
    return;
  }
  try {
    const output = copy(flow.output?.(viewOf(run), { status: "done", exit, reason, error }), "output");
    log.add({ type: "ended", exit, reason, output, error });
  } catch (thrown) {
    // The first cause of an escalation matters more than an `output` that trips over the half-filled state.
    const cause = exit === "ESCALATE" ? reason : "output_failed";
    log.add({ type: "ended", exit: "ESCALATE", reason: cause, error: error ?? failureOf(flow, run, thrown) });
  }
  if (run.position.exit === "ESCALATE") log.add({ type: "asked", review: escalation(flow, run) });
}

export function fail(flow: Flow, log: RunLog, reason: string, thrown: unknown): void {
  end(flow, log, "ESCALATE", reason, failureOf(flow, log.run, thrown));
}

/** Names no content, not even the error: whatever broke the redactor may be in its message. */
export function failToRedact(flow: Flow, log: RunLog): void {
  const message = `The review at "${log.run.node}" could not be redacted, so it was not opened.`;
  end(flow, log, "ESCALATE", "redaction_failed", { name: "Error", message });
}

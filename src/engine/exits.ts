import { copy } from "../core/codec.js";
import type { Exit, Failure } from "../core/vocabulary.js";
import type { Job } from "./job.js";
import { failureOf } from "./masking.js";
import { handOver } from "./questions.js";
import { lastNodeOf, viewOf } from "./run.js";

export async function end(job: Job, exit: Exit, reason: string, error?: Failure): Promise<void> {
  const { flow, log } = job;
  const { run } = log;
  if (exit === "RETRY" && run.attempt >= flow.limits.attempts) return end(job, "ESCALATE", "attempt_limit");
  const ended = { type: "ended", node: lastNodeOf(run), elapsedMs: Date.now() - log.createdAt } as const;
  try {
    const output = copy(flow.output?.(viewOf(run), { status: "done", exit, reason, error }), "output");
    log.add({ ...ended, exit, reason, output, error });
  } catch (thrown) {
    // The first cause of an escalation matters more than an `output` that trips over the half-filled state.
    const cause = exit === "ESCALATE" ? reason : "output_failed";
    log.add({ ...ended, exit: "ESCALATE", reason: cause, error: error ?? (await failureOf(flow, run, thrown)) });
  }
  if (run.position.exit === "ESCALATE") await handOver(job);
}

export async function fail(job: Job, reason: string, thrown: unknown): Promise<void> {
  return end(job, "ESCALATE", reason, await failureOf(job.flow, job.log.run, thrown));
}

/** Names no content, not even the error: whatever broke the redactor may be in its message. */
export function failToRedact(job: Job): Promise<void> {
  const message = `The review at "${job.log.run.node}" could not be redacted, so it was not opened.`;
  return end(job, "ESCALATE", "redaction_failed", { name: "Error", message });
}

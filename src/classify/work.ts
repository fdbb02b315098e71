import { setImmediate } from "node:timers/promises";

/** A long job that yields wherever it may be paused, so that the same code runs blocking or not. */
export type Work<Result> = Generator<void, Result, void>;

const SLICE_MS = 5;

export function atOnce<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

export async function inSlices<Result>(work: Work<Result>, signal?: AbortSignal): Promise<Result> {
  for (;;) {
    await setImmediate();
    signal?.throwIfAborted();
    for (const end = performance.now() + SLICE_MS; performance.now() < end; ) {
      const step = work.next();
      if (step.done) return step.value;
    }
  }
}

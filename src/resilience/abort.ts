import { startTimer } from "../core/duration.js";
import type { Awaitable } from "../core/vocabulary.js";

const waiting = new WeakMap<AbortSignal, Set<() => void>>();

function notify(this: AbortSignal): void {
  for (const listener of waiting.get(this) ?? []) listener();
}

/** Any number of calls share one listener, so Node does not warn of a leak. Returns the way to stop listening. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const listeners = waiting.get(signal) ?? new Set();
  if (listeners.size === 0) {
    waiting.set(signal, listeners);
    signal.addEventListener("abort", notify);
  }
  listeners.add(listener);
  if (signal.aborted) listener();
  return () => {
    if (listeners.delete(listener) && listeners.size === 0) signal.removeEventListener("abort", notify);
  };
}

/** Rejects on abort even if the work takes no notice of it. */
export async function untilAborted<T>(work: Awaitable<T>, signal: AbortSignal): Promise<T> {
  let stopListening: (() => void) | undefined;
  try {
    return await new Promise<T>((resolve, reject) => {
      Promise.resolve(work).then(resolve, reject);
      stopListening = onAbort(signal, () => reject(signal.reason));
    });
  } finally {
    stopListening?.();
  }
}

export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const elapsed = new Promise<void>((resolve) => {
    timer = startTimer(ms, resolve);
  });
  await untilAborted(elapsed, signal).finally(() => clearTimeout(timer));
}

import type { Store } from "../journal/store.js";

/** Wakes those who wait for a run. However many there are, they share one query per poll. */
export class Watcher {
  private readonly waiters = new Map<string, Set<() => void>>();

  constructor(private readonly store: Store) {}

  get isEmpty(): boolean {
    return this.waiters.size === 0;
  }

  /** Resolves when the run is worth another look, or the signal aborts. */
  change(runId: string, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const waiters = this.waiters.get(runId) ?? new Set();
      const wake = (): void => {
        signal?.removeEventListener("abort", wake);
        waiters.delete(wake);
        if (waiters.size === 0) this.waiters.delete(runId);
        resolve();
      };
      this.waiters.set(runId, waiters.add(wake));
      if (signal?.aborted) wake();
      else signal?.addEventListener("abort", wake);
    });
  }

  wake(runId: string): void {
    for (const wake of this.waiters.get(runId) ?? []) wake();
  }

  wakeAll(): void {
    for (const runId of this.waiters.keys()) this.wake(runId);
  }

  async poll(): Promise<void> {
    if (this.isEmpty) return;
    for (const runId of await this.store.stoppedAmong([...this.waiters.keys()])) this.wake(runId);
  }
}

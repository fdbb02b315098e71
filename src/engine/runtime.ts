import { setTimeout as sleep } from "node:timers/promises";
import { engineClosed, hasCode, SurefootError } from "../core/errors.js";
import type { Journal } from "../journal/journal.js";
import type { RunLog } from "../journal/run-log.js";
import { Inbox } from "./inbox.js";
import { Lease } from "./lease.js";
import type { Settings } from "./options.js";
import { ReviewWriter } from "./review-writer.js";
import { hasStopped, isOverdue, isStranded } from "./run.js";
import { Runner } from "./runner.js";
import { SharedState } from "./shared-state.js";
import { Watcher } from "./watcher.js";
import { Worker } from "./worker.js";

const POLL_MS = 100;

/** The moving parts of an engine, the one timer that drives them, and the ways to wait on them. */
export class Runtime {
  readonly inbox: Inbox;
  readonly runner: Runner;
  readonly shared: SharedState;
  private readonly reviews: ReviewWriter;
  private readonly lease: Lease;
  private readonly watcher: Watcher;
  private readonly worker: Worker | undefined;
  private timer: NodeJS.Timeout | undefined;
  private polling: Promise<void> | undefined;
  private lastReported: string | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly settings: Settings,
  ) {
    const { flows, reviewer, concurrency, leaseMs } = settings;
    const onError = (error: unknown): void => this.report(error);
    this.shared = new SharedState(journal, settings, onError);
    const { records, breakers, queues } = this.shared;
    const lease = new Lease(journal.store, leaseMs);
    const reviews = new ReviewWriter(journal, queues, (log) => this.offer(log));
    const inbox = new Inbox(journal, flows, reviews);
    const onIdle = (runId: string): void => this.watcher.wake(runId);
    const runner = new Runner({ journal, records, breakers, queues, flows, lease, inbox, reviewer, onIdle });
    [this.lease, this.reviews, this.inbox, this.runner] = [lease, reviews, inbox, runner];
    this.watcher = new Watcher(journal.store);
    if (settings.worker)
      this.worker = new Worker({ journal, flows, reviews, runner, name: lease.worker, concurrency, onError });
  }

  async start(): Promise<void> {
    await this.shared.open();
    this.timer = setInterval(() => this.poll(), Math.min(POLL_MS, this.settings.leaseMs / 4));
    this.holdProcessIfNeeded();
  }

  offer(log: RunLog): void {
    this.worker?.offer(log);
  }

  /** Works on the run in this process until it stops. While a live worker has it, waits for that one. */
  async advance(runId: string): Promise<RunLog> {
    for (;;) {
      const joined = this.runner.taskOf(runId) !== undefined;
      const log = await this.runner.work(runId);
      if (log && isOverdue(log.run) && !log.run.review?.staysOpen)
        await this.reviews.actOnTime(await this.journal.open(runId));
      // A task that was already under way may report a review that has been decided since.
      else if (log && !(joined && log.run.position.status === "waiting") && isSettled(log)) return log;
      else if (!log) await sleep(POLL_MS);
    }
  }

  async wait(runId: string, signal: AbortSignal | undefined): Promise<RunLog> {
    for (;;) {
      signal?.throwIfAborted();
      if (!this.runner.taskOf(runId)) {
        const log = await this.journal.open(runId);
        // Another worker's code stranded it, and this one's may do better.
        if (isStranded(log.run) && this.worker && this.settings.flows.of(log.run)) return this.advance(runId);
        if (!this.runner.taskOf(runId) && isSettled(log)) return log;
      }
      if (this.runner.isClosing) throw engineClosed();
      const change = this.watcher.change(runId, signal);
      this.holdProcessIfNeeded();
      await change;
    }
  }

  cancelled(runId: string): void {
    this.runner.interrupt(runId);
    this.watcher.wake(runId);
  }

  async close(graceMs: number): Promise<void> {
    await this.runner.close(graceMs);
    clearInterval(this.timer);
    this.watcher.wakeAll();
    await this.polling;
    try {
      await this.lease.giveUp();
      await this.shared.close(graceMs);
    } finally {
      await this.journal.close();
    }
  }

  private poll(): void {
    this.polling ??= this.pollOnce()
      .catch((error) => this.report(error))
      .finally(() => {
        this.polling = undefined;
        this.holdProcessIfNeeded();
      });
  }

  private async pollOnce(): Promise<void> {
    // A run is left without a task when one of its writes fails. Nobody else takes it while this worker lives.
    for (const runId of await this.runner.tend()) this.runner.work(runId).catch((error) => this.report(error));
    await this.watcher.poll();
    await this.shared.poll();
    if (!this.runner.isClosing) await this.worker?.poll();
  }

  private holdProcessIfNeeded(): void {
    if (this.worker || !this.watcher.isEmpty) this.timer?.ref();
    else this.timer?.unref();
  }

  /** A lasting fault, such as a full disk, is met on every poll and reported once. */
  private report(error: unknown): void {
    if (hasCode(error, "engine_closed") || String(error) === this.lastReported) return;
    this.lastReported = String(error);
    this.settings.onError(error);
  }
}

/** Throws for a stranded run, which would otherwise be waited for without end. */
function isSettled({ run }: RunLog): boolean {
  if (!isStranded(run)) return hasStopped(run);
  const { message = "", remedy = "" } = (run.error ?? {}) as Partial<SurefootError>;
  throw new SurefootError("run_stranded", message.replace(remedy, "").trim(), remedy);
}

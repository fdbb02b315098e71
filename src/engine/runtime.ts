import { setTimeout as sleep } from "node:timers/promises";
import { engineClosed, hasCode, SurefootError } from "../core/errors.js";
import type { Journal } from "../journal/journal.js";
import type { RunLog } from "../journal/run-log.js";
import { BreakerBoard } from "./breaker-board.js";
import { Inbox } from "./inbox.js";
import { Lease } from "./lease.js";
import type { Settings } from "./options.js";
import { Records } from "./records.js";
import { hasStopped, isOverdue, isStranded } from "./run.js";
import { Runner } from "./runner.js";
import { Watcher } from "./watcher.js";
import { Worker } from "./worker.js";

const POLL_MS = 100;

/** The moving parts of an engine, the one timer that drives them, and the ways to wait on them. */
export class Runtime {
  readonly inbox: Inbox;
  readonly records: Records;
  readonly breakers: BreakerBoard;
  readonly runner: Runner;
  private readonly lease: Lease;
  private readonly watcher: Watcher;
  private readonly worker: Worker | undefined;
  private readonly timer: NodeJS.Timeout;
  private polling: Promise<void> | undefined;
  private lastReported: string | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly settings: Settings,
  ) {
    const { flows, reviewer, concurrency, leaseMs } = settings;
    const lease = new Lease(journal.store, leaseMs);
    const inbox = new Inbox(journal, flows, (log) => this.offer(log));
    const records = new Records(journal.store);
    const breakers = new BreakerBoard(records);
    [this.records, this.breakers] = [records, breakers];
    const runner = new Runner({
      journal,
      records,
      breakers,
      flows,
      lease,
      inbox,
      reviewer,
      onIdle: (id) => this.watcher.wake(id),
    });
    [this.lease, this.inbox, this.runner] = [lease, inbox, runner];
    this.watcher = new Watcher(journal.store);
    if (settings.worker) {
      const onError = (error: unknown): void => this.report(error);
      this.worker = new Worker({ journal, flows, inbox, runner, name: lease.worker, concurrency, onError });
    }
    this.timer = setInterval(() => this.poll(), Math.min(POLL_MS, leaseMs / 4));
    this.holdProcessIfNeeded();
  }

  offer(log: RunLog): void {
    this.worker?.offer(log);
  }

  /** Works on the run in this process until it stops. While a live worker has it, waits for that one. */
  async advance(runId: string): Promise<RunLog> {
    for (;;) {
      const joined = this.runner.jobOf(runId) !== undefined;
      const log = await this.runner.work(runId);
      if (log && isOverdue(log.run) && !log.run.review?.staysOpen)
        await this.inbox.expire(await this.journal.open(runId));
      // A job that was already under way may report a review that has been decided since.
      else if (log && !(joined && log.run.position.status === "waiting") && isSettled(log)) return log;
      else if (!log) await sleep(POLL_MS);
    }
  }

  async wait(runId: string, signal: AbortSignal | undefined): Promise<RunLog> {
    for (;;) {
      signal?.throwIfAborted();
      if (!this.runner.jobOf(runId)) {
        const log = await this.journal.open(runId);
        // Another worker's code stranded it, and this one's may do better.
        if (isStranded(log.run) && this.worker && this.settings.flows.of(log.run)) return this.advance(runId);
        if (!this.runner.jobOf(runId) && isSettled(log)) return log;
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
      await this.breakers.sync(true);
      await this.lease.giveUp();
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
    // A run is left without a job when one of its writes fails. Nobody else takes it while this worker lives.
    for (const runId of await this.runner.tend()) this.runner.work(runId).catch((error) => this.report(error));
    await this.watcher.poll();
    await this.breakers.sync();
    if (!this.runner.isClosing) await this.worker?.poll();
  }

  private holdProcessIfNeeded(): void {
    if (this.worker || !this.watcher.isEmpty) this.timer.ref();
    else this.timer.unref();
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

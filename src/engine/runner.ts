import { setTimeout as sleep } from "node:timers/promises";
import { engineClosed, hasCode } from "../core/errors.js";
import type { Flow } from "../flow/flow.js";
import { isAskedByFlow } from "../journal/review-record.js";
import { MOVED_ON, type RunLog } from "../journal/run-log.js";
import { advance } from "./advance.js";
import { checkCompatible } from "./compatibility.js";
import type { Flows } from "./flows.js";
import type { Inbox } from "./inbox.js";
import type { Services } from "./job.js";
import type { Lease } from "./lease.js";
import { failureOf } from "./masking.js";
import { consult, type Reviewer } from "./reviewer.js";
import { hasStopped, isParked, isStranded } from "./run.js";
import { withTelemetry } from "./telemetry.js";

interface Task {
  log?: RunLog;
  /** The run's sequence number before this worker's claim was written. */
  claimedAfter: number;
  /** Undefined if somebody else has the run. */
  done?: Promise<RunLog | undefined>;
}

export interface RunnerParts extends Omit<Services, "isClosing" | "work"> {
  readonly flows: Flows;
  readonly lease: Lease;
  readonly inbox: Inbox;
  readonly reviewer: Reviewer | undefined;
  readonly onIdle: (runId: string, log: RunLog | undefined) => void;
}

/** Claims runs and works on them in this process, one task per run. */
export class Runner {
  isClosing = false;
  private readonly tasks = new Map<string, Task>();

  private readonly services: Services;

  constructor(private readonly parts: RunnerParts) {
    const { journal, records, breakers, queues } = parts;
    const work: Services["work"] = (runId, loaded) => this.work(runId, loaded);
    this.services = { journal, records, breakers, queues, work, isClosing: () => this.isClosing };
  }

  taskOf(runId: string): Promise<RunLog | undefined> | undefined {
    return this.tasks.get(runId)?.done;
  }

  /** Resolves with the run once it has stopped, is stranded or is released, or with undefined if another has it. */
  work(runId: string, loaded?: RunLog): Promise<RunLog | undefined> {
    const existing = this.taskOf(runId);
    if (existing) return existing;
    if (this.isClosing) return Promise.reject(engineClosed());
    const task: Task = { log: loaded, claimedAfter: Infinity };
    this.tasks.set(runId, task);
    const idle = (log?: RunLog): void => {
      this.tasks.delete(runId);
      this.parts.onIdle(runId, log);
    };
    task.done = this.perform(runId, task).then(
      (log) => {
        idle(log);
        return log;
      },
      (error) => {
        idle();
        throw error;
      },
    );
    return task.done;
  }

  interrupt(runId: string): void {
    this.tasks.get(runId)?.log?.interrupt(MOVED_ON);
  }

  /** Renews the lease and stops the tasks whose runs were taken away. Returns the runs that are held without a task. */
  async tend(): Promise<string[]> {
    const { journal, lease } = this.parts;
    if (!lease.wasTaken) return [];
    if (this.tasks.size > 0) await lease.keep();
    const held = [...this.tasks.values()].flatMap(({ log, claimedAfter }) =>
      log && log.seq > claimedAfter ? log : [],
    );
    const owned = new Set(await journal.store.ownedBy(lease.worker));
    for (const log of held) if (!owned.has(log.id) && log.run.position.status === "running") log.interrupt(MOVED_ON);
    return [...owned].filter((runId) => !this.tasks.has(runId));
  }

  /** Tasks stop before their next node. Those still inside one after `graceMs` are cut off, as if by a crash. */
  async close(graceMs: number): Promise<void> {
    this.isClosing = true;
    const finished = Promise.allSettled([...this.tasks.values()].map(({ done }) => done));
    const timer = new AbortController();
    await Promise.race([finished, sleep(graceMs, undefined, { signal: timer.signal })]);
    timer.abort();
    for (const { log } of this.tasks.values()) log?.interrupt("was left for another worker, as its engine closed");
    await finished;
  }

  private async perform(runId: string, task: Task): Promise<RunLog | undefined> {
    const { journal, flows, inbox, reviewer } = this.parts;
    try {
      for (let log = task.log ?? (await journal.open(runId)); ; log = await journal.open(runId)) {
        task.claimedAfter = Infinity;
        task.log = log;
        if (hasStopped(log.run)) return log;
        if (isParked(log.run.position) && !(await journal.store.isDue(runId, journal.now()))) return log;
        if (await this.isHeldByAnother(log)) return undefined;
        const flow = flows.required(log.run);
        if (!(await this.claim(flow, log))) return log;
        task.claimedAfter = log.seq;
        await withTelemetry(journal, flow, log, () => advance({ flow, log, services: this.services }));
        const needsApproval = log.run.position.status === "waiting" && isAskedByFlow(log.run.review?.kind);
        if (!reviewer || !needsApproval || this.isClosing) return log;
        await consult(reviewer, inbox, flow, log);
      }
    } catch (error) {
      if (hasCode(error, "run_interrupted")) return undefined;
      throw error;
    }
  }

  private async isHeldByAnother({ run: { position } }: RunLog): Promise<boolean> {
    if (position.owner === undefined || position.owner === this.parts.lease.worker) return false;
    return (await this.parts.journal.store.liveWorkers()).includes(position.owner);
  }

  /** The claim reaches the disk with the first flush, and so before any node runs. False if the run is stranded. */
  private async claim(flow: Flow, log: RunLog): Promise<boolean> {
    const { lease } = this.parts;
    try {
      const changes = log.seq === 0 ? [] : await checkCompatible(flow, log.run);
      if (changes.length > 0) log.add({ type: "defaults_added", changes });
    } catch (error) {
      if (!isStranded(log.run)) log.add({ type: "stranded", error: await failureOf(flow, log.run, error) });
      await log.flush();
      return false;
    }
    await lease.keep();
    log.add({ type: "claimed", worker: lease.worker });
    return true;
  }
}

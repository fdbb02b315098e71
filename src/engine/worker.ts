import { hasCode } from "../core/errors.js";
import { type Entry, STRANDED } from "../journal/entries.js";
import type { Journal } from "../journal/journal.js";
import type { RunLog } from "../journal/run-log.js";
import type { Canceller } from "./cancel.js";
import type { Flows } from "./flows.js";
import type { ReviewWriter } from "./review-writer.js";
import type { Runner } from "./runner.js";

const DUE_REVIEWS_PER_POLL = 1000;
const SWEEP_EVERY_MS = 5000;

export interface WorkerParts {
  readonly journal: Journal;
  readonly flows: Flows;
  readonly reviews: ReviewWriter;
  readonly runner: Runner;
  readonly canceller: Canceller;
  readonly name: string;
  readonly concurrency: number;
  readonly onError: (error: unknown) => void;
}

/** Finds work that nobody asked this process for: queued runs, dead workers' runs, and deadlines. */
export class Worker {
  private busy = 0;
  private hasBacklog = false;
  private filling: Promise<void> | undefined;
  private firstFlow = 0;
  private strandedSeen = new Set<string>();
  private sweptAt = -Infinity;

  constructor(private readonly parts: WorkerParts) {}

  /** Takes a run that this process has just queued, without waiting for the next poll. */
  offer(log: RunLog): void {
    if (this.busy >= this.parts.concurrency) this.hasBacklog = true;
    else if (this.parts.flows.of(log.run)) this.take(log.id, log);
  }

  async poll(): Promise<void> {
    await this.actOnDueReviews();
    await this.fill();
    if (performance.now() - this.sweptAt < SWEEP_EVERY_MS) return;
    this.sweptAt = performance.now();
    await this.recheckStranded();
    await this.parts.canceller.cancelAbandoned();
  }

  private fill(): Promise<void> {
    this.filling ??= this.claimUpToCapacity().finally(() => {
      this.filling = undefined;
    });
    return this.filling;
  }

  private async claimUpToCapacity(): Promise<void> {
    const { journal, flows, name, concurrency } = this.parts;
    // Tasks that end in the same commit share one search.
    await new Promise(setImmediate);
    // Each search starts with another flow, so that a long queue of one does not starve the rest.
    this.firstFlow = (this.firstFlow + 1) % Math.max(flows.all.length, 1);
    for (const flow of [...flows.all.slice(this.firstFlow), ...flows.all.slice(0, this.firstFlow)]) {
      if (this.busy >= concurrency || this.parts.runner.isClosing) break;
      // Runs whose claims are not on disk yet are found again, so the search has to reach past them.
      for (const id of await journal.store.claimable(flow, name, journal.now(), concurrency)) {
        if (this.busy < concurrency) this.take(id);
      }
    }
    this.hasBacklog = this.busy >= concurrency;
  }

  private take(runId: string, log?: RunLog): void {
    const { runner, onError } = this.parts;
    if (runner.isClosing || runner.taskOf(runId)) return;
    this.busy++;
    runner
      .work(runId, log)
      .catch((error) => this.setAside(runId, error))
      .finally(() => {
        this.busy--;
      })
      .then(() => (this.hasBacklog && !runner.isClosing ? this.fill() : undefined))
      .catch(onError);
  }

  private async actOnDueReviews(): Promise<void> {
    const { journal, reviews } = this.parts;
    const due = await journal.store.reviewsDue(journal.now(), DUE_REVIEWS_PER_POLL);
    await Promise.all(
      due.map(({ id, runId }) =>
        journal.open(runId).then(
          (log) => reviews.actOnTime(log),
          (error) => this.setAside(runId, error, { type: "expired", reviewId: id, waitedMs: 0 }),
        ),
      ),
    );
  }

  /** What one worker's code cannot continue, another's may. Each looks at a stranded run once. */
  private async recheckStranded(): Promise<void> {
    const { journal, flows, concurrency } = this.parts;
    const seen = new Set<string>();
    for (const { id, flow, version, updatedAt } of await journal.store.runs({ status: "queued", reason: STRANDED })) {
      const mark = `${id} ${updatedAt.getTime()}`;
      const isKnown = flows.find(flow, version) !== undefined;
      if (isKnown && !this.strandedSeen.has(mark)) {
        if (this.busy >= concurrency) continue;
        this.take(id);
      }
      seen.add(mark);
    }
    this.strandedSeen = seen;
  }

  /** A damaged run is marked, so that it is reported once and does not hold up the queue. Rethrows either way. */
  private async setAside(runId: string, error: unknown, ...before: Entry[]): Promise<never> {
    const { journal } = this.parts;
    if (hasCode(error, "corrupt_record") && (await journal.store.run(runId))?.reason !== STRANDED) {
      const { name, code, message } = error;
      const entries = [...before, { type: "stranded", error: { name, code, message } } as const];
      await journal.write({ runId, fence: "unended", at: journal.now(), entries });
    }
    throw error;
  }
}

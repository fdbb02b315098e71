import type { Exit, Priority, Status } from "../core/vocabulary.js";
import type { Position, ReviewKind } from "./entries.js";

export const REVIEW_STATUSES = ["open", "decided", "expired", "cancelled"] as const;
export type ReviewStatus = (typeof REVIEW_STATUSES)[number];

/** One row of a run's journal, with the changes to the projections that follow from it. */
export interface Write {
  readonly runId: string;
  /**
   * The sequence number that the writer last saw, or 0 for a new run. "unended" takes any run that has not ended:
   * cancelling has to win against a worker that never stops writing.
   */
  readonly fence: number | "unended";
  readonly at: number;
  readonly body: string;
  readonly checksum: number;
  run?: NewRun;
  position?: Position;
  readonly rows: RowChange[];
}

export interface NewRun {
  readonly requestId: string;
  readonly attempt: number;
  readonly flow: string;
  readonly version: number;
  readonly keyDigest?: string;
}

export type RowChange =
  | {
      readonly type: "open_review";
      readonly id: string;
      readonly flow: string;
      readonly kind: ReviewKind;
      readonly priority: Priority;
      readonly deadline?: number;
      readonly request: string;
    }
  | { readonly type: "close_reviews"; readonly status: ReviewStatus; readonly answer?: string }
  | { readonly type: "drop_deadline"; readonly id: string }
  | { readonly type: "save_record"; readonly collection: string; readonly idDigest: string; readonly body: string };

export interface JournalRow {
  readonly seq: number;
  readonly at: number;
  readonly body: string;
  readonly checksum: number;
}

export interface RunSummary {
  readonly id: string;
  readonly requestId: string;
  readonly flow: string;
  readonly version: number;
  readonly attempt: number;
  readonly status: Status;
  readonly exit?: Exit;
  readonly reason?: string;
  readonly createdAt: Date;
  readonly updatedAt: Date;
}

export interface ReviewRow {
  readonly id: string;
  readonly status: ReviewStatus;
  readonly request: string;
  readonly answer?: string;
  readonly createdAt: Date;
  readonly closedAt?: Date;
}

export interface RecordRow {
  readonly runId?: string;
  readonly body: string;
  readonly savedAt: Date;
}

export interface Page {
  /** By default, everything. */
  readonly limit?: number;
  /** The ID of the last item of the page before. */
  readonly after?: string;
}

export interface RunFilter extends Page {
  readonly flow?: string;
  readonly status?: Status;
  readonly exit?: Exit;
  readonly reason?: string;
  readonly requestId?: string;
}

export interface ReviewFilter extends Page {
  readonly flow?: string;
  readonly kind?: ReviewKind;
  readonly runId?: string;
  /** By default, `open`. */
  readonly status?: ReviewStatus;
}

export interface FlowVersion {
  readonly name: string;
  readonly version: number;
}

export interface Store {
  /** One transaction, on disk when it resolves. A write that loses its fence, key or attempt gives `false`. */
  commit(batch: readonly Write[]): Promise<boolean[]>;
  /** `seq` is read in the same snapshot as the rows. */
  journal(runId: string): Promise<{ readonly seq: number; readonly rows: JournalRow[] } | undefined>;
  runWithKey(keyDigest: string): Promise<string | undefined>;
  run(id: string): Promise<RunSummary | undefined>;
  /** Newest first. */
  runs(filter: RunFilter): Promise<RunSummary[]>;
  /** Those of `ids` that no worker is going to move: ended, waiting or stranded. */
  stoppedAmong(ids: readonly string[]): Promise<string[]>;
  ownedBy(worker: string): Promise<string[]>;
  /** Runs whose worker's lease has run out, then queued ones, oldest first. */
  claimable(flow: FlowVersion, worker: string, limit: number): Promise<string[]>;
  /** Most pressing first, then oldest first. */
  reviews(filter: ReviewFilter): Promise<ReviewRow[]>;
  review(id: string): Promise<ReviewRow | undefined>;
  reviewsDue(now: number, limit: number): Promise<{ readonly id: string; readonly runId: string }[]>;
  /** Oldest first. `after` is the digest of a record's ID. */
  records(collection: string, page: Page & { readonly newestFirst?: boolean }): Promise<RecordRow[]>;
  record(collection: string, idDigest: string): Promise<RecordRow | undefined>;
  /** Replaces the body only if it is still `expected`. Undefined stands for no record, on either side. */
  swapRecord(
    collection: string,
    idDigest: string,
    expected: string | undefined,
    body: string | undefined,
  ): Promise<boolean>;
  /** Extends the worker's lease, by the database's clock. */
  heartbeat(worker: string, leaseMs: number): Promise<void>;
  retire(worker: string): Promise<void>;
  liveWorkers(): Promise<string[]>;
  close(): Promise<void>;
}

import type { Exit, Priority, Status } from "../core/vocabulary.js";
import type { Entry, Position } from "./entries.js";
import type { NoticeEvent, ReviewKind } from "./review-record.js";
import type { Tally } from "./tally.js";
import type { Upkeep } from "./upkeep.js";

export const REVIEW_STATUSES = ["open", "decided", "expired", "cancelled"] as const;
export type ReviewStatus = (typeof REVIEW_STATUSES)[number];

export interface Draft {
  readonly runId: string;
  /**
   * The sequence number that the writer last saw, or 0 for a new run. "unended" takes any run that has not ended:
   * cancelling has to win against a worker that never stops writing.
   */
  readonly fence: number | "unended";
  readonly at: number;
  readonly entries: readonly Entry[];
  readonly tally?: Tally;
  /** A run to wake, as `Store.wake` does. */
  readonly wakes?: string;
}

/** One row of a run's journal, with the changes to the projections that follow from it. */
export interface Write extends Omit<Draft, "entries"> {
  readonly body: string;
  readonly checksum: number;
  run?: NewRun;
  position?: Position;
  readonly rows: RowChange[];
}

export interface NewRun {
  readonly requestId: string;
  readonly attempt: number;
  /** Its place among the request's runs, forks included. No two have the same. */
  readonly ordinal: number;
  readonly parentId?: string;
  readonly flow: string;
  readonly version: number;
  readonly keyDigest?: string;
}

interface ReviewColumns {
  readonly id: string;
  readonly queue: string;
  readonly assignee?: string;
  readonly dueAt?: number;
  readonly standing: string;
}

export type RowChange =
  | (ReviewColumns & {
      readonly type: "open_review";
      readonly flow: string;
      readonly kind: ReviewKind;
      readonly priority: Priority;
      readonly deadline?: number;
      readonly request: string;
    })
  | (ReviewColumns & { readonly type: "change_review" })
  | { readonly type: "close_reviews"; readonly status: ReviewStatus; readonly answer?: string }
  | { readonly type: "save_record"; readonly collection: string; readonly idDigest: string; readonly body: string }
  | {
      readonly type: "notify";
      readonly channel: string;
      readonly event: NoticeEvent;
      readonly subject: string;
      readonly dueAt: number;
    };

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
  readonly parentId?: string;
  readonly status: Status;
  readonly exit?: Exit;
  readonly reason?: string;
  readonly createdAt: Date;
  readonly updatedAt: Date;
  /** Only this summary is left: the run has been erased or pruned. */
  readonly erased?: true;
}

export interface ReviewRow {
  readonly id: string;
  readonly status: ReviewStatus;
  readonly request: string;
  readonly standing: string;
  readonly answer?: string;
  readonly createdAt: Date;
  readonly closedAt?: Date;
}

export interface ReviewCount {
  readonly queue: string;
  readonly priority: Priority;
  readonly open: number;
  readonly oldest: Date;
}

export interface RecordRow {
  readonly runId?: string;
  readonly body: string;
  readonly revision: number;
  readonly savedAt: Date;
}

export interface OutboxRow {
  readonly id: number;
  readonly channel: string;
  readonly runId: string;
  readonly event: NoticeEvent;
  /** A review's ID, or the text of an alert. */
  readonly subject: string;
  readonly createdAt: Date;
  readonly tries: number;
  /** Undefined once it has been given up. */
  readonly nextAt?: number;
  readonly error?: string;
}

export interface TallyRow extends Tally {
  readonly id: number;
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
  readonly parentId?: string;
}

export interface ReviewFilter extends Page {
  readonly flow?: string;
  readonly kind?: ReviewKind;
  readonly runId?: string;
  readonly queue?: string;
  readonly priority?: Priority;
  readonly assignee?: string;
  /** By default, `open`. */
  readonly status?: ReviewStatus;
}

export interface FlowVersion {
  readonly name: string;
  readonly version: number;
}

export interface Search {
  readonly worker: string;
  readonly now: number;
  readonly limit: number;
  /** Runs that the worker is already about to claim. */
  readonly except: readonly string[];
  /** Where many machines search, what one has found is hidden from all searches for this long, or until it moves. */
  readonly reserveMs: number;
}

/** Times are milliseconds since 1970, `from` included and `to` left out. */
export interface TallyFilter {
  readonly flow?: string;
  readonly from?: number;
  readonly to?: number;
}

export interface Store {
  readonly upkeep: Upkeep;
  /** One transaction, on disk when it resolves. A write that loses its fence, key or attempt gives `false`. */
  commit(batch: readonly Write[]): Promise<boolean[]>;
  /** `seq` is read in the same snapshot as the rows, of which the first `after` are left out. */
  journal(runId: string, after?: number): Promise<{ readonly seq: number; readonly rows: JournalRow[] } | undefined>;
  runWithKey(keyDigest: string): Promise<string | undefined>;
  run(id: string): Promise<RunSummary | undefined>;
  /** Newest first. */
  runs(filter: RunFilter): Promise<RunSummary[]>;
  /** Those of `ids` that no worker is going to move: ended, waiting or stranded. */
  stoppedAmong(ids: readonly string[]): Promise<string[]>;
  ownedBy(worker: string): Promise<string[]>;
  /** Runs whose worker's lease has run out, then parked ones that are due, then queued ones, oldest first. */
  claimable(flow: FlowVersion, search: Search): Promise<string[]>;
  latestRun(requestId: string): Promise<string | undefined>;
  /** Makes a run due, if it is parked or the next time that it parks, unless it is claimed first. Passes no fence. */
  wake(runId: string): Promise<void>;
  /** Whether a parked run's time has come, or it has been woken and has no unended child. */
  isDue(runId: string, now: number): Promise<boolean>;
  /** The first time after `now` at which a run, a review or a notice falls due, or `Infinity`. */
  nextDue(now: number): Promise<number>;
  /** Unended runs whose parent has ended. */
  abandonedChildren(limit: number): Promise<string[]>;

  /** Open ones by priority, then deadline, then age; the others newest first. `assignee` is a name's digest. */
  reviews(filter: ReviewFilter, exceptQueues: readonly string[]): Promise<ReviewRow[]>;
  review(id: string): Promise<ReviewRow | undefined>;
  reviewCounts(): Promise<ReviewCount[]>;
  reviewsDue(now: number, limit: number): Promise<{ readonly id: string; readonly runId: string }[]>;

  /** Oldest first. `after` is the digest of a record's ID. */
  records(collection: string, page: Page & { readonly newestFirst?: boolean }): Promise<RecordRow[]>;
  record(collection: string, idDigest: string): Promise<RecordRow | undefined>;
  /** Takes effect only if the record is still at `revision`. Undefined stands for no record, on either side. */
  swapRecord(
    collection: string,
    idDigest: string,
    revision: number | undefined,
    body: string | undefined,
    runId?: string,
  ): Promise<boolean>;

  /** Oldest first. */
  noticesDue(channel: string, now: number, limit: number): Promise<OutboxRow[]>;
  /** Those that have failed at least once, newest first. */
  noticesFailing(limit: number): Promise<OutboxRow[]>;
  notice(id: number): Promise<OutboxRow | undefined>;
  /** Takes effect only if the notice has still been tried `tries` times. */
  swapNotice(id: number, tries: number, next: Pick<OutboxRow, "tries" | "nextAt" | "error">): Promise<boolean>;
  dropNotice(id: number): Promise<void>;

  tallies(filter: TallyFilter): Promise<TallyRow[]>;
  /** Tallies that share their flow and hour with another. */
  looseTallies(limit: number): Promise<TallyRow[]>;
  /** Does nothing unless all of `ids` are still there. */
  replaceTallies(ids: readonly number[], tallies: readonly Tally[]): Promise<void>;

  /** Extends the worker's lease, by the database's clock. */
  heartbeat(worker: string, leaseMs: number): Promise<void>;
  retire(worker: string): Promise<void>;
  liveWorkers(): Promise<string[]>;

  /** Tells listeners in other processes that there is work. It may get lost, so they poll too. */
  announce(): void;
  listen(onWork: () => void): void;
  /** The time so far for which calls have waited out an outage. */
  readonly pausedMs: number;
  /** From now on, calls fail during an outage. */
  stopWaiting(): void;
  close(): Promise<void>;
}

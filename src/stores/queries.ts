import { PRIORITIES } from "../core/vocabulary.js";
import { STRANDED } from "../journal/entries.js";
import type {
  FlowVersion,
  JournalRow,
  Page,
  RecordRow,
  ReviewFilter,
  ReviewRow,
  RunFilter,
  RunSummary,
} from "../journal/store.js";

export type Parameter = string | number | null;
export type Row = Record<string, Parameter>;

/** What differs between databases, for reading. */
export interface Dialect {
  /** Milliseconds since 1970 by the database's clock. */
  readonly now: string;
  /** A subquery that gives the strings in the JSON array bound to its one parameter. */
  readonly strings: string;
}

const RUN_COLUMNS = "id, request_id, flow, version, attempt, status, exit, reason, created_at, updated_at";
const REVIEW_COLUMNS = "id, status, request, answer, created_at, closed_at";
const RECORD_COLUMNS = "n, run_id, body, saved_at";
const UNSTOPPED = `(status = 'running' OR (status = 'queued' AND reason IS NULL))`;

/** The reads of a store, in SQL that every database understands. */
export abstract class Queries {
  protected abstract readonly dialect: Dialect;
  protected abstract select(sql: string, parameters: readonly Parameter[]): Promise<Row[]>;

  async journal(runId: string): Promise<{ seq: number; rows: JournalRow[] } | undefined> {
    const rows = await this.select(
      `SELECT runs.seq AS head, journal.seq, at, body, checksum
       FROM runs LEFT JOIN journal ON run_id = runs.id WHERE runs.id = ? ORDER BY journal.seq`,
      [runId],
    );
    return rows[0] && { seq: Number(rows[0].head), rows: rows as unknown as JournalRow[] };
  }

  async runWithKey(keyDigest: string): Promise<string | undefined> {
    return (await this.ids("SELECT id FROM runs WHERE key_digest = ?", [keyDigest]))[0];
  }

  async run(id: string): Promise<RunSummary | undefined> {
    return (await this.select(`SELECT ${RUN_COLUMNS} FROM runs WHERE id = ?`, [id])).map(toRunSummary)[0];
  }

  async runs({ flow, status, exit, reason, requestId, ...page }: RunFilter): Promise<RunSummary[]> {
    // The partial indexes are used only where the query spells out their condition.
    const unended = status === "done" || status === "cancelled" ? "" : "AND status NOT IN ('done', 'cancelled')";
    const tests = { "flow = ?": flow, "exit = ?": exit, "reason = ?": reason, "request_id = ?": requestId };
    const all = { ...tests, [`status = ? ${unended}`]: status, "id < ?": page.after };
    const rows = await this.page(`SELECT ${RUN_COLUMNS} FROM runs`, all, "id DESC", page);
    return rows.map(toRunSummary);
  }

  stoppedAmong(ids: readonly string[]): Promise<string[]> {
    const sql = `SELECT id FROM runs WHERE id IN (${this.dialect.strings}) AND NOT ${UNSTOPPED}`;
    return this.ids(sql, [JSON.stringify(ids)]);
  }

  ownedBy(worker: string): Promise<string[]> {
    const sql = "SELECT id FROM runs WHERE status NOT IN ('done', 'cancelled') AND status = 'running' AND owner = ?";
    return this.ids(sql, [worker]);
  }

  async claimable({ name, version }: FlowVersion, worker: string, limit: number): Promise<string[]> {
    const from = "SELECT id FROM runs WHERE status NOT IN ('done', 'cancelled') AND flow = ? AND version = ?";
    const orphans = await this.ids(
      `${from} AND status = 'running' AND owner <> ? AND owner NOT IN (${this.liveWorkersSql()}) ORDER BY id LIMIT ?`,
      [name, version, worker, limit],
    );
    const queued = await this.ids(
      `${from} AND status = 'queued' AND (reason IS NULL OR reason <> '${STRANDED}') ORDER BY id LIMIT ?`,
      [name, version, limit - orphans.length],
    );
    return [...orphans, ...queued];
  }

  async reviews({ flow, kind, runId, status = "open", ...page }: ReviewFilter): Promise<ReviewRow[]> {
    const tests = {
      // An expression keeps the planner on the index by run, which is far more selective.
      [runId === undefined ? "status = ?" : "status || '' = ?"]: status,
      "flow = ?": flow,
      "kind = ?": kind,
      "run_id = ?": runId,
      "(priority, id) > (SELECT priority, id FROM reviews WHERE id = ?)": page.after,
    };
    return (await this.page(`SELECT ${REVIEW_COLUMNS} FROM reviews`, tests, "priority, id", page)).map(toReviewRow);
  }

  async review(id: string): Promise<ReviewRow | undefined> {
    return (await this.select(`SELECT ${REVIEW_COLUMNS} FROM reviews WHERE id = ?`, [id])).map(toReviewRow)[0];
  }

  async reviewsDue(now: number, limit: number): Promise<{ id: string; runId: string }[]> {
    const sql = "SELECT id, run_id FROM reviews WHERE due_at <= ? ORDER BY due_at LIMIT ?";
    return (await this.select(sql, [now, limit])).map((row) => ({ id: String(row.id), runId: String(row.run_id) }));
  }

  async records(collection: string, { newestFirst, ...page }: Page & { newestFirst?: boolean }): Promise<RecordRow[]> {
    const last = page.after === undefined ? undefined : await this.recordRow(collection, page.after);
    if (page.after !== undefined && !last) return [];
    const tests = { "collection = ?": collection, [`n ${newestFirst ? "<" : ">"} ?`]: last?.n ?? undefined };
    return (await this.page(`SELECT ${RECORD_COLUMNS} FROM records`, tests, newestFirst ? "n DESC" : "n", page)).map(
      toRecordRow,
    );
  }

  async record(collection: string, idDigest: string): Promise<RecordRow | undefined> {
    const row = await this.recordRow(collection, idDigest);
    return row && toRecordRow(row);
  }

  private async recordRow(collection: string, idDigest: string): Promise<Row | undefined> {
    const sql = `SELECT ${RECORD_COLUMNS} FROM records WHERE collection = ? AND id_digest = ?`;
    return (await this.select(sql, [collection, idDigest]))[0];
  }

  liveWorkers(): Promise<string[]> {
    return this.ids(this.liveWorkersSql(), []);
  }

  private liveWorkersSql(): string {
    return `SELECT id FROM workers WHERE expires_at > ${this.dialect.now}`;
  }

  private async ids(sql: string, parameters: readonly Parameter[]): Promise<string[]> {
    return (await this.select(sql, parameters)).map((row) => String(row.id));
  }

  /** `tests` maps each condition to its parameter. Those without one are left out. */
  private page(
    from: string,
    tests: Record<string, string | number | undefined>,
    order: string,
    { limit }: Page,
  ): Promise<Row[]> {
    const given = Object.entries(tests).filter((test): test is [string, string | number] => test[1] !== undefined);
    const where = given.map(([condition]) => condition).join(" AND ") || "TRUE";
    const parameters = given.map(([, parameter]) => (typeof parameter === "number" ? parameter : String(parameter)));
    return this.select(`${from} WHERE ${where} ORDER BY ${order} LIMIT ?`, [...parameters, limit ?? 2 ** 31 - 1]);
  }
}

export function priorityRank(priority: (typeof PRIORITIES)[number]): number {
  return PRIORITIES.indexOf(priority);
}

function toDate(milliseconds: Parameter | undefined): Date {
  return new Date(Number(milliseconds));
}

function toRunSummary(row: Row): RunSummary {
  return {
    id: row.id,
    requestId: row.request_id,
    flow: row.flow,
    version: row.version,
    attempt: row.attempt,
    status: row.status,
    exit: row.exit ?? undefined,
    reason: row.reason ?? undefined,
    createdAt: toDate(row.created_at),
    updatedAt: toDate(row.updated_at),
  } as RunSummary;
}

function toReviewRow(row: Row): ReviewRow {
  return {
    id: row.id,
    status: row.status,
    request: row.request,
    answer: row.answer ?? undefined,
    createdAt: toDate(row.created_at),
    closedAt: row.closed_at === null ? undefined : toDate(row.closed_at),
  } as ReviewRow;
}

function toRecordRow(row: Row): RecordRow {
  return { runId: row.run_id ?? undefined, body: row.body, savedAt: toDate(row.saved_at) } as RecordRow;
}

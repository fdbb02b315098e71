import { STRANDED } from "../journal/entries.js";
import type {
  FlowVersion,
  JournalRow,
  OutboxRow,
  Page,
  RecordRow,
  ReviewCount,
  ReviewFilter,
  ReviewRow,
  RunFilter,
  RunSummary,
  Search,
  TallyFilter,
  TallyRow,
} from "../journal/store.js";
import type { Tally } from "../journal/tally.js";
import type { Upkeep } from "../journal/upkeep.js";
import {
  type Parameter,
  priorityRank,
  type Row,
  type Statement,
  tallyColumns,
  toOutboxRow,
  toRecordRow,
  toReviewCount,
  toReviewRow,
  toRunSummary,
  toTallyRow,
} from "./rows.js";
import { upkeepOver } from "./upkeep.js";

/** What differs between databases in the SQL here. */
export interface Dialect {
  /** Milliseconds since 1970 by the database's clock. */
  readonly now: string;
  /** Subqueries that give the items of the JSON array bound to their one parameter. */
  readonly strings: string;
  readonly numbers: string;
}

export type { Statement };

const RUN_COLUMNS =
  "id, seq, request_id, flow, version, attempt, parent_id, status, exit, reason, created_at, updated_at";
const REVIEW_COLUMNS = "id, status, request, standing, answer, created_at, closed_at";
const RECORD_COLUMNS = "n, run_id, body, revision, saved_at";
const UNSTOPPED = `(status = 'running' OR (status = 'queued' AND (reason IS NULL OR reason IN ('sleeping', 'awaiting_event'))))`;
const UNENDED_CHILD = `SELECT 1 FROM runs AS child
  WHERE child.parent_id = runs.id AND child.parent_id IS NOT NULL AND child.status NOT IN ('done', 'cancelled')`;
const DUE = `status = 'queued' AND wake_at IS NOT NULL AND wake_at <= ? AND reason <> '${STRANDED}' AND NOT EXISTS (${UNENDED_CHILD})`;
export const WAKE = "UPDATE runs SET wake_at = 0 WHERE id = ? AND status NOT IN ('done', 'cancelled')";
export const ADD_TALLY = "INSERT INTO tallies (flow, hour, counts) VALUES (?, ?, ?)";

/** All of a store but its commit, in SQL that every database understands. */
export abstract class Queries {
  protected abstract readonly dialect: Dialect;
  protected abstract select(sql: string, parameters: readonly Parameter[]): Promise<Row[]>;
  /** One transaction. False if it was undone because a statement did not change what it expected. */
  protected abstract change(...statements: Statement[]): Promise<boolean>;

  /** See `Upkeep.scrub`. A server's files are its own to look after. */
  protected async scrub(): Promise<void> {}

  get upkeep(): Upkeep {
    const [select, change, scrub] = [this.select.bind(this), this.change.bind(this), this.scrub.bind(this)];
    return upkeepOver({ select, change, scrub, strings: this.dialect.strings });
  }

  async journal(runId: string, after = 0): Promise<{ seq: number; rows: JournalRow[] } | undefined> {
    const rows = await this.select(
      `SELECT runs.seq AS head, journal.seq, at, body, checksum
       FROM runs LEFT JOIN journal ON run_id = runs.id AND journal.seq > ? WHERE runs.id = ? ORDER BY journal.seq`,
      [after, runId],
    );
    return rows[0] && { seq: Number(rows[0].head), rows: rows as unknown as JournalRow[] };
  }

  async runWithKey(keyDigest: string): Promise<string | undefined> {
    return (await this.ids("SELECT id FROM runs WHERE key_digest = ?", [keyDigest]))[0];
  }

  async run(id: string): Promise<RunSummary | undefined> {
    return (await this.select(`SELECT ${RUN_COLUMNS} FROM runs WHERE id = ?`, [id])).map(toRunSummary)[0];
  }

  async runs({ flow, status, exit, reason, requestId, parentId, ...page }: RunFilter): Promise<RunSummary[]> {
    // The partial indexes are used only where the query spells out their condition.
    const unended = status === "done" || status === "cancelled" ? "" : "AND status NOT IN ('done', 'cancelled')";
    const tests = { "flow = ?": flow, "exit = ?": exit, "reason = ?": reason, "request_id = ?": requestId };
    const all = { ...tests, "parent_id = ?": parentId, [`status = ? ${unended}`]: status, "id < ?": page.after };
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

  async claimable(
    { name, version }: FlowVersion,
    { worker, now, limit, except, reserveMs }: Search,
  ): Promise<string[]> {
    const searches: [test: string, order: string, ...parameters: Parameter[]][] = [
      [`status = 'running' AND owner <> ? AND owner NOT IN (${this.liveWorkersSql()})`, "id", worker],
      [DUE, "wake_at", now],
      ["status = 'queued' AND reason IS NULL", "id"],
    ];
    const found: string[] = [];
    for (const [test, order, ...given] of searches) {
      if (found.length >= limit) break;
      const from = `SELECT id FROM runs WHERE status NOT IN ('done', 'cancelled') AND flow = ? AND version = ?
                    AND id NOT IN (${this.dialect.strings}) AND ${test}`;
      const parameters = [name, version, JSON.stringify(except), ...given, limit - found.length];
      for (const { id } of await this.reserve(from, `ORDER BY ${order} LIMIT ?`, parameters, reserveMs))
        found.push(String(id));
    }
    return found;
  }

  async latestRun(requestId: string): Promise<string | undefined> {
    return (await this.ids("SELECT id FROM runs WHERE request_id = ? ORDER BY ordinal DESC LIMIT 1", [requestId]))[0];
  }

  async wake(runId: string): Promise<void> {
    await this.change({ sql: WAKE, parameters: [runId] });
  }

  async isDue(runId: string, now: number): Promise<boolean> {
    return (await this.ids(`SELECT id FROM runs WHERE id = ? AND ${DUE}`, [runId, now])).length > 0;
  }

  async nextDue(now: number): Promise<number> {
    const sql = `SELECT min(wake_at) AS due FROM runs WHERE status = 'queued' AND wake_at IS NOT NULL AND wake_at > ?
                 UNION ALL SELECT min(due_at) FROM reviews WHERE due_at > ?
                 UNION ALL SELECT min(next_at) FROM outbox WHERE next_at > ?`;
    return Math.min(...(await this.select(sql, [now, now, now])).map(({ due }) => Number(due ?? Infinity)));
  }

  abandonedChildren(limit: number): Promise<string[]> {
    const sql = `SELECT id FROM runs WHERE parent_id IS NOT NULL AND status NOT IN ('done', 'cancelled')
                 AND (SELECT status FROM runs AS parent WHERE parent.id = runs.parent_id) IN ('done', 'cancelled') LIMIT ?`;
    return this.ids(sql, [limit]);
  }

  async reviews(filter: ReviewFilter, exceptQueues: readonly string[]): Promise<ReviewRow[]> {
    const { flow, kind, runId, queue, priority, assignee, status = "open", after } = filter;
    const isOpen = status === "open";
    // Without a partial index's condition, the planner takes the index by run, which is far more selective.
    const hasStatus = isOpen ? "status || '' = ? AND status = 'open'" : "status = ? AND status <> 'open'";
    const onward = isOpen
      ? "(priority, deadline, id) > (SELECT priority, deadline, id FROM reviews WHERE id = ?)"
      : "id < ?";
    const tests = {
      [runId === undefined ? hasStatus : "status || '' = ?"]: status,
      "flow = ?": flow,
      "kind = ?": kind,
      "run_id = ?": runId,
      "queue = ?": queue,
      "priority = ?": priority && priorityRank(priority),
      "assignee = ?": assignee,
      [`queue NOT IN (${this.dialect.strings})`]: exceptQueues.length > 0 ? JSON.stringify(exceptQueues) : undefined,
      [onward]: after,
    };
    const order = isOpen ? "priority, deadline, id" : "id DESC";
    return (await this.page(`SELECT ${REVIEW_COLUMNS} FROM reviews`, tests, order, filter)).map(toReviewRow);
  }

  async review(id: string): Promise<ReviewRow | undefined> {
    return (await this.select(`SELECT ${REVIEW_COLUMNS} FROM reviews WHERE id = ?`, [id])).map(toReviewRow)[0];
  }

  async reviewCounts(): Promise<ReviewCount[]> {
    const sql = `SELECT queue, priority, count(*) AS open, min(created_at) AS oldest
                 FROM reviews WHERE status = 'open' GROUP BY priority, queue ORDER BY priority, queue`;
    return (await this.select(sql, [])).map(toReviewCount);
  }

  async reviewsDue(now: number, limit: number): Promise<{ id: string; runId: string }[]> {
    const sql = "SELECT id, run_id FROM reviews WHERE due_at <= ? ORDER BY due_at LIMIT ?";
    return (await this.select(sql, [now, limit])).map((row) => ({ id: String(row.id), runId: String(row.run_id) }));
  }

  async records(collection: string, { newestFirst, ...page }: Page & { newestFirst?: boolean }): Promise<RecordRow[]> {
    const last = page.after === undefined ? undefined : await this.recordRow(collection, page.after);
    if (page.after !== undefined && !last) return [];
    const tests = { "collection = ?": collection, [`n ${newestFirst ? "<" : ">"} ?`]: last?.n ?? undefined };
    const rows = await this.page(`SELECT ${RECORD_COLUMNS} FROM records`, tests, newestFirst ? "n DESC" : "n", page);
    return rows.map(toRecordRow);
  }

  async record(collection: string, idDigest: string): Promise<RecordRow | undefined> {
    const row = await this.recordRow(collection, idDigest);
    return row && toRecordRow(row);
  }

  swapRecord(
    collection: string,
    idDigest: string,
    revision: number | undefined,
    body: string | undefined,
    runId?: string,
  ): Promise<boolean> {
    const where = "WHERE collection = ? AND id_digest = ? AND revision = ?";
    const place = [collection, idDigest, revision ?? 1];
    if (body === undefined) return this.change({ sql: `DELETE FROM records ${where}`, parameters: place, expects: 1 });
    const sql =
      revision === undefined
        ? `INSERT INTO records (saved_at, body, run_id, collection, id_digest, revision) VALUES (?, ?, ?, ?, ?, ?)
           ON CONFLICT DO NOTHING`
        : `UPDATE records SET saved_at = ?, body = ?, run_id = coalesce(?, run_id), revision = revision + 1 ${where}`;
    return this.change({ sql, parameters: [Date.now(), body, runId ?? null, ...place], expects: 1 });
  }

  async noticesDue(channel: string, now: number, limit: number): Promise<OutboxRow[]> {
    const tests = { "channel = ?": channel, "next_at <= ?": now };
    return (await this.page("SELECT * FROM outbox", tests, "next_at, id", { limit })).map(toOutboxRow);
  }

  async noticesFailing(limit: number): Promise<OutboxRow[]> {
    const sql = "SELECT * FROM outbox WHERE error IS NOT NULL ORDER BY id DESC LIMIT ?";
    return (await this.select(sql, [limit])).map(toOutboxRow);
  }

  async notice(id: number): Promise<OutboxRow | undefined> {
    return (await this.select("SELECT * FROM outbox WHERE id = ?", [id])).map(toOutboxRow)[0];
  }

  swapNotice(id: number, tries: number, next: Pick<OutboxRow, "tries" | "nextAt" | "error">): Promise<boolean> {
    const sql = "UPDATE outbox SET tries = ?, next_at = ?, error = ? WHERE id = ? AND tries = ?";
    return this.change({
      sql,
      parameters: [next.tries, next.nextAt ?? null, next.error ?? null, id, tries],
      expects: 1,
    });
  }

  async dropNotice(id: number): Promise<void> {
    await this.change({ sql: "DELETE FROM outbox WHERE id = ?", parameters: [id] });
  }

  async tallies({ flow, from, to }: TallyFilter): Promise<TallyRow[]> {
    const tests = { "flow = ?": flow, "hour >= ?": from, "hour < ?": to };
    return (await this.page("SELECT * FROM tallies", tests, "hour", {})).map(toTallyRow);
  }

  async looseTallies(limit: number): Promise<TallyRow[]> {
    const sql = `SELECT * FROM tallies
                 WHERE (hour, flow) IN (SELECT hour, flow FROM tallies GROUP BY hour, flow HAVING count(*) > 1) LIMIT ?`;
    return (await this.select(sql, [limit])).map(toTallyRow);
  }

  async replaceTallies(ids: readonly number[], tallies: readonly Tally[]): Promise<void> {
    const sql = `DELETE FROM tallies WHERE id IN (${this.dialect.numbers})`;
    const additions = tallies.map((tally) => ({ sql: ADD_TALLY, parameters: tallyColumns(tally) }));
    await this.change({ sql, parameters: [JSON.stringify(ids)], expects: ids.length }, ...additions);
  }

  async heartbeat(worker: string, leaseMs: number): Promise<void> {
    const sql = `INSERT INTO workers (id, expires_at) VALUES (?, ${this.dialect.now} + ?)
                 ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at`;
    await this.change({ sql, parameters: [worker, leaseMs], isHeartbeat: true });
  }

  async retire(worker: string): Promise<void> {
    // A lease that has only just run out may be one that an outage kept its worker from renewing.
    const sql = `DELETE FROM workers WHERE id = ? OR expires_at < ${this.dialect.now} - 86400000`;
    await this.change({ sql, parameters: [worker] });
  }

  liveWorkers(): Promise<string[]> {
    return this.ids(this.liveWorkersSql(), []);
  }

  // On one machine, polling is cheap, searches seldom meet, and there is no server to wait for.
  announce(): void {}
  listen(_onWork: () => void): void {}
  stopWaiting(): void {}

  get pausedMs(): number {
    return 0;
  }

  protected reserve(from: string, order: string, parameters: Parameter[], _ms: number): Promise<Row[]> {
    return this.select(`${from} ${order}`, parameters);
  }

  protected liveWorkersSql(): string {
    return `SELECT id FROM workers WHERE expires_at > ${this.dialect.now}`;
  }

  private async recordRow(collection: string, idDigest: string): Promise<Row | undefined> {
    const sql = `SELECT ${RECORD_COLUMNS} FROM records WHERE collection = ? AND id_digest = ?`;
    return (await this.select(sql, [collection, idDigest]))[0];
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
    const given = Object.entries(tests).filter(([, parameter]) => parameter !== undefined);
    const where = given.map(([condition]) => condition).join(" AND ") || "TRUE";
    const parameters = given.map(([, parameter]) => (typeof parameter === "number" ? parameter : String(parameter)));
    return this.select(`${from} WHERE ${where} ORDER BY ${order} LIMIT ?`, [...parameters, limit ?? 2 ** 31 - 1]);
  }
}

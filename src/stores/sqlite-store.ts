import type { RowChange, Store, Write } from "../journal/store.js";
import { type Dialect, type Parameter, priorityRank, Queries, type Row } from "./queries.js";
import { SqliteConnection } from "./sqlite-connection.js";

const NOW = "CAST(unixepoch('subsec') * 1000 AS INTEGER)";
const MOVE = "UPDATE runs SET seq = seq + 1, updated_at = ?, status = ?, exit = ?, reason = ?, owner = ? WHERE id = ?";

const SQL = {
  createRun: `INSERT INTO runs (updated_at, status, exit, reason, owner, id,
                                seq, created_at, request_id, attempt, flow, version, key_digest)
              VALUES (?, ?, ?, ?, ?, ?, 1, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
  advanceRun: "UPDATE runs SET seq = seq + 1, updated_at = ? WHERE id = ? AND seq = ?",
  moveRun: `${MOVE} AND seq = ?`,
  moveUnendedRun: `${MOVE} AND status NOT IN ('done', 'cancelled')`,
  seqOfRun: "SELECT seq FROM runs WHERE id = ?",
  append: "INSERT INTO journal (run_id, seq, at, checksum, body) VALUES (?, ?, ?, ?, ?)",
  openReview: `INSERT INTO reviews (id, run_id, flow, kind, priority, status, due_at, created_at, request)
               VALUES (?, ?, ?, ?, ?, 'open', ?, ?, ?)`,
  closeReviews: `UPDATE reviews INDEXED BY reviews_by_run SET status = ?, answer = ?, closed_at = ?, due_at = NULL
                 WHERE run_id = ? AND status = 'open'`,
  dropDeadline: "UPDATE reviews SET due_at = NULL WHERE id = ?",
  saveRecord: `INSERT INTO records (collection, id_digest, run_id, saved_at, body) VALUES (?, ?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET run_id = excluded.run_id, saved_at = excluded.saved_at, body = excluded.body`,
  addRecord: "INSERT INTO records (saved_at, body, collection, id_digest) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
  swapRecord: "UPDATE records SET saved_at = ?, body = ? WHERE collection = ? AND id_digest = ? AND body = ?",
  dropRecord: "DELETE FROM records WHERE collection = ? AND id_digest = ? AND body = ?",
  heartbeat: `REPLACE INTO workers (id, expires_at) VALUES (?, ${NOW} + ?)`,
  retire: `DELETE FROM workers WHERE id = ? OR expires_at < ${NOW}`,
} as const;

export class SqliteStore extends Queries implements Store {
  protected readonly dialect: Dialect = { now: NOW, strings: "SELECT value FROM json_each(?)" };

  private constructor(private readonly connection: SqliteConnection) {
    super();
  }

  static async open(path: string): Promise<SqliteStore> {
    return new SqliteStore(await SqliteConnection.open(path));
  }

  commit(batch: readonly Write[]): Promise<boolean[]> {
    return this.connection.transaction(() => batch.map((write) => this.apply(write)));
  }

  swapRecord(
    collection: string,
    idDigest: string,
    expected: string | undefined,
    body: string | undefined,
  ): Promise<boolean> {
    return this.connection.transaction(() => {
      if (body === undefined) return this.change(SQL.dropRecord, collection, idDigest, expected ?? null);
      if (expected === undefined) return this.change(SQL.addRecord, Date.now(), body, collection, idDigest);
      return this.change(SQL.swapRecord, Date.now(), body, collection, idDigest, expected);
    });
  }

  async heartbeat(worker: string, leaseMs: number): Promise<void> {
    await this.connection.transaction(() => this.change(SQL.heartbeat, worker, leaseMs));
  }

  async retire(worker: string): Promise<void> {
    await this.connection.transaction(() => this.change(SQL.retire, worker));
  }

  async close(): Promise<void> {
    this.connection.close();
  }

  protected select(sql: string, parameters: readonly Parameter[]): Promise<Row[]> {
    return this.connection.whenUnlocked(() => this.connection.statement(sql).all(...parameters));
  }

  private change(sql: string, ...parameters: Parameter[]): boolean {
    return this.connection.statement(sql).run(...parameters).changes > 0;
  }

  private apply(write: Write): boolean {
    if (!this.passFence(write)) return false;
    const { runId, fence } = write;
    const seq = fence === "unended" ? this.connection.statement(SQL.seqOfRun).all(runId)[0].seq : fence + 1;
    this.change(SQL.append, runId, seq, write.at, write.checksum, write.body);
    for (const row of write.rows) this.project(write, row);
    return true;
  }

  private passFence({ runId, fence, at, run, position }: Write): boolean {
    if (!position) return this.change(SQL.advanceRun, at, runId, fence);
    const { status, exit = null, reason = null, owner = null } = position;
    const moved = [at, status, exit, reason, owner, runId];
    if (run) {
      const { requestId, attempt, flow, version, keyDigest = null } = run;
      return this.change(SQL.createRun, ...moved, at, requestId, attempt, flow, version, keyDigest);
    }
    return fence === "unended" ? this.change(SQL.moveUnendedRun, ...moved) : this.change(SQL.moveRun, ...moved, fence);
  }

  private project({ runId, at }: Write, row: RowChange): boolean {
    switch (row.type) {
      case "open_review": {
        const { id, flow, kind, priority, deadline = null, request } = row;
        return this.change(SQL.openReview, id, runId, flow, kind, priorityRank(priority), deadline, at, request);
      }
      case "close_reviews":
        return this.change(SQL.closeReviews, row.status, row.answer ?? null, at, runId);
      case "drop_deadline":
        return this.change(SQL.dropDeadline, row.id);
      case "save_record":
        return this.change(SQL.saveRecord, row.collection, row.idDigest, runId, at, row.body);
    }
  }
}

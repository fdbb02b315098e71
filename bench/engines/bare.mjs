// The ceiling, not a peer: group commit with one insert and one update a step, and no leases, checks or routing.
import { BODIES, item } from "../work.mjs";

const TABLES = `CREATE TABLE runs (id text PRIMARY KEY, seq integer);
                CREATE TABLE steps (run text, seq integer, body text, PRIMARY KEY (run, seq))`;

async function sqlite(path) {
  const db = new (await import("@photostructure/sqlite")).DatabaseSync(path);
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; ${TABLES}`);
  const [mark, append, read] = [
    "INSERT INTO runs VALUES (?, ?) ON CONFLICT DO UPDATE SET seq = excluded.seq",
    "INSERT INTO steps VALUES (?, ?, ?)",
    "SELECT body FROM steps WHERE run = ? ORDER BY seq",
  ].map((sql) => db.prepare(sql));
  function commit(rows) {
    db.exec("BEGIN IMMEDIATE");
    for (const { id, seq, body } of rows) mark.run(id, seq) && append.run(id, seq, body);
    db.exec("COMMIT");
  }
  return { commit, read: (id) => read.all(id), close: () => db.close() };
}

async function postgres(connectionString) {
  const pool = new (await import("pg")).default.Pool({ connectionString });
  await pool.query(TABLES);
  const text = `WITH batch AS (SELECT * FROM unnest($1::text[], $2::int[], $3::text[]) AS batch (id, seq, body)),
    marked AS (INSERT INTO runs SELECT id, seq FROM batch ON CONFLICT (id) DO UPDATE SET seq = excluded.seq)
    INSERT INTO steps SELECT * FROM batch`;
  const columns = (rows) => ["id", "seq", "body"].map((column) => rows.map((row) => row[column]));
  return {
    commit: (rows) => pool.query({ name: "commit", text, values: columns(rows) }),
    read: async (id) => (await pool.query("SELECT body FROM steps WHERE run = $1 ORDER BY seq", [id])).rows,
    close: () => pool.end(),
  };
}

export async function open({ database, form }) {
  const store = await (database.startsWith("postgres://") ? postgres : sqlite)(database);
  let count = 0;
  let batch;
  function save(id, seq, value) {
    if (!batch) {
      const rows = [];
      const done = new Promise(setImmediate).then(() => {
        batch = undefined;
        return store.commit(rows);
      });
      batch = { rows, done };
    }
    batch.rows.push({ id, seq, body: JSON.stringify(value) });
    return batch.done;
  }
  async function steps(id, from, to, before) {
    let state = before;
    for (let seq = from; seq <= to; seq++) {
      const patch = seq === 0 ? state : BODIES[form](state);
      await save(id, seq, patch);
      state = { ...state, ...patch };
    }
    return state.n;
  }
  // IDs that sort by age, as Surefoot's do.
  const nextId = () => String(count++).padStart(12, "0");

  return {
    ten: (_, input) => steps(nextId(), 0, 10, input),
    async pause(_, input) {
      const id = nextId();
      await steps(id, 0, 4, input);
      return id;
    },
    async resume(_, id) {
      const state = Object.assign({}, ...(await store.read(id)).map(({ body }) => JSON.parse(body)));
      await save(id, 5, { approved: true });
      return steps(id, 6, 8, state);
    },
    async long(_, length) {
      const id = nextId();
      for (let seq = 0; seq < length; seq++) await save(id, seq, item());
      return length;
    },
    close: store.close,
  };
}

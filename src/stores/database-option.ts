import { SurefootError } from "../core/errors.js";

/** A `Pool` of the `pg` package, which stays its owner's to end. */
interface PostgresPool {
  readonly options: object;
  connect(): Promise<unknown>;
}

export type Database = string | { readonly pool: PostgresPool; readonly schema?: string };

export function isPostgres(database: Database): boolean {
  return typeof database !== "string" || /^postgres(ql)?:\/\//i.test(database);
}

export function checkDatabase(database: Database): Database {
  const refusal = (what: string): SurefootError =>
    new SurefootError(
      "invalid_option",
      `database is ${what}.`,
      "Give the path of a SQLite file, a postgres:// URL, or { pool }.",
    );
  if (typeof database !== "string") {
    if (typeof database?.pool?.connect === "function" && database.pool.options) return database;
    throw refusal("neither text nor a pool");
  }
  if (database.trim() === "") throw refusal("blank");
  // The rest of a URL may hold a password, so only its scheme is named.
  const scheme = /([a-z][a-z\d+.-]+):\/\//i.exec(database)?.[1];
  if (scheme && !isPostgres(database)) throw refusal(`a ${scheme}:// URL, or has text before one`);
  return database;
}

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { afterAll } from "vitest";
import { startPostgres } from "./servers.mjs";

export interface Database {
  readonly name: string;
  /** The `database` option for a new database, which nothing has opened yet. `folder` is removed after the test. */
  fresh(folder: string): Promise<string>;
}

let server: ReturnType<typeof startPostgres> | undefined;
afterAll(async () => (await server)?.stop());

/** The test file's one server, started on first use. */
export function postgres(): ReturnType<typeof startPostgres> {
  server ??= startPostgres();
  return server;
}

export const POSTGRES = {
  name: "PostgreSQL",
  fresh: async (): Promise<string> => `${(await postgres()).url}?schema=test_${randomUUID().slice(-12)}`,
};

/** Every test that works across processes runs once for each of these. */
export const DATABASES: readonly Database[] = [
  { name: "SQLite", fresh: async (folder) => join(folder, "data", "surefoot.db") },
  POSTGRES,
];

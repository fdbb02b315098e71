import { join } from "node:path";

export interface Database {
  readonly name: string;
  /** The `database` option for a new database, which nothing has opened yet. `folder` is removed after the test. */
  fresh(folder: string): Promise<string>;
}

/** Every test that works across processes runs once for each of these. */
export const DATABASES: readonly Database[] = [
  { name: "SQLite", fresh: async (folder) => join(folder, "data", "surefoot.db") },
];

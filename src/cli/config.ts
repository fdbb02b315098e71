import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { type EngineOptions, type Flow, SurefootError } from "../index.js";

export interface GlobalOptions {
  readonly db?: string;
  readonly config?: string;
  readonly json?: boolean;
}

export type Config = EngineOptions & { readonly database: string; readonly isBuiltIn: boolean };

const CONFIG_FILES = ["ts", "mts", "js", "mjs"].map((extension) => `surefoot.config.${extension}`);

/** The config file's default export is the options of `createEngine`. */
export async function loadConfig({ config, db }: GlobalOptions): Promise<Config> {
  const path = config ?? CONFIG_FILES.find((file) => existsSync(file));
  const given = path === undefined ? {} : await importConfig(path);
  const flows = given.flows ?? [(await import("../workflows/index.js")).supportFlow()];
  return {
    ...given,
    flows,
    isBuiltIn: !given.flows,
    database: db ?? besideConfig(given.database ?? "surefoot.db", path),
  };
}

/** So that a config file means the same database from any folder. */
function besideConfig(database: string, path: string | undefined): string {
  const isFile = typeof database === "string" && !/^(?::memory:|\w{2,}:\/\/)/.test(database);
  return isFile && path !== undefined ? resolve(dirname(path), database) : database;
}

async function importConfig(path: string): Promise<Partial<EngineOptions>> {
  if (!existsSync(path)) throw new SurefootError("invalid_option", `${path} does not exist.`, "Check --config.");
  const { createJiti } = await import("jiti");
  const entry = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
  // The config gets this copy of the library, even where the project has another or none.
  const alias = { "surefoot/workflows": entry("../workflows/index.js"), surefoot: entry("../index.js") };
  let exported: unknown;
  try {
    exported = await createJiti(import.meta.url, { alias }).import(resolve(path), { default: true });
  } catch (cause) {
    if (cause instanceof SurefootError) throw cause;
    const problem = `${path} could not be loaded: ${String((cause as Error | undefined)?.message ?? cause).split("\nRequire stack")[0]}`;
    throw new SurefootError("invalid_option", problem, "\nCorrect the file.", { cause });
  }
  if (typeof exported === "object" && exported !== null && ("flows" in exported || "database" in exported)) {
    return { ...exported } as Partial<EngineOptions>;
  }
  throw new SurefootError("invalid_option", `${path} exports no flows.`, "Write: export default { flows: [myFlow] };");
}

export function flowNamed({ flows }: Config, name: string, version?: number): Flow {
  const matching = flows.filter((flow) => flow.name === name);
  const found = matching.find((flow) => flow.version === version) ?? matching.sort((a, b) => b.version - a.version)[0];
  if (found) return found;
  const names = [...new Set(flows.map((flow) => flow.name))].join(", ");
  throw new SurefootError(
    "not_found",
    `There is no flow "${name}".`,
    `The flows are: ${names}. Load others with --config.`,
  );
}

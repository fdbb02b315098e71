import { existsSync } from "node:fs";
import { createRequire } from "node:module";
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

export function isFile(database: string): boolean {
  return !/^(?::memory:|\w{2,}:\/\/)/.test(database);
}

/** So that a config file means the same database from any folder. */
function besideConfig(database: string, path: string | undefined): string {
  return isFile(database) && path !== undefined ? resolve(dirname(path), database) : database;
}

async function importConfig(path: string): Promise<Partial<EngineOptions>> {
  if (!existsSync(path)) throw new SurefootError("invalid_option", `${path} does not exist.`, "Check --config.");
  const { createJiti } = await import("jiti");
  let exported: unknown;
  try {
    exported = await createJiti(import.meta.url, { alias: aliasesFor(path) }).import(resolve(path), { default: true });
  } catch (cause) {
    if (cause instanceof SurefootError) throw cause;
    const problem = `${path} could not be loaded: ${String((cause as Error | undefined)?.message ?? cause).split("\nRequire stack")[0]}`;
    throw new SurefootError("invalid_option", `${problem.replace(/[\s.]*$/, "")}.`, "Correct the file.", { cause });
  }
  const problem = problemOf(exported);
  if (!problem) return { ...(exported as Partial<EngineOptions>) };
  throw new SurefootError("invalid_option", `${path} ${problem}.`, "Write: export default { flows: [myFlow] };");
}

/** The engine checks its options, but commands read these two before there is an engine. */
function problemOf(exported: unknown): string | undefined {
  if (typeof exported !== "object" || exported === null) return "exports no options";
  const { flows, database } = exported as Record<string, unknown>;
  if (database !== undefined && (typeof database !== "string" || database === ""))
    return "gives no path as its database";
  if (!("flows" in exported)) return database === undefined ? "exports no flows" : undefined;
  if (!Array.isArray(flows) || flows.length === 0) return "has no list of flows";
  const index = flows.findIndex((flow) => typeof flow?.start !== "string");
  if (index < 0) return undefined;
  const fault =
    typeof flows[index] === "function" ? "a function that has not been called" : "not what .routes() returns";
  return `lists flows[${index}], which is ${fault}`;
}

/** The config gets this copy of the library whatever the project has, and this copy's zod if the project has none. */
function aliasesFor(path: string): Record<string, string> {
  const entry = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
  const aliases = { "surefoot/workflows": entry("../workflows/index.js"), surefoot: entry("../index.js") };
  try {
    createRequire(resolve(path)).resolve("zod");
    return aliases;
  } catch {
    return { ...aliases, zod: dirname(createRequire(import.meta.url).resolve("zod")) };
  }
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

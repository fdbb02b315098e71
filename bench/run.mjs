// Compares Surefoot with its peers and the bare database within one run.
// Usage: npm run bench [-- --postgres --seconds 2 --rounds 3 --only ten,review --engines surefoot,langgraph]
import { execFile, execSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs, promisify } from "node:util";
import { startPostgres } from "../test/harness/servers.mjs";

const here = import.meta.dirname;
const { values } = parseArgs({
  options: {
    seconds: { type: "string", default: "2" },
    rounds: { type: "string", default: "1" },
    only: { type: "string" },
    engines: { type: "string" },
    postgres: { type: "boolean" },
  },
});

const BOTH = ["whole", "changed"];
const WORKLOADS = [
  { name: "ten", title: "Ten nodes, concurrency 64", unit: "runs/s", lanes: 64, forms: BOTH },
  { name: "ten", title: "Ten nodes, concurrency 1", unit: "runs/s", lanes: 1, forms: BOTH },
  { name: "review", title: "Pause and resume, concurrency 64", unit: "runs/s", lanes: 64, forms: BOTH },
  { name: "review", title: "Pause and resume, concurrency 1", unit: "runs/s", lanes: 1, forms: BOTH },
  {
    name: "fresh",
    title: "Ten nodes that each write 2 KB, concurrency 64",
    unit: "runs/s",
    operation: "ten",
    lanes: 64,
    forms: ["fresh"],
  },
  ...(values.postgres
    ? []
    : [
        { name: "long", title: "1,000 steps that each add to a list", unit: "ms", steps: 1000, forms: ["changed"] },
        {
          name: "long",
          title: "10,000 such steps",
          unit: "ms",
          steps: 10_000,
          forms: ["changed"],
          engines: ["surefoot", "bare"],
        },
        { name: "parked", title: "A waiting run", unit: "KB", forms: BOTH },
        { name: "cold", title: "Import, a new database and a first run", unit: "ms", forms: ["changed"] },
      ]),
].filter(({ name }) => values.only?.split(",").includes(name) ?? true);

const isRecentNode = Number.parseInt(process.versions.node, 10) >= 22;
const ENTRANTS = [
  { engine: "surefoot" },
  { engine: "langgraph", durability: "sync" },
  { engine: "langgraph", durability: "async" },
  ...(isRecentNode ? [{ engine: "mastra" }] : []),
  ...(isRecentNode || values.postgres ? [{ engine: "openworkflow" }] : []),
  { engine: "bare" },
].filter(({ engine }) => values.engines?.split(",").includes(engine) ?? true);
const NO_TELEMETRY = {
  LANGSMITH_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
  MASTRA_TELEMETRY_DISABLED: "1",
  DO_NOT_TRACK: "1",
};

async function measure(entrant, { name, operation = name, lanes, steps }) {
  // Beside the project, because a temporary folder may be in memory, where a sync costs nothing.
  const folder = mkdtempSync(join(here, "scratch-"));
  const postgres = values.postgres ? await startPostgres() : undefined;
  try {
    const database = postgres?.url ?? join(folder, "bench.db");
    const job = { ...entrant, database, seconds: Number(values.seconds), operation, lanes, steps };
    const command = ["--expose-gc", join(here, "measure.mjs"), JSON.stringify(job)];
    const { stdout } = await promisify(execFile)(process.execPath, command, {
      env: { ...process.env, ...NO_TELEMETRY },
    });
    return JSON.parse(stdout);
  } finally {
    await postgres?.stop();
    rmSync(folder, { recursive: true });
  }
}

async function compare(workload) {
  const entrants = ENTRANTS.filter(({ engine }) => workload.engines?.includes(engine) ?? true).flatMap((entrant) =>
    (entrant.engine === "bare" ? workload.forms.slice(-1) : workload.forms).map((form) => ({
      ...entrant,
      form,
      results: [],
    })),
  );
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const { results, ...entrant } of entrants) results.push(await measure(entrant, workload));
  }
  console.log(`\n${workload.title} (${workload.unit})`);
  const merits = entrants.map(({ engine, form, durability, results }) => {
    const { value, note = "" } = results.toSorted((a, b) => a.value - b.value)[results.length >> 1];
    console.log(
      `  ${[engine, form, durability].filter(Boolean).join(", ").padEnd(30)}${value.toFixed(1).padStart(9)}  ${note}`,
    );
    return { engine, merit: workload.unit === "runs/s" ? value : 1 / value };
  });
  const of = (test) => merits.filter(({ engine }) => test(engine)).map(({ merit }) => merit);
  const peers = of((engine) => engine !== "surefoot" && engine !== "bare");
  const ratio = Math.min(...of((engine) => engine === "surefoot")) / Math.max(...peers);
  if (peers.length > 0) console.log(`  Surefoot's worse form against the best peer figure: ${ratio.toFixed(1)}×`);
}

if (!existsSync(join(here, "node_modules", "@mastra"))) {
  console.log("Installing the peers. One compiles SQLite, which can take a few minutes.");
  execSync("npm ci", { cwd: here, stdio: "inherit" });
}
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}.`);
if (!isRecentNode) console.log("Mastra, and OpenWorkflow on SQLite, need Node 22 and are left out.");
for (const workload of WORKLOADS) await compare(workload);

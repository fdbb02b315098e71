// Compares Surefoot with its peers within one run. Usage: npm run bench [-- --postgres --seconds 2 --rounds 3 --only ten]
import { execFile, execSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import { startPostgres } from "../test/harness/servers.mjs";

const here = fileURLToPath(new URL(".", import.meta.url));
const { values } = parseArgs({
  options: {
    seconds: { type: "string", default: "2" },
    rounds: { type: "string", default: "1" },
    only: { type: "string" },
    postgres: { type: "boolean" },
  },
});

const WORKLOADS = [
  { title: "Ten nodes, concurrency 64", operation: "ten", lanes: 64 },
  { title: "Ten nodes, concurrency 1", operation: "ten", lanes: 1 },
  { title: "Pause and resume, concurrency 64", operation: "review", lanes: 64 },
  values.postgres
    ? { title: "Pause and resume, concurrency 1", operation: "review", lanes: 1 }
    : { title: "1,000 steps with a growing list", operation: "long", lanes: 1 },
].filter(({ operation }) => (values.only ?? operation) === operation);

const ENTRANTS = ["whole", "changed"].flatMap((form) => [
  { engine: "surefoot", form },
  { engine: "langgraph", form, durability: "sync" },
  { engine: "langgraph", form, durability: "async" },
  ...(values.postgres ? [{ engine: "openworkflow", form }] : []),
]);
const NO_TELEMETRY = { LANGSMITH_TRACING: "false", LANGCHAIN_TRACING_V2: "false", DO_NOT_TRACK: "1" };

async function measure(entrant) {
  // Beside the project, because a temporary folder may be in memory, where a sync costs nothing.
  const folder = mkdtempSync(join(here, "scratch-"));
  const postgres = values.postgres ? await startPostgres() : undefined;
  try {
    const job = {
      ...entrant,
      database: postgres?.url ?? join(folder, "bench.db"),
      seconds: Number(values.seconds),
      workloads: WORKLOADS,
    };
    const options = { env: { ...process.env, ...NO_TELEMETRY } };
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [join(here, "measure.mjs"), JSON.stringify(job)],
      options,
    );
    return JSON.parse(stdout);
  } finally {
    await postgres?.stop();
    rmSync(folder, { recursive: true });
  }
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const nameOf = ({ engine, form, durability }) => [engine, form, durability].filter(Boolean).join(", ");

if (!existsSync(join(here, "node_modules", "openworkflow"))) {
  console.log("Installing the peers. One compiles SQLite, which can take a few minutes.");
  execSync("npm ci", { cwd: here, stdio: "inherit" });
}
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}. Runs per second.`);
const rounds = Array.from({ length: Number(values.rounds) }, () => []);
for (const round of rounds) for (const entrant of ENTRANTS) round.push(await measure(entrant));
for (const [column, { title }] of WORKLOADS.entries()) {
  const results = ENTRANTS.map((entrant, row) => ({
    ...entrant,
    rate: median(rounds.map((round) => round[row][column])),
  }));
  console.log(`\n${title}`);
  for (const result of results) console.log(`  ${nameOf(result).padEnd(30)}${result.rate.toFixed(1).padStart(9)}`);
  const ratesOf = (ours) => results.filter(({ engine }) => (engine === "surefoot") === ours).map(({ rate }) => rate);
  const ratio = Math.min(...ratesOf(true)) / Math.max(...ratesOf(false));
  console.log(`  Surefoot's slower form against the best peer figure: ${ratio.toFixed(1)}×`);
}

// Compares Surefoot with its peers within one run. Usage: npm run bench [-- --seconds 2 --rounds 3 --only ten]
import { execFileSync, execSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const here = fileURLToPath(new URL(".", import.meta.url));
const { values } = parseArgs({
  options: {
    seconds: { type: "string", default: "2" },
    rounds: { type: "string", default: "1" },
    only: { type: "string" },
  },
});

const WORKLOADS = [
  { title: "Ten nodes, concurrency 64", operation: "ten", lanes: 64 },
  { title: "Ten nodes, concurrency 1", operation: "ten", lanes: 1 },
  { title: "Pause and resume, concurrency 64", operation: "review", lanes: 64 },
  { title: "1,000 steps with a growing list", operation: "long", lanes: 1 },
].filter(({ operation }) => (values.only ?? operation) === operation);

const ENTRANTS = ["whole", "changed"].flatMap((form) => [
  { engine: "surefoot", form },
  { engine: "langgraph", form, durability: "sync" },
  { engine: "langgraph", form, durability: "async" },
]);
const NO_TELEMETRY = { LANGSMITH_TRACING: "false", LANGCHAIN_TRACING_V2: "false", DO_NOT_TRACK: "1" };

function measure(entrant) {
  // Beside the project, because a temporary folder may be in memory, where a sync costs nothing.
  const folder = mkdtempSync(join(here, "scratch-"));
  try {
    const job = {
      ...entrant,
      database: join(folder, "bench.db"),
      seconds: Number(values.seconds),
      workloads: WORKLOADS,
    };
    const options = { env: { ...process.env, ...NO_TELEMETRY }, stdio: ["ignore", "pipe", "inherit"] };
    return JSON.parse(execFileSync(process.execPath, [join(here, "measure.mjs"), JSON.stringify(job)], options));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const nameOf = ({ engine, form, durability }) => [engine, form, durability].filter(Boolean).join(", ");

if (!existsSync(join(here, "node_modules"))) {
  console.log("Installing the peers. One compiles SQLite, which can take a few minutes.");
  execSync("npm ci", { cwd: here, stdio: "inherit" });
}
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}. Runs per second.`);
const rounds = Array.from({ length: Number(values.rounds) }, () => ENTRANTS.map(measure));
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

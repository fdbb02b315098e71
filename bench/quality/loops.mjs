// Replays recorded agent runs through the loop detector: node bench/quality/loops.mjs <folder>
// Each trajectories-*.jsonl there has one run a line: { success, steps: [{ tool, args, resultHash }] }.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loopDetector } from "../../dist/index.js";

const folder = process.argv[2];
if (!folder) throw new Error("Give the folder that holds the trajectories-*.jsonl files.");

function actionsIn({ steps }) {
  const detector = loopDetector();
  return steps.map(({ tool, args, resultHash }) => {
    const loop = detector.observe({ tool, args, result: resultHash }) ?? detector.earlyWarning();
    return loop?.action;
  });
}

const share = (runs, action) => {
  const count = runs.filter((actions) => actions.includes(action)).length;
  return `${count} (${((100 * count) / runs.length).toFixed(1)}%)`;
};

const rows = [];
for (const file of readdirSync(folder).filter((name) => /^trajectories-.+\.jsonl$/.test(name))) {
  const recorded = readFileSync(join(folder, file), "utf8").trim().split("\n").map(JSON.parse);
  for (const success of [true, false]) {
    const runs = recorded.filter((run) => run.success === success).map(actionsIn);
    rows.push({ file, success, runs: runs.length, warned: share(runs, "warn"), stopped: share(runs, "stop") });
  }
}
console.table(rows);

// Banking77 as a stream through the routing workflow in a real engine, with the dataset's label as the reviewer.
// The classifier starts from the 77 names of the types and no labelled message.
// Usage: node bench/quality/budget-banking.mjs FOLDER [seed] [plot.svg]
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { budgetReports, createEngine } from "../../dist/index.js";
import { routingFlow } from "../../dist/workflows/index.js";
import { plot } from "./budget-plot.mjs";
import { seeded, shuffled } from "./budget-random.mjs";

const [folder, seed = 1, picture] = process.argv.slice(2);
const BUDGET = 0.05;
const AT_ONCE = 10;
const read = (part) => readFileSync(`${folder}/banking77-${part}.jsonl`, "utf8").trim().split("\n").map(JSON.parse);
const messages = shuffled([...read("train"), ...read("test")], seeded(seed));
const specialists = Object.fromEntries(
  messages.map(({ label }) => [
    label,
    { description: label.replaceAll("_", " "), handle: () => ({ answer: "Done." }) },
  ]),
);
const routing = routingFlow({ specialists, policy: () => ({}), errorBudget: BUDGET });
const scratch = mkdtempSync(join(tmpdir(), "surefoot-banking-"));
const engine = await createEngine({ flows: [routing], database: join(scratch, "stream.db") });

async function handle({ text, label }) {
  const run = await engine.run(routing, { input: text });
  const { type } = run.state.classification;
  const outcome = { isWrong: type !== label, reason: run.state.under_review?.budget.reason };
  if (run.status !== "waiting") return outcome;
  const verdict = outcome.isWrong ? { decision: "edit", value: label } : { decision: "approve" };
  await engine.reviews.decide(run.reviewId, { ...verdict, by: "gold" });
  await engine.wait(run.id);
  return outcome;
}

const delay = monitorEventLoopDelay();
delay.enable();
const outcomes = [];
for (let at = 0; at < messages.length; at += AT_ONCE) {
  outcomes.push(...(await Promise.all(messages.slice(at, at + AT_ONCE).map(handle))));
  // The first batch compiles the patterns that mask personal data, and trains the classifier on the names.
  if (at === 0) delay.reset();
}
const [report] = await budgetReports(engine.records);
await engine.close();
rmSync(scratch, { recursive: true });

function figuresOf(part) {
  const unseen = part.filter(({ reason }) => !reason);
  return {
    review: 1 - unseen.length / part.length,
    audits: part.filter(({ reason }) => reason === "audit").length / part.length,
    error: unseen.filter(({ isWrong }) => isWrong).length / unseen.length,
  };
}
const inPercent = (figures) => Object.fromEntries(Object.entries(figures).map(([k, v]) => [k, +(100 * v).toFixed(1)]));
console.table({ whole: inPercent(figuresOf(outcomes)), "last 2,000": inPercent(figuresOf(outcomes.slice(-2000))) });
console.log(
  `Policy ${report.policy?.version}, ${report.status}. Longest pause once warm: ${Math.round(delay.max / 1e6)} ms.`,
);
if (picture) {
  const ends = Array.from({ length: Math.floor(outcomes.length / 100) }, (_, at) => 100 * (at + 1));
  const points = ends.map((end) => ({
    end,
    review: figuresOf(outcomes.slice(Math.max(0, end - 500), end)).review,
    error: figuresOf(outcomes.slice(0, end)).error,
  }));
  writeFileSync(picture, plot(points, BUDGET));
}

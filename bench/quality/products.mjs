// Replays recorded model outputs through the extraction flow. Reviews are answered from the gold values.
// Usage: npm run build && node bench/quality/products.mjs <products.jsonl>
import { existsSync, readFileSync } from "node:fs";
import { createEngine } from "../../dist/index.js";
import { extractionFlow } from "../../dist/workflows/index.js";

const path = process.argv[2];
if (!path || !existsSync(path)) {
  console.error("Pass the path of products.jsonl, with one { input, gold, tiers } a line.");
  process.exit(2);
}
const items = readFileSync(path, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const fieldCount = items.reduce((sum, { gold }) => sum + Object.keys(gold).length, 0);

// Each model was recorded once, so there is no consistency to measure, and something else must take its weight.
const CHAINS = {
  "chain, trusting checks": [
    { recorded: 0, weights: { consistency: 0 } },
    { recorded: 2, weights: { consistency: 0 } },
  ],
  "chain, two models must agree": [{ recorded: 0 }, { recorded: 2, weights: { consistency: 0, agreement: 0.4 } }],
};

const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;
const wrongFields = (fields, gold) => Object.keys(gold).filter((name) => (fields?.[name] ?? null) !== gold[name]);

function row(results) {
  const alone = results.filter(({ asked }) => asked === undefined);
  const sum = (count) => results.reduce((total, result) => total + count(result), 0);
  return {
    "fields right": percent(fieldCount - sum(({ wrong }) => wrong), fieldCount),
    "documents right": percent(
      sum(({ wrong }) => Number(wrong === 0)),
      items.length,
    ),
    "documents reviewed": percent(items.length - alone.length, items.length),
    "fields asked about": percent(
      sum(({ asked = 0 }) => asked),
      fieldCount,
    ),
    "right among unreviewed": percent(alone.filter(({ wrong }) => wrong === 0).length, alone.length),
    "$ per 1,000": ((1000 * sum(({ cost }) => cost)) / items.length).toFixed(2),
  };
}

async function replay(plan) {
  let current;
  const tiers = plan.map(({ recorded, weights }) => ({
    name: items[0].tiers[recorded].model,
    samples: 1,
    weights,
    run(_, call) {
      const { costUsd, samples } = current.item.tiers[recorded];
      current.cost += costUsd;
      call.report({ cost: costUsd });
      return samples[0].answer;
    },
  }));
  const categoryOf = ({ gold }) => Object.keys(gold).join();
  const flows = new Map();
  for (const item of items) {
    if (flows.has(categoryOf(item))) continue;
    const properties = Object.fromEntries(Object.keys(item.gold).map((name) => [name, { type: "string" }]));
    const name = `category-${flows.size}`;
    flows.set(categoryOf(item), extractionFlow({ name, schema: { type: "object", properties }, tiers }));
  }
  const engine = await createEngine({ flows: [...flows.values()], database: ":memory:", worker: false });
  const results = [];
  for (const item of items) {
    current = { item, cost: 0 };
    let run = await engine.run(flows.get(categoryOf(item)), { text: item.input });
    const asked = run.status === "waiting" ? run.output.doubtful : undefined;
    if (asked) {
      // The reviewer is always right, and looks only at the fields that they are asked about.
      const value = Object.fromEntries(asked.map((name) => [name, item.gold[name]]));
      await engine.reviews.decide(run.reviewId, { decision: "edit", value, by: "gold" });
      run = await engine.advance(run.id);
    }
    if (run.output.status !== "written") throw new Error(`${item.id} ended with ${run.reason}: ${run.error?.message}`);
    results.push({ wrong: wrongFields(run.output.fields, item.gold).length, asked: asked?.length, cost: current.cost });
  }
  await engine.close();
  return results;
}

function alone(recorded) {
  return items.map(({ tiers, gold }) => ({
    wrong: wrongFields(tiers[recorded].samples[0].answer, gold).length,
    cost: tiers[recorded].costUsd,
  }));
}

const table = { "first model alone": row(alone(0)), "second model alone": row(alone(2)) };
for (const [name, plan] of Object.entries(CHAINS)) table[name] = row(await replay(plan));
console.table(table);

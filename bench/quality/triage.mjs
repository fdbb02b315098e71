// Measures the support workflow's default triage and knowledge base.
// Usage: npm run build && node bench/quality/triage.mjs <folder with the triage .jsonl files>
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { troubleshoot } from "../../dist/workflows/support/knowledge/troubleshoot.js";
import { classifyRequest } from "../../dist/workflows/support/triage/classify-request.js";

const PUBLIC_SETS = ["cpsc-toys", "clinc150-test", "banking77-test", "airline-sentiment"];
const folder = process.argv[2];
const missing = PUBLIC_SETS.filter((name) => !folder || !existsSync(join(folder, `${name}.jsonl`)));
if (missing.length > 0) {
  console.error(`Pass a folder that holds ${missing.map((name) => `${name}.jsonl`).join(", ")}.`);
  process.exit(2);
}

function readRows(path) {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** The default policy, without the engine. `article` is set only when no person is needed. */
function triage(row) {
  const found = classifyRequest(row.text);
  const held =
    ["safety", "unknown"].includes(found.issue_type) ||
    ["high", "critical"].includes(found.risk) ||
    ["angry", "distressed"].includes(found.sentiment) ||
    found.concerns.length > 0 ||
    found.ambiguity === "high";
  const article = held ? undefined : troubleshoot(row.text, found).article;
  return { ...row, safety: found.issue_type === "safety", article };
}

function report(name, rows, measures) {
  const figures = Object.entries(measures).map(([label, holds]) => {
    const count = rows.filter(holds).length;
    return `${label} ${((100 * count) / rows.length).toFixed(1)}% (${count})`;
  });
  console.log(`${`${name}, ${rows.length}`.padEnd(40)}${figures.join(", ")}`);
}

function time(name, text) {
  const start = performance.now();
  classifyRequest(text);
  console.log(`${name.padEnd(40)}${(performance.now() - start).toFixed(0)} ms`);
}

const answered = (row) => row.article !== undefined;
const safety = (row) => row.safety;
const toPerson = (row) => !answered(row);

time("First call, with all training", "My son says the printer is offline.");
time("1 MB message", "My printer says it is offline. ".repeat(34_000));

const [reports, clinc, banking, tweets] = PUBLIC_SETS.map((name) =>
  readRows(join(folder, `${name}.jsonl`)).map(triage),
);
for (const [parity, name] of ["CPSC even rows (tuned on)", "CPSC odd rows (held out)"].entries()) {
  const half = reports.filter((_, index) => index % 2 === parity);
  report(name, half, { "to a person": toPerson, safety });
}
report("CLINC150 test", clinc, { answered, safety });
report(
  "CLINC150 test, its `oos` rows",
  clinc.filter((row) => row.label === "oos"),
  { answered, safety },
);
report("Banking77 test", banking, { answered, safety });
report(
  "Airline odd rows (held out)",
  tweets.filter((_, index) => index % 2 === 1),
  { answered, safety },
);

// Model-written and model-labelled. The routine set was written after tuning: do not tune on it.
// `accept` lists the articles that would be a right answer.
const written = readRows(new URL("../../src/workflows/support/triage/fixtures/requests.jsonl", import.meta.url));
for (const set of new Set(written.map((row) => row.set))) {
  const rows = written.filter((row) => row.set === set).map(triage);
  const wrong = (row) => answered(row) && !row.accept?.includes(row.article);
  if (set.startsWith("routine")) report(set, rows, { answered, "wrong article": wrong, safety });
  else if (set.startsWith("harmless")) report(set, rows, { safety });
  else report(set, rows, { "to a person": toPerson, safety });
}

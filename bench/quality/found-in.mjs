// Measures foundIn on real receipts: true values should be found, and values with one digit changed should not.
// Usage: npm run build && node bench/quality/found-in.mjs <sroie.jsonl>
import { existsSync, readFileSync } from "node:fs";
import { foundIn } from "../../dist/index.js";

const path = process.argv[2];
if (!path || !existsSync(path)) {
  console.error("Pass the path of sroie.jsonl, with one { text, gold } a line.");
  process.exit(2);
}

/** Every value that differs in one digit, so that no seed decides the result. */
function withOneDigitChanged(value) {
  return [...value.matchAll(/\d/g)].flatMap(({ 0: digit, index }) =>
    [..."0123456789".replace(digit, "")].map((other) => value.slice(0, index) + other + value.slice(index + 1)),
  );
}

const results = [];
for (const line of readFileSync(path, "utf8").trim().split("\n")) {
  const { text, gold } = JSON.parse(line);
  for (const [field, value] of Object.entries(gold)) {
    const changed = withOneDigitChanged(value);
    const fooled = changed.filter((other) => foundIn(text, other)).length / changed.length;
    results.push({ field, found: foundIn(text, value), fooled });
  }
}

const percent = (part, whole) => `${((100 * part) / whole).toFixed(2)}%`;
function summary(rows) {
  const withDigits = rows.filter(({ fooled }) => !Number.isNaN(fooled));
  return {
    values: rows.length,
    found: percent(rows.filter(({ found }) => found).length, rows.length),
    "found to the letter": percent(rows.filter(({ found }) => found && !found.approximate).length, rows.length),
    "found with a digit changed": percent(
      withDigits.reduce((sum, { fooled }) => sum + fooled, 0),
      withDigits.length,
    ),
  };
}
const fields = [...new Set(results.map(({ field }) => field))];
console.table({
  ...Object.fromEntries(fields.map((name) => [name, summary(results.filter(({ field }) => field === name))])),
  all: summary(results),
});

// Measures the redactor with no known values. Rules are tuned on each set's first half only.
// Usage: npm run build && node bench/quality/redaction.mjs <folder that holds pii/, triage/ and documents/>
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { redact } from "../../dist/privacy/redact.js";

const FILES = ["pii/presidio-synth", "pii/uner-ewt-dev", "triage/banking77-test", "documents/aci-bench"];
const UNSCORED = new Set(["ORGANIZATION", "TITLE", "NRP", "AGE", "GPE", "LOCATION", "OTHER"]);
const STRUCTURED = /CARD|EMAIL|PHONE|IBAN|SSN|IP_ADDRESS|LICENSE|DOMAIN/;
const HOSTILE = [
  ".",
  "1",
  "1 ",
  "a@",
  "Aa ",
  "Ana ",
  "A. ",
  "1 Aa ",
  "Apt. 1 ",
  "Xq 1\n",
  "www.",
  "St. ",
  "mg 1/1/11 ",
  "[A_1]",
];

const paths = FILES.map((name) => join(process.argv[2] ?? "", `${name}.jsonl`));
if (!paths.every(existsSync)) {
  console.error(`Pass a folder that holds ${FILES.map((name) => `${name}.jsonl`).join(", ")}.`);
  process.exit(2);
}

function readRows(path) {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line));
}

const percent = (part, whole) => (whole === 0 ? "" : Number(((100 * part) / whole).toFixed(1)));
const covers = (spans, index) => spans.some(({ start, end }) => start <= index && index < end);

/** A span is caught only if all its letters and digits are masked. */
function score(rows, isScored = (type) => !UNSCORED.has(type)) {
  const total = { spans: 0, caught: 0, plain: 0, overMasked: 0, changed: 0 };
  for (const { text, spans: labelled = [] } of rows) {
    const masked = redact(text).spans;
    const letters = Array.from(text.matchAll(/[\p{L}\p{N}]/gu), ({ index }) => index);
    const plain = letters.filter((index) => !covers(labelled, index));
    const scored = labelled.filter(({ type }) => isScored(type));
    total.spans += scored.length;
    total.caught += scored.filter((span) => letters.every((at) => !covers([span], at) || covers(masked, at))).length;
    total.plain += plain.length;
    total.overMasked += plain.filter((index) => covers(masked, index)).length;
    total.changed += Number(masked.length > 0);
  }
  return {
    spans: total.spans,
    "recall %": percent(total.caught, total.spans),
    "over-masking %": percent(total.overMasked, total.plain),
    "changed %": percent(total.changed, rows.length),
  };
}

function inHalves(name, rows, groupOf) {
  const half = (side) => rows.filter((row, index) => groupOf(row, index) % 2 === side);
  return { [name]: score(rows), [`${name}, tuned on`]: score(half(0)), [`${name}, held out`]: score(half(1)) };
}

/** The notes have no spans, only the patient's name. */
function withNameSpans({ text, gold }) {
  const names = [gold.firstName, gold.familyName].filter(Boolean).map((name) => name.toLowerCase());
  const words = [...text.matchAll(/\p{Lu}\p{L}+/gu)].filter(([word]) => names.includes(word.toLowerCase()));
  return {
    text,
    spans: words.map(({ 0: word, index }) => ({ start: index, end: index + word.length, type: "PERSON" })),
  };
}

/** In the clinical sentences, «marks» enclose each identifier. */
function withMarkedSpans(line) {
  const marked = Array.from(line.matchAll(/«([^»]*)»/g), ({ 1: value, index }, count) => {
    const start = index - 2 * count;
    return { start, end: start + value.length, type: "HIPAA" };
  });
  return { text: line.replace(/[«»]/g, ""), spans: marked };
}

function clinical(set) {
  const path = new URL(`../../src/privacy/fixtures/clinical-${set}.txt`, import.meta.url);
  return readFileSync(path, "utf8").trim().split("\n").map(withMarkedSpans);
}

function byType(rows) {
  const types = new Set(
    rows.flatMap(({ spans }) => spans.map(({ type }) => type)).filter((type) => !UNSCORED.has(type)),
  );
  return Object.fromEntries([...types].map((type) => [type, score(rows, (other) => other === type)]));
}

function cpuSeconds(texts) {
  const before = process.cpuUsage();
  for (const text of texts) redact(text);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

function speed(rows) {
  const texts = Array.from({ length: 5 }, () => rows.map(({ text }) => text)).flat();
  const seconds = cpuSeconds(texts);
  const megabytes = Buffer.byteLength(texts.join("")) / 1e6;
  return { "MB/s": Number((megabytes / seconds).toFixed(1)), "µs a text": Math.round((1e6 * seconds) / texts.length) };
}

const started = performance.now();
redact("Ana Lima of 12 High Street was admitted on 3 May 2026.");
console.log(`First call: ${Math.round(performance.now() - started)} ms`);

const [presidio, uner, banking, notes] = paths.map(readRows);
console.table({
  ...inHalves("Presidio", presidio, (row) => row.template),
  "Presidio, structured": score(presidio, (type) => STRUCTURED.test(type)),
  ...inHalves("UNER", uner, (_, index) => Math.floor(index / 50)),
  ...inHalves("ACI-Bench", notes.map(withNameSpans), (_, index) => index),
  "Clinical, tuned on": score(clinical("tuning")),
  "Clinical, held out": score(clinical("held-out")),
  Banking77: score(banking),
});
console.table(byType(presidio), ["spans", "recall %"]);
console.table({ Presidio: speed(presidio), Banking77: speed(banking), "ACI-Bench": speed(notes) });

const hostile = HOSTILE.map((unit) => {
  const [small, large] = [1e5, 1e6].map((size) => cpuSeconds([unit.repeat(size / unit.length)]));
  return [JSON.stringify(unit), { "s for 1 MB": Number(large.toFixed(2)), "times 0.1 MB": Math.round(large / small) }];
});
console.table(Object.fromEntries(hostile));

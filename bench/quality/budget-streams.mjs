// Simulated streams with known truth, through the code that certifies a live chain.
// Usage: node bench/quality/budget-streams.mjs [streams of each kind] [items]
import { Certifier, policyOf, unproven } from "../../dist/confidence/budget/certify.js";
import { acceptedBy } from "../../dist/confidence/budget/design.js";
import { choose } from "../../dist/confidence/budget/scorer.js";
import { calibrate } from "../../dist/index.js";
import { seeded } from "./budget-random.mjs";

const [streams = 200, length = 6000] = process.argv.slice(2).map(Number);
const BUDGET = 0.05;
const LEVELS = Array.from({ length: 20 }, (_, at) => (at + 0.5) / 20);
const rising = (level) => 0.004 + 0.3 * (1 - level) ** 2;

/** An item has one of 20 levels of confidence. `error` is each field's chance of being wrong at that level. */
const KINDS = {
  "one field": { fields: 1, error: rising },
  "five fields, wrong together": { fields: 5, error: rising },
  "just over the budget, at any score": { fields: 1, error: () => 0.052 },
  "worst where it is surest": { fields: 1, error: (level) => (level > 0.9 ? 0.12 : rising(level) / 2) },
  "wrong answers labelled late or never": { fields: 1, error: rising, isShy: true },
};

function readingsAt(level, count) {
  const opinion = { value: 0, consistency: 1, isEmpty: false, isBarred: false, checks: 1, signals: { sure: level } };
  const keys = count === 1 ? [""] : Array.from({ length: count }, (_, at) => `f${at}`);
  return [{ cost: 0, isVetoed: false, isDown: false, fields: Object.fromEntries(keys.map((key) => [key, opinion])) }];
}

/** Exact, from the known chances. */
function riskOf(acceptedAt, error) {
  const total = (of) => LEVELS.reduce((sum, level, at) => sum + acceptedAt[at] * of(level), 0);
  return total(error) / (total(() => 1) || 1);
}

async function stream({ fields, error, isShy }, random, { shiftAt = Infinity, every = 100 } = {}) {
  const readings = LEVELS.map((level) => readingsAt(level, fields));
  const [certifier, cases, late] = [new Certifier(), [], []];
  const seen = { isBroken: false, unseen: 0, wrong: 0, audits: 0, wasRevoked: false };
  let [standing, accepted, unread] = [unproven(BUDGET), LEVELS.map(() => []), 0];
  for (let at = 0; at < length || (shiftAt < at && standing.inForce && seen.audits < 200); at++) {
    const level = Math.floor(random() * LEVELS.length);
    const keys = Object.keys(readings[level][0].fields);
    const isWrong = random() < (at >= shiftAt ? 0.15 : error(LEVELS[level]));
    const [taken, { rate, era }] = [accepted[level], standing];
    const isDrawn = random() < rate;
    if (!isDrawn) {
      seen.unseen += taken.length;
      seen.wrong += isWrong ? taken.length : 0;
      if (taken.length === fields) continue;
    }
    const audited = isDrawn && taken.length > 0 ? { budget: BUDGET, tier: 0, keys: taken } : undefined;
    if (audited && at >= shiftAt) seen.audits++;
    const asked = keys.filter((key) => !taken.includes(key));
    const item = { id: String(at), era, readings: readings[level], rate, isDrawn, asked, audited, passed: 0 };
    cases.push(item);
    if (!(isShy && isWrong)) item.wrong = [isWrong ? keys : []];
    else if (random() < 0.5) late.push([at + 500, item, [keys]]);
    while (late[0]?.[0] <= at) late[0][1].wrong = late.shift()[2];
    if (++unread < (at < shiftAt ? every : 10)) continue;
    unread = 0;
    standing = await certifier.advance(standing, cases);
    seen.wasRevoked ||= standing.era > 0;
    const { trial, bar } = policyOf(standing) ?? {};
    accepted = readings.map((one) => (bar ? acceptedBy(bar, choose(trial.scorer, one)).map(({ key }) => key) : []));
    const counts = accepted.map((keys) => keys.length);
    seen.isBroken ||= riskOf(counts, error) > BUDGET;
    if (at < shiftAt) seen.wasCertified = bar !== undefined;
  }
  return seen;
}

async function calibration({ fields, error }, random) {
  const answerOf = (text) => (fields === 1 ? text : Object.fromEntries([..."abcde"].map((name) => [name, text])));
  const itemAt = (level) => ({
    tiers: [{ model: "m", samples: [{ answer: answerOf("a"), logprob: Math.log(level) }] }],
  });
  const labelled = Array.from({ length: 650 }, () => {
    const level = LEVELS[Math.floor(random() * LEVELS.length)];
    return { ...itemAt(level), gold: answerOf(random() < error(level) ? "b" : "a") };
  });
  const { apply } = await calibrate(labelled, BUDGET);
  const count = (accepted) => (fields === 1 ? [accepted] : Object.values(accepted)).filter(Boolean).length;
  const counts = LEVELS.map((level) => count(apply(itemAt(level)).accepted));
  return riskOf(counts, error) > BUDGET;
}

const table = {};
for (const [name, kind] of Object.entries(KINDS)) {
  const runs = [];
  for (let seed = 0; seed < streams; seed++) {
    const random = seeded(`${name} ${seed}`);
    runs.push({ ...(await stream(kind, random)), once: !kind.isShy && (await calibration(kind, random)) });
  }
  const count = (test) => runs.filter(test).length;
  table[name] = {
    streams,
    "a policy over budget": count((run) => run.isBroken),
    "unseen errors over budget": count((run) => run.wrong > BUDGET * run.unseen),
    revoked: count((run) => run.wasRevoked),
    "accepted %": Math.round(runs.reduce((sum, run) => sum + (100 * run.unseen) / kind.fields / length, 0) / streams),
    "calibrate over budget": kind.isShy ? "" : count((run) => run.once),
  };
}
console.table(table);

const shifts = [];
for (let seed = 0; seed < streams; seed++) {
  shifts.push(await stream(KINDS["one field"], seeded(`shift ${seed}`), { shiftAt: length - 1 }));
}
const certified = shifts.filter((run) => run.wasCertified);
const audits = certified.filter((run) => run.wasRevoked).map((run) => run.audits);
const median = audits.sort((a, b) => a - b)[audits.length >> 1];
console.log(
  `Error rises to 15%: ${audits.length} of ${certified.length} revoked within 200 audits (median ${median}).`,
);

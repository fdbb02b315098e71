// What a dashboard shows of each budget, as plain JSON. Only `bound` is certified; the rest is counted or estimated.
import type { RecordStore } from "../../core/call.js";
import { labelsMissing, passesEver, RISK, sum } from "./bounds.js";
import { Certifier, casesAfter, policyOf, type Standing, type Trial } from "./certify.js";
import type { Bar } from "./design.js";
import { auditsOf } from "./drift.js";
import { Evidence, type LiveCase } from "./evidence.js";
import { BUDGETS, type StoredBudget } from "./ledger.js";
import { chanceOf } from "./logistic.js";
import { stakeOf } from "./reading.js";

export interface BudgetReport {
  readonly chain: string;
  readonly budget: number;
  readonly confidence: number;
  /** `revoked` lasts until a new policy is certified. */
  readonly status: "learning" | "certified" | "revoked";
  /** The most that the error among the accepted can be. Null while nothing is accepted. */
  readonly bound: number | null;
  readonly policy: { readonly version: number; readonly order: string[]; readonly score: number } | null;
  readonly auditRate: number | null;
  readonly revokedAt: string | null;
  /** Since the last revocation. `unanswered` cases wait, timed out or were escalated. */
  readonly labels: number;
  readonly unanswered: number;
  /** Roughly. 0 once certified, and null if the answers are wrong too often for more labels to help. */
  readonly labelsMissing: number | null;
  /** Fields that the policy of their time would have accepted. */
  readonly audited: { readonly fields: number; readonly wrong: number; readonly error: number | null };
  /** Oldest first, in stretches of about as many items each. `review` is the share that a person saw, audits included. */
  readonly overTime: { readonly until: string; readonly items: number; readonly review: number }[];
  /** Among labels that the score was not learned from: the chance of being right that it gave, and the true share. */
  readonly reliability: { readonly predicted: number; readonly right: number; readonly labels: number }[];
  /** The share of fields that these labels would send to a person, audits aside. */
  readonly whatIf: { readonly budget: number; readonly review: number }[];
}

const STRETCHES = 40;
const BIN_EDGES = [0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.98, 0.99, Infinity];
const OTHER_BUDGETS: readonly number[] = [0.01, 0.02, 0.05, 0.1, 0.2];
const LEVELS = Array.from({ length: 37 }, (_, at) => -2 + at / 4);

/** One for each chain with a budget, as it last ran. */
export async function budgetReports(records: Pick<RecordStore, "list">): Promise<BudgetReport[]> {
  const stored = (await records.list<StoredBudget>(BUDGETS)).map(({ value }) => value);
  const latest = new Map(stored.sort((a, b) => +a.openedAt - +b.openedAt).map((one) => [one.chain, one]));
  const reports: BudgetReport[] = [];
  for (const one of latest.values())
    reports.push(await reportOf(one, await new Evidence(records, one.evidence).read()));
  return reports.sort((a, b) => a.chain.localeCompare(b.chain));
}

async function reportOf(stored: StoredBudget, evidence: readonly LiveCase[]): Promise<BudgetReport> {
  const { chain, budget, standing, tiers, revokedAt } = stored;
  const cases = evidence.filter(({ era }) => era === standing.era);
  const labelled = cases.filter(({ wrong }) => wrong);
  const { trial, bar } = policyOf(standing) ?? {};
  const shown = trial ?? standing.trials.at(-2) ?? standing.trials.at(-1);
  const unseen = shown ? casesAfter(shown, labelled) : [];
  const certifier = new Certifier();
  const { accepted: fields, wrong } = sum(auditsOf(cases, budget));
  const order = trial?.scorer.order.map((tier) => tiers[tier] as string) ?? [];
  return {
    chain,
    budget,
    confidence: 1 - RISK,
    status: bar ? "certified" : revokedAt ? "revoked" : "learning",
    bound: bar ? budget : null,
    policy: bar ? { version: standing.version, order, score: chanceOf(bar.score) } : null,
    auditRate: bar ? standing.rate : null,
    revokedAt: revokedAt?.toISOString() ?? null,
    labels: labelled.length,
    unanswered: cases.length - labelled.length,
    labelsMissing: bar ? 0 : await missing(certifier, standing, cases),
    audited: { fields, wrong, error: fields > 0 ? wrong / fields : null },
    overTime: overTime(evidence.filter(({ passed }) => passed !== undefined)),
    ...(shown && unseen.length > 0
      ? { whatIf: await whatIf(certifier, shown, unseen, budget), reliability: reliability(certifier, shown, unseen) }
      : { whatIf: [], reliability: [] }),
  };
}

async function missing(
  certifier: Certifier,
  { trials, budget }: Standing,
  cases: readonly LiveCase[],
): Promise<number | null> {
  const counts = trials.length === 0 ? [labelsMissing([], 1, budget, RISK / 10)] : [];
  // A case after the last label is only waiting its turn.
  const reached = cases.slice(0, cases.findLastIndex(({ wrong, isDeclined }) => wrong || isDeclined) + 1);
  for (const trial of trials) {
    const bar = trial.bars[0] as Bar;
    const tallies = await certifier.tallies(trial, bar, casesAfter(trial, reached));
    // Halved, for the price of not knowing which bet is best.
    counts.push(labelsMissing(tallies, bar.most, budget, trial.risk / 2));
  }
  const known = counts.filter((count) => count !== null);
  return known.length > 0 ? Math.min(...known) : null;
}

function overTime(cases: readonly LiveCase[]): BudgetReport["overTime"] {
  const size = Math.max(20, cases.reduce((total, { passed = 0 }) => total + passed + 1, 0) / STRETCHES);
  const stretches: BudgetReport["overTime"] = [];
  let [items, reviewed] = [0, 0];
  for (const item of cases) {
    items += (item.passed ?? 0) + 1;
    reviewed++;
    if (items < size && item !== cases.at(-1)) continue;
    stretches.push({ until: (item.at as Date).toISOString(), items, review: reviewed / items });
    [items, reviewed] = [0, 0];
  }
  return stretches;
}

function reliability(certifier: Certifier, trial: Trial, cases: readonly LiveCase[]): BudgetReport["reliability"] {
  const bins = BIN_EDGES.map(() => ({ weight: 0, predicted: 0, right: 0, labels: 0 }));
  for (const item of cases) {
    const { tier, fields } = certifier.choiceOf(trial, item);
    for (const { key, score } of fields) {
      const weight = stakeOf(item, key) / item.rate;
      const bin = bins[BIN_EDGES.findIndex((edge) => chanceOf(score) < edge)];
      if (!bin || weight === 0 || score === -Infinity) continue;
      bin.weight += weight;
      bin.predicted += weight * chanceOf(score);
      bin.right += item.wrong?.[tier]?.includes(key) ? 0 : weight;
      bin.labels++;
    }
  }
  return bins
    .filter(({ labels }) => labels > 0)
    .map(({ weight, predicted, right, labels }) => ({ predicted: predicted / weight, right: right / weight, labels }));
}

async function whatIf(
  certifier: Certifier,
  trial: Trial,
  cases: readonly LiveCase[],
  own: number,
): Promise<BudgetReport["whatIf"]> {
  const { most } = trial.bars[0] as Bar;
  const recent = Math.floor(cases.length / 2);
  const all = sum(await certifier.tallies(trial, { score: -Infinity, most: Infinity }, cases.slice(recent))).accepted;
  const reviews = new Map([...OTHER_BUDGETS, own].sort((a, b) => a - b).map((budget) => [budget, 1]));
  for (const score of LEVELS) {
    const tallies = await certifier.tallies(trial, { score, most }, cases);
    const review = 1 - sum(tallies.slice(recent)).accepted / (all || 1);
    for (const [budget, least] of reviews) {
      if (review < least && passesEver(tallies, most, budget, trial.risk)) reviews.set(budget, review);
    }
  }
  return [...reviews].map(([budget, review]) => ({ budget, review }));
}

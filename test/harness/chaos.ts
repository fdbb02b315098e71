import { setTimeout as sleep } from "node:timers/promises";
import { type Answer, createEngine, type Engine } from "surefoot";
import { expect, onTestFinished } from "vitest";
import { Cluster } from "./cluster.js";
import { POSTGRES, postgres } from "./databases.js";
import { makeFlows } from "./flows.mjs";
import type { PeerOptions } from "./peer.js";

const LEASE_MS = 1000;
const AT_ONCE = 200;

/** Runs orders on four workers, which are killed and frozen while PostgreSQL crashes. Checks the outcome and counts it. */
export async function underChaos(
  runs: number,
  options: PeerOptions = {},
  calmMs = 2000,
): Promise<Record<string, number>> {
  const [server, cluster] = [await postgres(), await Cluster.on(POSTGRES)];
  const flows = makeFlows(() => {}, "client");
  const client: Engine = await createEngine({ flows, database: cluster.database, worker: false, onError: () => {} });
  onTestFinished(() => client.close());
  const join = () => cluster.join("worker", { lease: `${LEASE_MS}ms`, concurrency: 25, ...options });
  const workers = await Promise.all([join(), join(), join(), join()]);
  const orders = new Map<string, string>();
  const decisions = new Map<string, Answer>();
  const faults = { kills: 0, freezes: 0, crashes: 0 };
  let [rounds, isBusy] = [0, true];

  async function disturb(): Promise<void> {
    for (; isBusy || rounds === 0; rounds++) {
      const [victim, sleeper] = [rounds % 4, (rounds + 1) % 4];
      await sleep(300 + Math.random() * 700);
      await workers[victim].kill();
      faults.kills += Number(isBusy);
      const replacement = join();
      workers[sleeper].freeze();
      faults.freezes += Number(isBusy);
      // Past the lease, and past the amnesty that follows an outage.
      await sleep(3.5 * LEASE_MS);
      workers[sleeper].resume();
      workers[victim] = await replacement;
      await sleep(300 + Math.random() * 700);
      faults.crashes += Number(isBusy);
      await server.crash();
      await sleep(1.5 * LEASE_MS);
      await server.restart();
      await sleep(calmMs);
    }
  }

  async function order(): Promise<void> {
    for (let sent = 0; ; await sleep(50)) {
      const going = await Promise.all((["queued", "running"] as const).map((status) => client.list({ status })));
      const approvals = await client.reviews.list({ kind: "approval", limit: AT_ONCE });
      if (sent === runs && going.flat().length + approvals.length === 0 && (await isSettled())) return;
      // The load is spread so that even a short one meets every kind of fault.
      const due = rounds > 0 ? runs : Math.min(runs - 50, sent + Math.ceil(runs / 40));
      const ids = Array.from({ length: Math.min(due - sent, AT_ONCE - going.flat().length) }, () => `order ${sent++}`);
      await Promise.all([
        ...ids.map(async (id) => orders.set((await client.start("order", { id })).id, id)),
        ...approvals.map(async ({ id }, index) => {
          const answer: Answer = { decision: index % 5 === 4 ? "reject" : "approve", by: `reviewer ${index}` };
          await client.reviews.decide(id, answer);
          decisions.set(id, answer);
        }),
      ]);
    }
  }

  async function isSettled(): Promise<boolean> {
    return (await client.list()).every(
      ({ status, reason }) => status === "done" || reason === "effect_outcome_unknown",
    );
  }

  await Promise.all([
    disturb(),
    order().finally(() => {
      isBusy = false;
    }),
  ]);

  const decided = new Map((await client.reviews.list({ status: "decided" })).map((review) => [review.id, review]));
  for (const [id, answer] of decisions) expect(decided.get(id)?.answer).toEqual(answer);
  const verdicts = new Map([...decided.values()].map(({ runId, answer }) => [runId, answer?.decision]));
  const ledger = new Map<string, string[]>();
  for (const { point, subject, value } of cluster.marks())
    ledger.set(`${point} ${subject}`, [...(ledger.get(`${point} ${subject}`) ?? []), value]);
  const all = await client.list();
  expect(all).toHaveLength(runs);
  for (const { id, status, exit, reason } of all) {
    const seen = (point: string) => ledger.get(`${point} ${orders.get(id)}`) ?? [];
    const isApproved = verdicts.get(id) === "approve";
    expect(seen("charge").length).toBeLessThanOrEqual(Number(isApproved));
    // An idempotent effect may be repeated, but only under the same key.
    for (const point of ["book", "notify"]) expect(new Set(seen(point)).size).toBeLessThanOrEqual(1);
    if (status === "waiting") continue;
    expect({ id, exit, reason }).toEqual({ id, exit: "SUCCESS", reason: isApproved ? "completed" : "rejected" });
    if (isApproved) expect(seen("charge")).toEqual([(await client.get(id)).state.receipt]);
  }
  expect(server.log()).not.toContain("deadlock");
  for (const [fault, count] of Object.entries(faults)) expect(count, fault).toBeGreaterThan(0);
  const withPerson = all.filter(({ status }) => status === "waiting").length;
  return { runs, decisions: decisions.size, withPerson, ...faults };
}

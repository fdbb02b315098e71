import { expect, it, vi } from "vitest";
import { never, newDatabase, oneNode, open } from "../engine/fixtures/engines.js";
import { chain } from "../index.js";
import { traced } from "../resilience/traced.js";

const spent = (spans) => spans.reduce((sum, { cost = 0 }) => sum + cost, 0);

it("repeats no finished sample or check after a crash, and returns the same result", async () => {
  const calls = [];
  const check = vi.fn(() => true);
  const tiers = (hangs) => [
    { name: "cheap", samples: 2, cost: 1, run: (_, { sample }) => calls.push("cheap") && `guess ${sample}` },
    {
      name: "strong",
      cost: 10,
      run: (_, { sample }) => (hangs && sample === 2 ? never() : calls.push(`strong ${sample}`) && "right"),
    },
  ];
  const flowOf = (hangs) => {
    const extract = chain({ name: "c", tiers: tiers(hangs), checks: [check] });
    return oneNode(async (_, ctx) => ({ value: await extract("q", ctx) }));
  };
  const database = newDatabase();
  const first = flowOf(true);
  const before = await open(first, { database });
  const { id } = await before.start(first, {});
  await vi.waitFor(async () => {
    expect((await before.spans(id)).filter(({ name, success }) => name === "checks" && success)).toHaveLength(3);
  });
  await before.close({ grace: 0 });

  const run = await (await open(flowOf(false), { database })).wait(id);
  expect(calls).toEqual(["cheap", "cheap", "strong 0", "strong 1", "strong 2"]);
  expect(check).toHaveBeenCalledTimes(3);
  expect(run.state.value).toEqual(await chain({ name: "c", tiers: tiers(false), checks: [check] })("q"));
});

it("charges the run once, whoever reports the cost, and says why a tier was left", async () => {
  const extract = chain({
    name: "c",
    tiers: [
      { name: "own span", samples: 2, run: traced(() => "bad", { name: "model", cost: 1 }) },
      { name: "reports", run: (_, call) => call.report({ cost: 10 }) ?? "ok" },
    ],
    checks: [(answer) => answer === "ok" || { outcome: "veto", message: "Quotes the document." }],
  });
  const flow = oneNode(async (_, ctx) => ({ value: await extract("q", ctx) }));
  const engine = await open(flow);
  const run = await engine.run(flow, {});
  const spans = await engine.spans(run.id);
  expect([run.state.value.cost, spent(spans)]).toEqual([32, 32]);
  expect(spans.find(({ kind }) => kind === "tier").next).toBe("fall back to reports: a check vetoed the answer");
});

it("stops at the spend limit before a call that would pass it", async () => {
  const run = vi.fn(() => "a");
  const extract = chain({
    name: "c",
    tiers: [
      { name: "a", cost: 1, run },
      { name: "free", run },
    ],
  });
  const flow = oneNode(async (_, ctx) => ({ value: await extract("q", ctx) }), { limits: { spend: 2.5 } });
  expect(await (await open(flow)).run(flow, {})).toMatchObject({ exit: "ESCALATE", reason: "spend_limit" });
  expect(run).toHaveBeenCalledTimes(2);
});

it("keeps a tier's breaker open across a restart", async () => {
  const run = vi.fn(() => Promise.reject(new Error("down")));
  const flowOf = () => {
    const extract = chain({ name: "c", tiers: [{ name: "a", run }] });
    return oneNode(async (_, ctx) => ({ value: await extract("q", ctx) }));
  };
  const [database, first, second] = [newDatabase(), flowOf(), flowOf()];
  const before = await open(first, { database });
  for (let count = 0; count < 5; count++) await before.run(first, {});
  await before.close();
  const { state } = await (await open(second, { database })).run(second, {});
  expect(state.value.attempts[0].outcome).toBe("breaker_open");
  expect(run).toHaveBeenCalledTimes(15);
});

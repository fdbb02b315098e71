import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, vi } from "vitest";
import { gate, never, oneNode, open, reviewed } from "../../src/engine/fixtures/engines.js";
import { POSTGRES, postgres } from "../harness/databases.js";
import { unreliableRelay } from "./relay.js";

it("keeps the results of effects that end during an outage, and each worker keeps its runs", async () => {
  const [server, database, finish, onError] = [await postgres(), await POSTGRES.fresh(), gate(), vi.fn()];
  const act = vi.fn(() => finish.opened.then(() => "done"));
  const node = vi.fn(async (_, ctx) => {
    const value = await ctx.effect("act", act);
    // Long enough for another worker to take the run, if it were going to.
    await sleep(3000);
    return { value };
  });
  const engines = await Promise.all([1, 2, 3].map(() => open(oneNode(node), { database, lease: "1s", onError })));
  const runs = Promise.all(engines.map((engine) => engine.run("one", {})));
  await vi.waitUntil(() => act.mock.calls.length === 3, 10_000);
  await server.crash();
  finish.open();
  await sleep(2500);
  await server.restart();
  expect(await runs).toMatchObject(Array(3).fill({ exit: "SUCCESS", state: { value: "done" } }));
  expect([node.mock.calls.length, act.mock.calls.length]).toEqual([3, 3]);
  expect(onError.mock.calls[0][0].message).toContain("Work is paused");
});

it("leaves the time of an outage out of a node's timeout, and still times out a node that hangs", async () => {
  const [server, crashed, entered] = [await postgres(), gate(), vi.fn()];
  const node = async (s, ctx) => {
    entered();
    await crashed.opened;
    const n = await ctx.step("count", () => 1);
    return s.input.text === "hang" ? never() : { n };
  };
  const definition = oneNode(node, {}, { timeout: "2s" });
  const engine = await open(definition, { database: await POSTGRES.fresh(), onError: () => {} });
  const runs = Promise.all(["", "hang"].map((text) => engine.run(definition, { text })));
  await vi.waitUntil(() => entered.mock.calls.length === 2, 10_000);
  await server.crash();
  crashed.open();
  await sleep(2500);
  await server.restart();
  expect(await runs).toMatchObject([{ exit: "SUCCESS", state: { n: 1 } }, { exit: "ESCALATE" }]);
});

it("finds out that a commit went through when its answer is lost", async () => {
  let [commits, isArmed] = [0, false];
  // A batch is sent under the name of its prepared statement.
  const loses = (request: string) => isArmed && /surefoot [\da-f]{32}\0|COMMIT\0/.test(request) && commits++ % 2 === 0;
  const database = await unreliableRelay(await POSTGRES.fresh(), loses);
  const act = vi.fn(() => 1);
  const acting = oneNode(async (_, ctx) => ({ n: await ctx.effect("act", act) }));
  const engine = await open([acting, reviewed()], { database, onError: () => {} });
  isArmed = true;
  expect(await engine.run(acting, {})).toMatchObject({ exit: "SUCCESS", state: { n: 1 } });
  expect(act).toHaveBeenCalledOnce();
  const { id, reviewId } = await engine.run("reviewed", {});
  expect(await engine.reviews.decide(reviewId, { decision: "approve", by: "ana" })).toMatchObject({
    status: "decided",
  });
  expect((await engine.wait(id)).exit).toBe("SUCCESS");
  for (let turn = 0; turn < 5; turn++) await engine.records.update<number>("counters", "a", (n = 0) => n + 1);
  expect((await engine.records.get("counters", "a"))?.value).toBe(5);
  expect(await engine.list()).toHaveLength(2);
  expect(commits).toBeGreaterThan(20);
});

it("stops waiting when it is closed during an outage", async () => {
  const server = await postgres();
  const engine = await open(
    oneNode(() => {}),
    { database: await POSTGRES.fresh(), onError: () => {} },
  );
  await engine.run("one", {});
  await server.crash();
  const outcome = engine.run("one", {}).catch((error) => error.code);
  await sleep(300);
  await engine.close({ grace: 200 });
  expect(await outcome).toMatch(/engine_closed|database_unavailable/);
  await server.restart();
});

import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { gate, never, newDatabase, oneNode, open } from "../engine/fixtures/engines.js";
import { breaker, effect, fallback, retry, timeout } from "../index.js";
import { failing, hanging } from "./fixtures/calls.js";

const eager = { delay: 1, when: () => true };

const failingLate = () => vi.fn(() => sleep(600).then(failing()));

async function runWith(call, options = {}) {
  const flow = oneNode(async (_, ctx) => ({ value: await call(ctx) }));
  const engine = await open(flow, options);
  return { engine, run: await engine.run(flow, {}) };
}

test("each try has a span that says what came next", async () => {
  const price = fallback(retry(breaker(timeout(failing(), "1s")), { delay: 1, name: "price" }), function cache() {
    return "old";
  });
  const { engine, run } = await runWith((ctx) => price("A1", ctx));
  expect(run.state.value).toMatchObject({ value: "old", stale: true, error: { status: 503 } });
  const spans = (await engine.spans(run.id)).filter(({ kind }) => kind !== "node");
  expect(spans.map(({ kind, name, attempt, next }) => [kind, name, attempt, next])).toEqual([
    ["call", "price", undefined, undefined],
    ["attempt", "price", 1, "fall back to cache: HTTP 503"],
    ["attempt", "price", 1, "retry in 1 ms: HTTP 503"],
    ["attempt", "price", 2, "retry in 2 ms: HTTP 503"],
    ["attempt", "price", 3, "give up (no attempts left): HTTP 503"],
    ["attempt", "cache", 2, undefined],
  ]);
  expect(spans[2].parentId).toBe(spans[1].id);
});

test("a finished call is not made again after a restart", async () => {
  const [database, fn, reached] = [newDatabase(), vi.fn(() => "fresh"), gate()];
  const price = retry(fn, { name: "price" });
  const first = oneNode((_, ctx) => price("A1", ctx).then(reached.open).then(never));
  const before = await open(first, { database });
  const { id } = await before.start(first, {});
  await reached.opened;
  await before.close({ grace: 0 });
  const after = await open(
    oneNode(async (_, ctx) => ({ value: await price("A1", ctx) })),
    { database },
  );
  expect((await after.wait(id)).state.value).toBe("fresh");
  expect(fn).toHaveBeenCalledOnce();
});

test("an open breaker is still open after a restart", async () => {
  const [database, live] = [newDatabase(), failing()];
  for (const _ of [1, 2]) {
    const price = retry(breaker(live, { name: "prices" }), { attempts: 9, delay: 1 });
    const { engine } = await runWith((ctx) => price("A1", ctx), { database });
    await engine.close();
  }
  expect(live).toHaveBeenCalledTimes(5);
});

test.each([
  ["effect", failing, (pay) => effect("pay", pay)],
  ["effect under a timeout", hanging, (pay) => timeout(effect("pay", pay), 300)],
  ["ctx.effect", failing, (pay, ctx) => () => ctx.effect("pay", pay)],
  ["ctx.effect around a retry", failing, (pay, ctx) => () => ctx.effect("pay", (call) => retry(pay, eager)(0, call))],
  ["ctx.effect that outlasts a retried timeout", failingLate, (pay, ctx) => timeout(() => ctx.effect("pay", pay), 300)],
])("an unclear %s waits for a person, whatever is around it", async (_, make, wrap) => {
  const [pay, other] = [make(), vi.fn()];
  const { run } = await runWith((ctx) => fallback(retry(wrap(pay, ctx), eager), other, { live: true })("A1", ctx));
  expect([run.status, pay.mock.calls.length, other.mock.calls.length]).toEqual(["waiting", 1, 0]);
});

test("a finished ctx.effect is not run again by a retry", async () => {
  const send = vi.fn();
  const { run } = await runWith((ctx) => retry(() => ctx.effect("send", send).then(failing()), eager)("A1", ctx));
  expect([run.exit, send.mock.calls.length]).toEqual(["ESCALATE", 1]);
});

test("a write that a person confirms is not made again", async () => {
  const pay = failing();
  const { engine, run } = await runWith((ctx) => retry(effect("pay", pay), eager)("A1", ctx));
  await engine.reviews.decide(run.reviewId, { decision: "edit", value: "paid", by: "ana" });
  expect((await engine.wait(run.id)).state.value).toBe("paid");
  expect(pay).toHaveBeenCalledOnce();
});

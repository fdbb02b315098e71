import assert from "node:assert/strict";
import { test } from "node:test";
import { action, crashTest, scriptedReviewer, testEngine } from "surefoot/testing";
import { refundFlow } from "./refund.js";

const refund = refundFlow(action("pay", async () => "R-1"));

test("a small refund is paid, and a large one only if a person agrees", async (t) => {
  const engine = await testEngine({ flows: [refund], reviewer: scriptedReviewer(["approve", "reject"]) });
  t.after(() => engine.close());
  assert.equal((await engine.run(refund, { order: "A1", amount: 20 })).reason, "paid");
  assert.equal((await engine.run(refund, { order: "A2", amount: 80 })).reason, "paid");
  assert.equal((await engine.run(refund, { order: "A3", amount: 80 })).reason, "declined");
});

test("two days of silence pay nothing", async (t) => {
  const engine = await testEngine({ flows: [refund] });
  t.after(() => engine.close());
  const { id } = await engine.run(refund, { order: "A4", amount: 80 });
  await engine.clock.advance("2d");
  const run = await engine.get(id);
  assert.deepEqual([run.exit, run.state.receipt], ["ESCALATE", undefined]);
});

test("no crash pays twice", async () => {
  const { run } = await crashTest(refund, { order: "A5", amount: 80 }, { reviewer: scriptedReviewer(["approve"]) });
  assert.equal(run.reason, "paid");
});

import { generateText, streamText } from "ai";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { flow } from "../index.js";
import { supportFlow } from "../workflows/index.js";
import { scriptedModel, scriptedReviewer, testEngine, untakenRoutes } from "./index.js";

const schemas = { input: z.number(), state: z.object({}) };
const gate = (name = "gate") =>
  flow(name, schemas)
    .node("size", () => {})
    .review("check", { show: (s) => s.input, timeout: "5h" })
    .routes("size", {
      size: { rules: [{ when: (s) => s.input > 9, to: "check", reason: "large" }], otherwise: "SUCCESS" },
      check: { approve: { to: "SUCCESS", reason: "seen" }, reject: { to: "SUCCESS", reason: "seen" } },
    });

async function open(one, options = {}) {
  const engine = await testEngine({ flows: [one], ...options });
  onTestFinished(() => engine.close());
  return engine;
}

describe.each(["2001-01-01", "2090-01-01"])("a clock that starts on %s", (day) => {
  const now = new Date(day);

  test("passes through one sleep after another", async () => {
    const naps = flow("naps", schemas).sleep("a", "1d").sleep("b", "1d").routes("a", { a: "b", b: "SUCCESS" });
    const engine = await open(naps, { now });
    const { id } = await engine.run(naps, 1);
    await Promise.all([engine.clock.advance("1d"), engine.clock.advance(86_399_999)]);
    expect((await engine.get(id)).reason).toBe("sleeping");
    await engine.clock.advance(1);
    expect((await engine.get(id)).exit).toBe("SUCCESS");
  });

  test("sends each reminder, tries a failed notice again, and meets the deadline", async () => {
    const sent = [];
    let tries = 0;
    async function send({ event, review }) {
      if (tries++ === 0) throw new Error("down");
      sent.push(`${review.kind} ${event} ${Math.floor((engine.clock.now() - now) / 3_600_000)}`);
    }
    const engine = await open(gate(), { now, queues: { default: { remind: "2h" } }, notify: [{ name: "log", send }] });
    const { id } = await engine.run("gate", 10);
    await engine.clock.advance("6h");
    const approvals = ["opened 0", "reminded 2", "reminded 4", "closed 5"].map((line) => `approval ${line}`);
    expect(sent).toEqual([...approvals, "escalation opened 5"]);
    expect((await engine.get(id)).reason).toBe("review_timeout");
  });

  test("ends a claim", async () => {
    const engine = await open(gate(), { now });
    const { reviewId } = await engine.run("gate", 10);
    await engine.reviews.claim(reviewId, { by: "clerk" });
    await expect(engine.reviews.claim(reviewId, { by: "lead" })).rejects.toMatchObject({ code: "review_claimed" });
    await engine.clock.advance("15m");
    expect((await engine.reviews.get(reviewId)).claim).toBeUndefined();
  });

  test("fires a schedule each time", async () => {
    const engine = await open(gate(), {
      now,
      schedules: { daily: { flow: "gate", cron: "0 9 * * *", input: () => 1 } },
    });
    await engine.clock.advance("3d");
    expect(await engine.list({ exit: "SUCCESS" })).toHaveLength(3);
  });
});

test("a reviewer that runs out of script fails the call", async () => {
  const reviewer = scriptedReviewer(["approve", null]);
  const engine = await open(gate(), { reviewer });
  expect((await engine.run("gate", 10)).exit).toBe("SUCCESS");
  expect((await engine.run("gate", 11)).status).toBe("waiting");
  await expect(engine.run("gate", 12)).rejects.toThrow('no answer 3, for "check" of "gate"');
  expect(reviewer.seen.map(({ payload }) => payload)).toEqual([10, 11, 12]);
  expect(() => scriptedReviewer(["aprove"])).toThrow("not a list of answers");
});

test("a model that runs out of script fails the call, even where the flow falls back", async () => {
  const engine = await open(supportFlow({ model: scriptedModel([]) }));
  await expect(engine.run("support", { input: "My printer is offline." })).rejects.toMatchObject({
    code: "script_ended",
  });
});

test("the AI SDK takes the scripted model's text, JSON, tool calls, errors and streams", async () => {
  const model = scriptedModel([{ json: { a: 1 } }, { tool: "find", args: { id: 7 } }, new Error("down"), "one two"]);
  const tools = { find: { inputSchema: z.object({ id: z.number() }) } };
  expect((await generateText({ model, prompt: "first" })).text).toBe('{"a":1}');
  expect((await generateText({ model, prompt: "second", tools })).toolCalls).toMatchObject([{ input: { id: 7 } }]);
  await expect(generateText({ model, prompt: "third" })).rejects.toThrow("down");
  expect(await streamText({ model, prompt: "fourth" }).text).toBe("one two");
  expect(model.seen).toEqual(["first", "second", "third", "fourth"]);
});

test("coverage adds up across engines, and tells apart decisions that lead the same way", async () => {
  const untaken = () => untakenRoutes(gate("covered")).map(({ label }) => label);
  await (await open(gate("covered"), { reviewer: scriptedReviewer(["approve"]) })).run("covered", 10);
  expect(untaken()).toEqual(["otherwise", "reject", "escalate", "request_more_info", "timeout"]);
  const engine = await open(gate("covered"));
  await Promise.all([engine.run("covered", 1), engine.run("covered", 10)]);
  await engine.clock.advance("5h");
  expect(untaken()).toEqual(["reject", "escalate", "request_more_info"]);
});

test("an answer that the engine refuses fails the call, once", async () => {
  const reviewer = scriptedReviewer(["approve", { decision: "approve", by: "clerk" }]);
  const engine = await open(gate(), { reviewer, queues: { default: { reviewers: ["clerk"] } } });
  await expect(engine.run("gate", 10)).rejects.toThrow(/refused: .* is not a reviewer of the queue "default"/);
  expect((await engine.run("gate", 11)).exit).toBe("SUCCESS");
});

test("takes a config file's export, and still refuses a mistyped option", async () => {
  const engine = await open(gate(), { chains: [], server: { startable: ["gate"] }, database: "live.db" });
  expect((await engine.run("gate", 1)).exit).toBe("SUCCESS");
  await expect(open(gate(), { queue: {} })).rejects.toThrow('no option "queue"');
});

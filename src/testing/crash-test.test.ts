import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { generateText } from "ai";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { effect, flow, retry } from "../index.js";
import { action, crashTest, scriptedModel, scriptedReviewer } from "./index.js";

const schemas = { input: z.number(), state: z.object({ value: z.unknown().optional() }) };
const around = (work) =>
  flow("job", schemas)
    .node("first", () => {})
    .node("work", async (s, ctx) => ({ value: await work(ctx, s) }))
    .node("last", () => {})
    .routes("first", { first: "work", work: "last", last: "SUCCESS" });
const mapped = (child) =>
  flow("many", schemas)
    .map("each", child, { inputs: () => [1, 2, 3], merge: (all) => ({ value: all.map(({ state }) => state.value) }) })
    .routes("each", { each: "SUCCESS" });
const found = (tested) =>
  crashTest(tested, 1).then(
    () => [],
    (error) => error.problems?.map(({ kind, flow, node }) => `${kind} ${flow}.${node}`) ?? Promise.reject(error),
  );
const pay = action("pay", async () => sleep(2, "paid"));

describe("it names the node of", () => {
  test.each([
    ["an unguarded action", () => pay(), "repeated_action"],
    ["an action in a step", (ctx) => ctx.step("pay", pay), "repeated_action"],
    ["an action in a retry", (ctx) => retry(pay, { name: "pay" })(1, ctx), "repeated_action"],
    ["a random value", () => Math.random(), "different_result"],
    ["an effect with a random name", (ctx) => ctx.effect(randomUUID(), () => 1), "different_action"],
    ["a record with a random ID", (ctx) => ctx.save("notes", randomUUID(), 1), "different_action"],
  ])("%s", async (_, work, kind) => {
    expect(await found(around(work))).toContain(`${kind} job.work`);
  });

  test("an unguarded action in a child", async () => {
    expect(await found(mapped(around(() => pay())))).toEqual(["repeated_action job.work"]);
  });

  test("an unguarded HTTP write, with no help", async () => {
    const server = createServer((_, response) => response.end("ok")).listen(0, "127.0.0.1");
    onTestFinished(() => server.close());
    await once(server, "listening");
    const url = `http://127.0.0.1:${server.address().port}/mail?key=secret`;
    const send = (method) => fetch(url, { method }).then((response) => response.text());
    const put = () =>
      new Promise((done) => request(url, { method: "PUT" }, (reply) => reply.resume().on("end", done)).end());
    await expect(
      crashTest(
        around(() => send("POST")),
        1,
      ),
    ).rejects.toThrow('"work" of "job" repeats POST /mail: 2 times');
    expect(await found(around(put))).toEqual(["repeated_action job.work"]);
    const guarded = async (ctx) => [
      await send("GET"),
      await ctx.effect("mail", () => send("POST")),
      await ctx.step("search", () => send("POST")),
    ];
    expect(await found(around(guarded))).toEqual([]);
  });
});

describe("it passes", () => {
  const refused = action("refused", () => Promise.reject(new Error("refused")));
  test.each([
    ["an effect with a fresh result", (ctx) => ctx.effect("pay", () => pay().then(() => randomUUID()))],
    ["an effect with no result", (ctx) => ctx.effect("pay", async () => void (await pay()))],
    ["an idempotent effect", (ctx) => ctx.effect("pay", pay, { idempotent: true })],
    ["an effect inside a policy", (ctx) => retry(effect("pay", pay))(1, ctx)],
    ["effects side by side", (ctx) => Promise.all(["a", "b"].map((name) => ctx.effect(name, pay)))],
    ["an effect that is refused", (ctx) => ctx.effect("pay", refused, { didNotHappen: () => true }).catch(() => "no")],
    ["a random step whose result is changed", async (ctx) => (await ctx.step("id", () => [Math.random()])).push(1)],
  ])("%s", async (_, work) => {
    expect((await crashTest(around(work), 1)).run.exit).toBe("SUCCESS");
  });

  test("children with effects", async () => {
    const { run, actions } = await crashTest(mapped(around((ctx) => ctx.effect("pay", pay))), 1);
    expect(run.state.value).toEqual(["paid", "paid", "paid"]);
    expect(actions.filter((name) => name === 'action "pay"')).toHaveLength(3);
  });

  test("a scripted model, whose script is for one run", async () => {
    const model = scriptedModel(["hello"]);
    const { run } = await crashTest(
      around(async () => (await generateText({ model, prompt: "hi" })).text),
      1,
    );
    expect([run.state.value, model.seen]).toEqual(["hello", ["hi"]]);
  });

  test("a reply, a sleep, an event and two people", async () => {
    const long = flow("long", { input: z.object({ n: z.number() }), state: z.object({ note: z.string().optional() }) })
      .node("ask", () => {})
      .sleep("nap", "3d")
      .event("news", { into: "note", timeout: "1d" })
      .review("check", { show: (s) => s.note, edits: "note", twoPerson: true })
      .node("pay", async (_, ctx) => void (await ctx.effect("pay", pay)))
      .routes("ask", {
        ask: { rules: [{ when: (s) => s.input.n === 0, to: "RETRY", reason: "none" }], otherwise: "nap" },
        nap: "news",
        news: { received: "check" },
        check: { approve: "pay", reject: "RETRY" },
        pay: "SUCCESS",
      });
    const reviewer = scriptedReviewer([{ decision: "edit", value: "fine" }]);
    const { run } = await crashTest(long, { n: 0 }, { reviewer, replies: [{ n: 1 }], events: { news: "here" } });
    expect(run).toMatchObject({ exit: "SUCCESS", attempt: 2, state: { note: "fine" } });
  });
});

test("a run that fails, or is too long, does not pass for tested", async () => {
  await expect(
    crashTest(
      around(() => Promise.reject(new Error("no fake"))),
      1,
    ),
  ).rejects.toThrow("no fake");
  const endless = around(async (ctx) => {
    for (let index = 0; index < 501; index++) await ctx.step(`${index}`, () => index);
  });
  await expect(crashTest(endless, 1)).rejects.toMatchObject({ code: "too_large" });
});

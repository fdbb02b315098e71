import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { flow } from "surefoot";
import { z } from "zod";

const input = z.object({ id: z.string() });
const text = z.string().optional();

/** `mark(point, subject, value)` writes to the ledger, which stands for the outside world, and may bring on a fault. */
export function makeFlows(mark, processName) {
  /** Takes time on both sides of the mark, so that a kill can land before or after the action. */
  async function act(point, subject, value) {
    await sleep(2);
    const fault = await mark(point, subject, value);
    // A thawed process must try its write at once, before its own poll tells it that the run is lost.
    if (fault !== "freeze") await sleep(2);
    return value;
  }

  const order = flow("order", { input, state: z.object({ quote: text, booking: text, receipt: text, notice: text }) })
    .node("prepare", async ({ input: { id } }, ctx) => {
      const quote = await ctx.step("quote", () => act("quoting", id, randomUUID()));
      await mark("quoted", id, quote);
      const booking = await ctx.effect("book", ({ key }) => act("book", id, key), { idempotent: true });
      return { quote, booking };
    })
    .review("check", { show: (s) => ({ ready: s.quote !== undefined }) })
    .node("pay", async ({ input: { id } }, ctx) => {
      const [receipt, notice] = await Promise.all([
        ctx.effect("charge", () => act("charge", id, randomUUID())),
        ctx.effect("notify", ({ key }) => act("notify", id, key), { idempotent: true }),
      ]);
      return { receipt, notice };
    })
    .routes("prepare", { prepare: "check", check: { approve: "pay", reject: "SUCCESS" }, pay: "SUCCESS" });

  const letter = flow("letter", { input, state: z.object({ draft: text }) })
    .node("write", async (s) => ({ draft: await act("write", s.input.id, `Greetings from ${processName}`) }))
    .review("check", { show: (s) => ({ draft: s.draft }) })
    .node("post", async (s, ctx) => {
      await mark("approved", s.input.id, ctx.answer.by);
      await ctx.effect("send", () => act("send", s.input.id, s.draft));
    })
    .routes("write", { write: "check", check: { approve: "post", reject: "SUCCESS" }, post: "SUCCESS" });

  const relay = flow("relay", { input, state: z.object({ first: text, second: text, third: text }) })
    .node("begin", async (s) => ({ first: await act("first", s.input.id, processName) }))
    .node("finish", async (s, ctx) => {
      const second = await ctx.step("second", () => act("second", s.input.id, processName));
      const third = await ctx.step("third", () => act("third", s.input.id, processName));
      await ctx.effect("deliver", () => act("deliver", s.input.id, processName));
      return { second, third };
    })
    .routes("begin", { begin: "finish", finish: "SUCCESS" });

  const shelf = flow("shelf", { input, state: z.object({}) })
    .node("stack", async ({ input: { id } }) => {
      await sleep(id === "poison" ? 20 : 150);
      await mark(id === "poison" ? "poison" : "stacked", id, processName);
    })
    .routes("stack", { stack: "SUCCESS" });

  return [order, letter, relay, shelf];
}

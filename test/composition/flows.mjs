import { setTimeout as sleep } from "node:timers/promises";
import { flow, traced } from "surefoot";
import { z } from "zod";

const state = z.object({ value: z.unknown().optional() });
const input = z.unknown();

/** `mark` is that of the harness: it writes to the ledger, and may kill the process. */
export function engineOptions(mark, processName, { everySecond }) {
  const price = traced((n) => n * 2, { name: "price", cost: 1 });
  const item = flow("item", { input: z.number(), state, output: (s) => s.value })
    .node("work", async (s, ctx) => {
      const value = await price(s.input, ctx);
      await ctx.effect("ship", () => mark("ship", String(s.input)));
      await mark(`shipped ${s.input}`);
      return { value };
    })
    .routes("work", { work: "SUCCESS" });

  /** The ledger is written before `mark` first yields, so a kill lands inside the join. */
  const joining = (value) => {
    mark("join");
    return { value };
  };
  const begin = (name) =>
    flow(name, { input, state, limits: { spend: 4 } }).node("finish", async (_, ctx) => {
      await mark("finishing");
      await ctx.effect("report", () => mark("report"));
    });
  const routes = { wait: "finish", finish: "SUCCESS" };

  const flows = [
    begin("subflow")
      .subflow("wait", item, { input: () => 2, merge: ({ output }) => joining(output) })
      .routes("wait", routes),
    begin("parallel")
      .parallel(
        "wait",
        {
          a: item,
          b: flow("free", { input, state })
            .node("n", () => {})
            .routes("n", { n: "SUCCESS" }),
        },
        {
          inputs: () => ({ a: 2, b: 0 }),
          merge: ({ a, b }) => joining([a.output, b.exit]),
        },
      )
      .routes("wait", routes),
    begin("map")
      .map("wait", item, {
        inputs: () => [1, 2, 3, 4],
        concurrency: 1,
        merge: (all) => joining(all.map((r) => r.output)),
      })
      .routes("wait", routes),
    begin("sleep").sleep("wait", "1500ms").routes("wait", routes),
    begin("event")
      .event("wait", { into: "value", timeout: "1h" })
      .routes("wait", { ...routes, wait: { received: "finish" } }),
    flow("fork", { input, state })
      .node("pay", async (s, ctx) => {
        await ctx.effect("charge", () => mark("charge"));
        if (s.value === undefined) throw new Error("The ledger is closed.");
        await mark("forked");
      })
      .routes("pay", { pay: "SUCCESS" }),
    flow("stream", { input, state })
      .node("write", async (_, ctx) => {
        ctx.scope.write(`from ${processName}`);
        await sleep(300);
        await mark("written");
      })
      .routes("write", { write: "SUCCESS" }),
    flow("tick", { input, state })
      .node("note", async (s, ctx) => {
        await ctx.effect("tick", () => mark("tick", s.input));
        await mark("ticked");
      })
      .routes("note", { note: "SUCCESS" }),
  ];
  const schedules = { tick: { flow: "tick", cron: "* * * * * *", input: (at) => at.toISOString() } };
  return { flows, ...(everySecond && { schedules }) };
}

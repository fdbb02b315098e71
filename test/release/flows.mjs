// The code that the stored runs are pinned to. Changing it is a deploy, so only add to it.
import { flow } from "surefoot";
import { z } from "zod";

/** When the fixtures' runs were started, by the engine's clock. */
export const MADE_AT = Date.UTC(2027, 0, 1);
export const KEY = Buffer.alloc(32, "fixture").toString("base64");
/** The names of the steps and effects that have really run in this process. */
export const performed = [];

const perform = (name, result) => () => {
  performed.push(name);
  if (result instanceof Error) throw result;
  return result;
};
const schemas = { input: z.string(), state: z.object({ value: z.unknown().optional() }), output: (s) => s.value };

export const RICH_VALUE = { at: new Date(MADE_AT), big: 2n ** 70n, map: new Map([["é", new Set([1])]]) };

const plain = flow("plain", schemas)
  .node("work", async (s, ctx) => {
    await ctx.save("notes", s.input, { text: s.input });
    return { value: await ctx.step("read", perform("read", RICH_VALUE)) };
  })
  .routes("work", { work: "SUCCESS" });

const approval = flow("approval", { ...schemas, state: z.object({ value: z.number().default(100) }) })
  .review("check", { show: (s) => ({ message: s.input }), edits: "value" })
  .routes("check", { check: { approve: "SUCCESS", reject: "ESCALATE" } });

const shipping = flow("shipping", schemas)
  .node("ship", async (_, ctx) => {
    const price = await ctx.step("price", perform("price", 7));
    return { value: [price, await ctx.effect("ship", perform("ship", new Error("socket hang up")))] };
  })
  .routes("ship", { ship: "SUCCESS" });

const nap = flow("nap", schemas).sleep("nap", "1d").routes("nap", { nap: "SUCCESS" });

const payment = flow("payment", schemas)
  .event("paid", { into: "value", timeout: "30d" })
  .routes("paid", { paid: { received: "SUCCESS" } });

const batch = flow("batch", schemas)
  .map("each", approval, { inputs: () => ["a", "b"], merge: (children) => ({ value: children.map((c) => c.output) }) })
  .routes("each", { each: "SUCCESS" });

const repair = flow("repair", schemas)
  .node("open", async (_, ctx) => ({ value: await ctx.effect("ticket", perform("ticket", "T-1")) }))
  .routes("open", {
    open: { rules: [{ when: (s) => s.input !== "X200", to: "RETRY", reason: "which_model" }], otherwise: "SUCCESS" },
  });

export const flows = [plain, approval, shipping, nap, payment, batch, repair];

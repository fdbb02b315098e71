import { type Flow, flow } from "surefoot";
import { z } from "zod";

const input = z.object({ order: z.string(), amount: z.number().positive() });
const state = z.object({ receipt: z.string().optional() });

/** Pays and returns a receipt. `key` is the same on every try: give it to your provider as the idempotency key. */
export type Pay = (order: string, amount: number, key: string) => Promise<string>;

/** Pays small refunds at once, and asks a person about the others. */
export function refundFlow(pay: Pay): Flow<z.input<typeof input>, z.output<typeof state>> {
  return flow("refund", { input, state, output: (s) => ({ receipt: s.receipt }) })
    .node("assess", () => {})
    .review("check", { show: (s) => s.input, timeout: "2d" })
    .node("pay", async (s, ctx) => ({
      receipt: await ctx.effect("pay", ({ key }) => pay(s.input.order, s.input.amount, key), { show: s.input }),
    }))
    .routes("assess", {
      assess: { rules: [{ when: (s) => s.input.amount > 50, to: "check", reason: "large_amount" }], otherwise: "pay" },
      check: { approve: "pay", reject: { to: "SUCCESS", reason: "declined" } },
      pay: { to: "SUCCESS", reason: "paid" },
    });
}

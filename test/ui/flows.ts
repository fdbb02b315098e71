import { flow } from "surefoot";
import { z } from "zod";

/** The message picks the kind of review: "two people", "audit", or "timeout" for a payment that is never confirmed. */
export function refundFlow(payments: number[]) {
  return flow("refund", {
    input: z.object({ message: z.string() }),
    state: z.object({ amount: z.number().max(500).default(240), receipt: z.unknown().optional() }),
  })
    .review("check", {
      show: (s) => ({ message: s.input.message, amount: s.amount, confidence: 0.87 }),
      reason: (s) => (s.input.message.includes("audit") ? "audit" : "large_refund"),
      twoPerson: (s) => s.input.message.includes("two people"),
      edits: "amount",
      timeout: "4h",
    })
    .node("pay_customer", async (s, ctx) => {
      const pay = async () => {
        payments.push(s.amount);
        if (s.input.message.includes("timeout")) throw new Error("The payment service did not answer.");
        return "paid";
      };
      return { receipt: await ctx.effect("send_refund", pay, { show: { amount: s.amount } }) };
    })
    .routes("check", { check: { approve: "pay_customer", reject: "SUCCESS" }, pay_customer: "SUCCESS" });
}

/** Shows its input as it is. */
export const anything = flow("anything", { input: z.object({ payload: z.unknown() }), state: z.object({}) })
  .review("check", { show: (s) => s.input.payload })
  .routes("check", { check: { approve: "SUCCESS", reject: "SUCCESS" } });

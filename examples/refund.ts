// Small refunds are paid at once. Large ones wait for a person, across restarts if need be.
import { createEngine, flow } from "surefoot";
import { z } from "zod";

const PRICES = new Map([
  ["A1", 240],
  ["B2", 35],
]);

/** Stands in for a payment service, which takes an idempotency key. */
async function pay(amount: number, key: string): Promise<string> {
  console.log(`Paying ${amount}`);
  return `pay_${key.slice(0, 8)}`;
}

const refund = flow("refund", {
  input: z.object({ orderId: z.string(), message: z.string() }),
  state: z.object({ amount: z.number().nonnegative().default(0), paymentId: z.string().optional() }),
  output: (s) => ({ refunded: s.paymentId === undefined ? 0 : s.amount }),
})
  .node("assess", async (s, ctx) => ({ amount: await ctx.step("price", () => PRICES.get(s.input.orderId) ?? 0) }))
  .review("check", { show: (s) => ({ message: s.input.message, amount: s.amount }), edits: "amount", timeout: "4h" })
  .node("pay", async (s, ctx) => ({ paymentId: await ctx.effect("refund", ({ key }) => pay(s.amount, key)) }))
  .routes("assess", {
    assess: {
      rules: [
        { when: (s) => s.amount === 0, to: "RETRY", reason: "unknown_order" },
        { when: (s) => s.amount > 100, to: "check", reason: "large_refund" },
      ],
      otherwise: "pay",
    },
    check: { approve: "pay", reject: "SUCCESS" },
    pay: "SUCCESS",
  });

// Because of the keys, running this program again pays nothing.
const engine = await createEngine({ flows: [refund], database: "refunds.db" });

const small = await engine.run(refund, { orderId: "B2", message: "Wrong colour" }, { key: "B2" });
console.log(small.exit, small.output); // SUCCESS { refunded: 35 }

const large = await engine.run(refund, { orderId: "A1", message: "Broken. I'm ana@example.com" }, { key: "A1" });
if (large.status === "waiting") {
  const review = await engine.reviews.get(large.reviewId);
  console.log(review.reason, review.payload); // large_refund { message: "Broken. I'm [EMAIL_1]", amount: 240 }
  await engine.reviews.decide(review.id, { decision: "edit", value: 80, by: "lead" });
}
const decided = await engine.wait(large.id);
console.log(decided.exit, decided.output); // SUCCESS { refunded: 80 }

await engine.close();

// An agent looks an order up and refunds it. Refunds over 100 wait for a person.
import { tool } from "ai";
import { createEngine } from "surefoot";
import { agentFlow, modelFromEnv } from "surefoot/ai";
import { z } from "zod";

const model = await modelFromEnv();
if (!model) {
  console.log("This example needs a model. Set SUREFOOT_MODEL and SUREFOOT_MODEL_URL: see docs/models.md.");
  process.exit(0);
}

const ORDERS = new Map([["A1", { item: "Desk lamp", paid: 240 }]]);

const lookUpOrder = tool({
  description: "Finds an order by its ID.",
  inputSchema: z.object({ orderId: z.string() }),
  execute: ({ orderId }) => ORDERS.get(orderId) ?? "There is no such order.",
});

const refund = tool({
  description: "Pays money back for an order.",
  inputSchema: z.object({ orderId: z.string(), amount: z.number().positive() }),
  needsApproval: ({ amount }) => amount > 100,
  // Stands in for a payment service, which would take `toolCallId` as its idempotency key.
  execute: ({ amount }, { toolCallId }) => {
    console.log(`Paying ${amount}`);
    return { refunded: amount, paymentId: `pay_${toolCallId.slice(0, 8)}` };
  },
});

const agent = agentFlow("refund-agent", {
  model,
  system: "You work for a shop. Look the order up, and refund a damaged item in full.",
  tools: { lookUpOrder, refund },
  policies: {
    lookUpOrder: { readOnly: true },
    refund: { recheck: ({ orderId }) => ORDERS.get(orderId) },
  },
});

const engine = await createEngine({ flows: [agent], database: ":memory:" });
let run = await engine.run(agent, { input: "The lamp of order A1 arrived broken." });

// A person would decide in the inbox or on the command line. This program plays their part, once.
if (run.status === "waiting" && run.reason === "approval_needed") {
  console.log("To approve:", JSON.stringify((await engine.reviews.get(run.reviewId)).payload));
  await engine.reviews.decide(run.reviewId, { decision: "approve", by: "lead" });
  run = await engine.wait(run.id);
}
console.log(run.exit ?? run.status, run.output.answer ?? run.error?.message ?? run.reason);

await engine.close();

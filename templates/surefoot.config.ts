import { refundFlow } from "./refund.js";

/** Moves no money. Call your payment provider here. */
async function pay(order: string, amount: number): Promise<string> {
  return `pretend payment of ${amount} for ${order}`;
}

export default { flows: [refundFlow(pay)] };

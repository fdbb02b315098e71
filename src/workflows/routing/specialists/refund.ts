import type { Specialist } from "../options.js";
import type { Routing } from "../state.js";
import { REFUND_REQUESTS } from "./examples.js";
import { amountsIn, withoutAmounts } from "./refund-amount.js";
import { asksForRefund, doubtAbout } from "./refund-intent.js";

const ORDER =
  /(?:\b(?:order|invoice|receipt|reference|ref)\b(?:\s{0,3}(?:number|no\b\.?|id\b|is\b|was\b|[:#])){0,3}\s{0,3}|#)(?=[a-z-]{0,10}\d)([a-z\d][a-z\d-]{1,29}[a-z\d])(?![\w/]|[.,]\d)/gi;
/** A reply to "What is the order number?" often holds the number alone. */
const BARE_ORDER = /(?<![\w.,/-])(?=[a-z-]{0,10}\d)([a-z\d][a-z\d-]{2,29}[a-z\d])(?![\w/]|[.,]\d)/gi;

/** The order that is named is then not the one meant. */
const ANOTHER_ORDER = /\b(?:not|keep|keeping|except) (?:for )?order\b|\bthe other (?:one|order)\b/i;

const DATE = /^\d{1,4}-\d{1,2}-\d{1,4}$/;

/** Prepares a refund for approval, and then records it for whoever pays refunds. It moves no money itself. */
export const refund: Specialist = {
  description: "a refund",
  examples: REFUND_REQUESTS,
  idempotent: true,

  handle({ messages }) {
    const handoff = doubtAbout(messages);
    if (handoff) return { handoff };
    const order = latestSingle(messages.map((text, index) => ordersIn(withoutAmounts(text), index > 0)));
    // A sum counts if it comes with a request to refund it, or in answer to the question below.
    const amount = latestSingle(
      messages.map((text, index) => (index > 0 || asksForRefund(text) ? amountsIn(text) : [])),
    );
    if (order === undefined || amount === undefined) {
      const missing = [!order && "the number of the order", !amount && "the total amount to refund, with its currency"];
      return { question: `Please tell us ${missing.filter(Boolean).join(", and ")}.` };
    }
    return {
      answer: "The payment itself is a separate step, which our billing team will take.",
      data: { order, amount },
      action: {
        name: `refund:${order}`,
        summary:
          "Record a refund to be paid. The order and amount are the customer's claim, and have not been checked.",
        details: { order, amount },
        risk: "high",
      },
    };
  },

  async act({ details }, { key, save, ids }) {
    const refund_id = `R-${key.slice(0, 12).toUpperCase()}`;
    await save("refunds", refund_id, { refund_id, ...details, request_id: ids.requestId });
    return `Your refund of ${details?.amount} for order ${details?.order} is approved, and recorded as ${refund_id}.`;
  },
};

/** Away from the words "order number", the redactor would not know one. */
export const ORDER_NUMBERS = {
  fields: ["order"],
  values: (s: Routing): unknown[] => [{ order_number: s.result?.action?.details?.order }],
};

function ordersIn(text: string, isReply: boolean): (string | undefined)[] {
  const find = (pattern: RegExp): string[] =>
    [...text.matchAll(pattern)].map(([, id]) => (id as string).toUpperCase()).filter((id) => !DATE.test(id));
  if (ANOTHER_ORDER.test(text)) return [undefined];
  const named = find(ORDER);
  return named.length === 0 && isReply && text.trim().split(/\s+/).length <= 4 ? find(BARE_ORDER) : named;
}

/** What the latest message to name any names, unless it names several: then the customer must choose. */
function latestSingle(byMessage: readonly (readonly (string | undefined)[])[]): string | undefined {
  const found = new Set(byMessage.findLast((values) => values.length > 0));
  return found.size === 1 ? [...found][0] : undefined;
}

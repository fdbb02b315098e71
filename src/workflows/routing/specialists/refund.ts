import type { Specialist } from "../options.js";
import type { Routing } from "../state.js";
import { REFUND_REQUESTS } from "./examples.js";

const CURRENCY = "(?:[$£€¥₹]|(?<![a-z])(?:usd|gbp|eur|dollars|pounds|euros)(?![a-z]))";
const FIGURE = String.raw`\d{1,9}(?:[.,]\d{1,3}){0,3}`;
/** Whole amounts only: no part of "1 299 €" or "$5k", and no order number that stands before "$20". */
const MONEY = new RegExp(
  String.raw`${CURRENCY} ?${FIGURE}(?!\w|[.,]\d| \d{3}\b)|(?<![\w.,-]|\d )${FIGURE} ?${CURRENCY}(?! ?\d)`,
  "gi",
);
const ORDER =
  /(?:\b(?:order|invoice|receipt|reference|ref)\b(?:\s{0,3}(?:number|no\b\.?|id\b|is\b|was\b|[:#])){0,3}\s{0,3}|#)(?=[a-z-]{0,10}\d)([a-z\d][a-z\d-]{1,29}[a-z\d])(?![\w/]|[.,]\d)/gi;
/** A reply to "What is the order number?" often holds the number alone. */
const BARE_ORDER = /(?<![\w.,/-])(?=[a-z-]{0,10}\d)([a-z\d][a-z\d-]{2,29}[a-z\d])(?![\w/]|[.,]\d)/gi;

const DATE = /^\d{1,4}-\d{1,2}-\d{1,4}$/;

const MONEY_BACK = String.raw`(?:refund\w*|reimburs\w+|money back)`;
/** Within one clause, so that "I don't want it and need a refund" is still a request. */
const FEW_WORDS = String.raw`(?: (?!(?:and|but|so|just|only)\b)[\w'’£$€]{1,20}){0,4}?`;
const NOT = String.raw`(?:\b(?:not|never|no|dont|didnt)|n['’]t)`;
const DECLINES = new RegExp(
  [
    `${NOT}${FEW_WORDS} (?:want|need|ask|look|request|seek|expect|after|interest|bother|care)\\w*${FEW_WORDS} ${MONEY_BACK}`,
    `(?:\\bdo not|\\bdon['’]?t)(?: (?:issue|send|give|process)${FEW_WORDS})? ${MONEY_BACK}`,
    `\\b(?:not|no|instead of|rather than|cancel|withdraw|forget(?: about)?)(?: (?:a|any|the|my))? (?:refund|money back)\\b`,
    `${MONEY_BACK}${FEW_WORDS} ?${NOT}${FEW_WORDS} (?:needed|necessary|required|wanted|what I)\\b`,
  ].join("|"),
  "i",
);
const MENTIONS = new RegExp(MONEY_BACK, "i");

/** Prepares a refund for approval, and then records it for whoever pays refunds. It moves no money itself. */
export const refund: Specialist = {
  description: "a refund",
  examples: REFUND_REQUESTS,
  idempotent: true,

  handle({ messages }) {
    const lastWord = messages.findLast((text) => MENTIONS.test(text)) ?? "";
    if (DECLINES.test(lastWord.replace(/\s+/g, " "))) return { handoff: "The customer may not want a refund." };
    const order = latestSingle(messages.map((text, index) => ordersIn(text.replace(MONEY, " "), index > 0)));
    const amount = latestSingle(messages.map((text) => text.match(MONEY) ?? []));
    if (order === undefined || amount === undefined) {
      const missing = [!order && "the number of the order", !amount && "the amount to refund, with its currency"];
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

function ordersIn(text: string, isReply: boolean): string[] {
  const find = (pattern: RegExp): string[] =>
    [...text.matchAll(pattern)].map(([, id]) => (id as string).toUpperCase()).filter((id) => !DATE.test(id));
  const named = find(ORDER);
  return named.length === 0 && isReply && text.trim().split(/\s+/).length <= 4 ? find(BARE_ORDER) : named;
}

/** What the latest message to name any names, unless it names several: then the customer must choose. */
function latestSingle(byMessage: readonly (readonly string[])[]): string | undefined {
  const found = new Set(byMessage.findLast((values) => values.length > 0));
  return found.size === 1 ? [...found][0] : undefined;
}

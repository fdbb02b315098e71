import type { Article } from "../article.js";
import { CHANGE } from "../terms.js";

const PLAN = "subscription|plan|membership|trial|tier";

export const BILLING_ARTICLES: readonly Article[] = [
  {
    id: "invoice",
    title: "to find an invoice or receipt",
    type: "billing",
    subject:
      "invoices?|receipts?|(billing|payment|order|purchase) history|billing statements?|(my|latest|last|past|months) bills?|proof of purchase",
    symptom: "where|find|download*|copy|copies|get|send|resend|need|view|see|print|pdf|access|email",
    unless: "flight|electric*|water|gas|pay",
    steps: [
      "Sign in with the account that made the purchase, and open Billing or Orders.",
      "Choose the payment or order in the history, and download its invoice or receipt.",
      "If you bought as a guest, search your e-mail, spam included, for the order confirmation.",
      "If you bought through an app store or a reseller, the receipt comes from them.",
    ],
    examples: [
      "Where can I find my invoice?",
      "I need a copy of last month's receipt for expenses",
      "how do I download past invoices as pdf",
      "can you send me a VAT invoice for my order",
      "where do I see my billing history",
      "view my latest bill",
    ],
  },
  {
    id: "payment-method",
    title: "to change your payment method or billing details",
    type: "billing",
    subject:
      "payment (method|details|info*|card)|(credit|debit|new|my|the|different|saved|old) card|billing (address|details|info*|email|contact)|paypal|(vat|tax) (number|id)|invoices",
    symptom: `(${CHANGE}|add|remove|put) ~ (payment|billing|paypal|vat|company name)|(updat*|chang*|switch*|swap|add|remove) ~ card|on file`,
    unless: "pin|top ?up|atm|(sd|sim|memory|graphics) card|limit|declined",
    steps: [
      "Sign in and open Billing in the account settings.",
      "Under payment methods, add the new one and make it the default, then remove the old one.",
      "Under billing details, edit the address, company name or tax number. Changes apply to future invoices.",
      "If you pay through an app store, make the change there. Never send card numbers in a message.",
    ],
    examples: [
      "How do I update my payment method?",
      "my card on file is expiring and I need to add the new one",
      "change the credit card used for my subscription",
      "update my billing address",
      "can I switch my payments to paypal",
      "add our company name and VAT number to the invoices",
    ],
  },
  {
    id: "cancel-subscription",
    title: "to cancel a subscription or stop it renewing",
    type: "billing",
    subject: `${PLAN}|auto* ?renew*`,
    symptom:
      "(cancel|cancell?ing|end|stop|pause|turn off|disable|switch off) ~ (subscription|plan|membership|trial|auto*|renew*|it)|not want ~ renew",
    unless: "flight|gym",
    steps: [
      "Sign in, open Billing and choose your subscription.",
      "Choose Cancel or turn off automatic renewal, and continue until you see a confirmation. It shows when access ends.",
      "If you subscribed through an app store, cancel in that store. Deleting the app does not cancel.",
      "Keep the confirmation e-mail. This message has not cancelled anything for you.",
    ],
    examples: [
      "How do I cancel my subscription?",
      "turn off auto renewal",
      "I want to end my membership at the end of the month",
      "cancel the free trial before it renews",
    ],
  },
  {
    id: "change-plan",
    title: "to change your plan",
    type: "billing",
    subject: `${PLAN}|premium|pro|annual*|yearly|monthly`,
    symptom:
      "(upgrad|downgrad)* ~ (plan|subscription|membership|tier|premium|pro|basic|account)|(switch|chang|mov|go)* ~ (plan|subscription|tier|annual*|yearly|monthly)",
    unless: "flight|seat|insurance|meal|card",
    steps: [
      "Sign in, open Billing and choose to change your plan.",
      "Pick the plan, and monthly or yearly billing. Before a downgrade, check that you fit its limits.",
      "Read the price and the start date shown, then confirm.",
      "If you subscribed through an app store, change the plan there.",
    ],
    examples: [
      "How do I upgrade my plan?",
      "switch from monthly to annual billing",
      "I'd like to downgrade to the basic subscription",
      "can I move to the premium tier",
    ],
  },
  {
    id: "renewal-date",
    title: "to see your plan and next payment date",
    type: "billing",
    subject: `${PLAN}|billing|next (payment|invoice|bill)|renewal`,
    symptom:
      "when ~ (renew*|next|expire*|ends?|billed)|(billing|renewal|payment) (date|cycle|day)|(what|which) (plan|subscription|tier)",
    unless: "flight|electric*|water|gas|insurance|rent|credit card",
    steps: [
      "Sign in and open Billing in the account settings.",
      "Your subscription shows the current plan, its price and the next payment or expiry date.",
      "If you subscribed through an app store, look under Subscriptions there.",
    ],
    examples: [
      "When does my subscription renew?",
      "what is my next billing date",
      "which plan am I on",
      "where can I see when my trial ends",
    ],
  },
];

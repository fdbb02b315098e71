import { classifyRequest } from "../support/triage/classify-request.js";
import { detectHazard } from "../support/triage/hazards.js";
import { phrases, plainText } from "../support/triage/phrases.js";
import type { RoutedRequest } from "./options.js";
import type { PolicyVerdict } from "./state.js";

const RESTRICTED: readonly string[] = ["legal", "privacy", "account_access"];
const FRAUD = phrases("fraud*|scam*|unauthori[sz]ed|charge ?backs?");

/** The support flow's local rules, which read English. No model has a say in them. */
export function defaultRoutingPolicy({ text }: RoutedRequest): PolicyVerdict {
  const { issue_type, risk, concerns, sentiment } = classifyRequest(text);
  if (issue_type === "safety") return { needs_human: true, reason: "safety", advice: detectHazard(text)?.advice };
  const restriction = concerns.find((concern) => RESTRICTED.includes(concern));
  if (restriction) return { restricted: true, reason: restriction };
  const reason = [
    FRAUD.test(plainText(text)) && "fraud",
    risk === "high" && "high_stakes",
    concerns.includes("unsupported") && "unsupported",
    (sentiment === "angry" || sentiment === "distressed") && `${sentiment}_customer`,
  ].find(Boolean);
  if (reason) return { needs_human: true, reason };
  return concerns.includes("financial") ? { risk: "high", reason: "financial" } : {};
}

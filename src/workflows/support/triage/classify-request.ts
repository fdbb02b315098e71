import { matchArticle } from "../knowledge/match-article.js";
import type { Classification, Concern, IssueType } from "./classification.js";
import { concernsIn, hasHighStakes } from "./concerns.js";
import { isInFamiliarWords } from "./familiar-words.js";
import { detectHazard } from "./hazards.js";
import { lastLook } from "./last-look.js";
import { looseEndsIn } from "./loose-ends.js";
import { plainText } from "./phrases.js";
import { sentimentOf } from "./sentiment.js";
import { withoutSignature } from "./signature.js";

/** A fixed figure for what wording rules decide, since they give no score. */
const RULE_CONFIDENCE = 0.9;
const CLEAR_CONFIDENCE = 0.8;

/** Triage with no key and no network. What it does not recognise is `unknown`, with high ambiguity. */
export function classifyRequest(text: string): Classification {
  const body = withoutSignature(text);
  const plain = plainText(body);
  const concerns = concernsIn(plain);
  const common = { sentiment: sentimentOf(body, plain), concerns };
  const hazard = detectHazard(text);
  if (hazard) return { ...common, ...byRule("safety"), risk: hazard.risk };

  const risk = hasHighStakes(plain) ? "high" : concerns.length > 0 ? "medium" : "low";
  const concernType = issueTypeOf(concerns);
  if (concernType) return { ...common, ...byRule(concernType), risk };

  const { article, confidence } = matchArticle(body);
  if (!article) return { ...common, issue_type: "unknown", risk, ambiguity: "high", confidence };
  const aside = lastLook(text, article);
  const loose = looseEndsIn(body, article);
  if (aside === undefined && (loose === "serious" || !isInFamiliarWords(body, article))) {
    return { ...common, issue_type: "unknown", risk, ambiguity: "high", confidence: 0, topic: article.id };
  }
  if (aside && aside !== "doubt" && !concerns.includes(aside)) concerns.push(aside);
  // After a slight loose end the steps go out, but with a ticket, so that the request is not closed unread.
  const ambiguity = aside === "doubt" ? "high" : confidence >= CLEAR_CONFIDENCE && loose === "none" ? "low" : "medium";
  return { ...common, issue_type: article.type, risk, ambiguity, confidence, topic: article.id };
}

function byRule(type: IssueType): Pick<Classification, "issue_type" | "ambiguity" | "confidence"> {
  return { issue_type: type, ambiguity: "low", confidence: RULE_CONFIDENCE };
}

function issueTypeOf(concerns: readonly Concern[]): IssueType | undefined {
  if (concerns.includes("financial")) return "billing";
  return concerns.includes("account_access") || concerns.includes("privacy") ? "account" : undefined;
}

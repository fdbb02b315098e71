import { matchArticle } from "../knowledge/match-article.js";
import type { Classification, Concern, IssueType } from "./classification.js";
import { concernsIn, hasHighStakes } from "./concerns.js";
import { withoutFalseFriends } from "./false-friends.js";
import { harmLikelihood } from "./harm-likelihood.js";
import { detectHazard } from "./hazards.js";
import { indirectConcernIn } from "./indirect-concern.js";
import { plainText } from "./phrases.js";
import { raisesSecondMatter } from "./second-matter.js";
import { sentimentOf } from "./sentiment.js";
import { strayMatterIn } from "./stray-words.js";

/** A fixed figure for what wording rules decide, since they give no score. */
const RULE_CONFIDENCE = 0.9;
const CLEAR_CONFIDENCE = 0.8;
/** Too little to call a hazard, too much to answer without a person. */
const POSSIBLE_HARM = 0.08;

/** Triage with no key and no network. What it does not recognise is `unknown`, with high ambiguity. */
export function classifyRequest(text: string): Classification {
  const plain = plainText(text);
  const concerns = concernsIn(plain);
  const common = { sentiment: sentimentOf(text, plain), concerns };
  const hazard = detectHazard(text);
  if (hazard) return { ...common, ...byRule("safety"), risk: hazard.risk };

  const risk = hasHighStakes(plain) ? "high" : concerns.length > 0 ? "medium" : "low";
  const concernType = issueTypeOf(concerns);
  if (concernType) return { ...common, ...byRule(concernType), risk };

  const { article, confidence } = matchArticle(text);
  if (!article) return { ...common, issue_type: "unknown", risk, ambiguity: "high", confidence };
  const literal = withoutFalseFriends(plain);
  const aside = strayMatterIn(literal, article) ?? indirectConcernIn(plain);
  if (aside && aside !== "harm" && !concerns.includes(aside)) concerns.push(aside);
  const doubtful = aside === "harm" || raisesSecondMatter(plain) || harmLikelihood(literal) >= POSSIBLE_HARM;
  const ambiguity = doubtful ? "high" : confidence >= CLEAR_CONFIDENCE ? "low" : "medium";
  return { ...common, issue_type: article.type, risk, ambiguity, confidence, topic: article.id };
}

function byRule(type: IssueType): Pick<Classification, "issue_type" | "ambiguity" | "confidence"> {
  return { issue_type: type, ambiguity: "low", confidence: RULE_CONFIDENCE };
}

function issueTypeOf(concerns: readonly Concern[]): IssueType | undefined {
  if (concerns.includes("financial")) return "billing";
  return concerns.includes("account_access") || concerns.includes("privacy") ? "account" : undefined;
}

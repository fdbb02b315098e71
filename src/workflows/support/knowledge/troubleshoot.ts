import type { Classification } from "../triage/classification.js";
import { detectHazard } from "../triage/hazards.js";
import { phrases, plainText } from "../triage/phrases.js";
import { hasTriedInVain } from "./already-tried.js";
import type { Article } from "./article.js";
import { ARTICLES } from "./articles/index.js";
import { matchArticle } from "./match-article.js";
import type { Troubleshooting } from "./troubleshooting.js";

const WANTS_SERVICE = phrases(
  "(need|want|like|send|request|arrange|book|get) (me |us )?(a|an|it|this) (replacement|repair|repaired|replaced|technician|engineer)",
  "(open|raise|create|log) a (support )?(ticket|case)",
);

/** Answers from the knowledge base: from the article that `topic` names, or else from the one that fits the text. */
export function troubleshoot(text: string, classification: Classification): Troubleshooting {
  if (classification.issue_type === "safety" || detectHazard(text)) {
    return { outcome: "failed", answer: "The request describes a hazard, so no self-service steps are offered." };
  }
  const article = ARTICLES.find(({ id }) => id === classification.topic) ?? matchArticle(text).article;
  if (!article) return { outcome: "failed", answer: "No knowledge article clearly fits the request." };

  const plain = plainText(text);
  if (article.needsTicket || WANTS_SERVICE.test(plain)) {
    return answerFrom(
      article,
      "follow_up",
      `Our team will follow this up. Meanwhile, here is what to do ${article.title}:`,
    );
  }
  if (hasTriedInVain(plain)) {
    const opening =
      "As what you tried has not fixed it, our team will follow this up. Meanwhile, try any step you have not";
    return answerFrom(article, "follow_up", `${opening}:`);
  }
  return answerFrom(article, "solved", `Here is what to do ${article.title}:`);
}

function answerFrom({ id, steps }: Article, outcome: "solved" | "follow_up", opening: string): Troubleshooting {
  const numbered = steps.map((step, index) => `${index + 1}. ${step}`);
  return { outcome, answer: [opening, ...numbered].join("\n"), article: id };
}

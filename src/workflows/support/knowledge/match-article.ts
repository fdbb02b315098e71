import { type Classifier, trainClassifier } from "../../../index.js";
import { plainText, sentencesOf } from "../triage/phrases.js";
import type { Article } from "./article.js";
import { ARTICLES } from "./articles/index.js";
import { complaintIn } from "./complaint.js";
import { cuesOf, type Fit } from "./cues.js";
import { gistOf } from "./gist.js";
import { OTHER_TRADES, OUT_OF_SCOPE } from "./out-of-scope.js";
import { spellingMender } from "./spelling.js";
import { standardWording } from "./standard-wording.js";

export interface Match {
  /** Absent unless the confidence is high enough to answer from it. */
  readonly article?: Article;
  readonly confidence: number;
}

const LEAST_CONFIDENCE = 0.55;
/** A longer message says more than one article can answer. */
const LONGEST_REQUEST = 5000;
const NO_ARTICLE = "none";
/** How the fit of an article's cues multiplies the odds that the classifier gives it. */
const FIT_WEIGHT: Readonly<Record<Fit, number>> = {
  close: 50,
  apart: 8,
  vague: 6,
  subject: 0.2,
  none: 0.03,
  excluded: 0.01,
};
const OTHER_TRADE_WEIGHT = 0.02;
/** With so few examples for each article, the classifier's odds are too extreme. This power tempers them. */
const TEMPER = 0.7;

interface Model {
  readonly classifier: Classifier;
  readonly mendSpelling: (plain: string) => string;
  readonly candidates: readonly { readonly article: Article; readonly fitOf: (wording: string) => Fit }[];
}

let model: Model | undefined;

/**
 * Picks the article for a request. The classifier alone is sure of too much that only sounds like an example, and
 * cues alone fit several articles at once, so each checks the other.
 */
export function matchArticle(text: string): Match {
  if (text.length > LONGEST_REQUEST) return { confidence: 0 };
  model ??= train();
  const { classifier, mendSpelling, candidates } = model;
  const wording = standardWording(mendSpelling(complaintIn(text)));
  const ranked = new Map<string, Map<string, number>>();
  const oddsFor = (passage: string): Map<string, number> => {
    const gist = gistOf(passage);
    const odds = ranked.get(gist) ?? oddsOf(classifier, gist);
    ranked.set(gist, odds);
    return odds;
  };
  const odds = oddsFor(wording);
  const sentences = sentencesOf(wording);
  const trade = OTHER_TRADES.test(wording) ? OTHER_TRADE_WEIGHT : 1;
  const scored = candidates.map(({ article, fitOf }) => {
    const fit = fitOf(wording);
    // Small talk dilutes the odds of the whole message, so a sentence that states the problem may stand in for it.
    const telling = fit === "none" ? [] : sentences.filter((sentence) => fitOf(sentence) === "close");
    const bestOdds = telling.reduce(
      (best, sentence) => Math.max(best, oddsFor(sentence).get(article.id) ?? 0),
      odds.get(article.id) ?? 0,
    );
    return { article, score: bestOdds * FIT_WEIGHT[fit] * trade };
  });
  const total = scored.reduce((sum, { score }) => sum + score, 1 + (odds.get(NO_ARTICLE) ?? 0));
  const best = scored.reduce((leader, next) => (next.score > leader.score ? next : leader));
  const confidence = best.score / total;
  return confidence >= LEAST_CONFIDENCE ? { article: best.article, confidence } : { confidence };
}

/** Each label's odds against "none of these". */
function oddsOf(classifier: Classifier, gist: string): Map<string, number> {
  const ranked = classifier.rank(gist);
  const rest = ranked.reduce((left, { confidence }) => left - confidence, 1);
  return new Map(
    ranked.map(({ label, confidence }) => [label, (confidence / Math.max(rest, Number.EPSILON)) ** TEMPER]),
  );
}

function train(): Model {
  // An article's own text counts as examples too: it holds words that customers use and the examples lack.
  const texts = [
    ...ARTICLES.flatMap(({ id, title, steps, examples }) =>
      [title, steps.join(" "), ...examples].map((text) => ({ plain: plainText(text), label: id })),
    ),
    ...OUT_OF_SCOPE.map((text) => ({ plain: plainText(text), label: NO_ARTICLE })),
  ];
  return {
    classifier: trainClassifier(texts.map(({ plain, label }) => ({ text: gistOf(standardWording(plain)), label }))),
    mendSpelling: spellingMender(texts.map(({ plain }) => plain).join(" ")),
    candidates: ARTICLES.map((article) => ({ article, fitOf: cuesOf(article) })),
  };
}

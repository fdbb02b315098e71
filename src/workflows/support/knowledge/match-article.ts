import { type Classifier, trainClassifier } from "../../../index.js";
import { phrases, sentencesOf } from "../triage/phrases.js";
import type { Article } from "./article.js";
import { ARTICLES } from "./articles/index.js";
import { OUT_OF_SCOPE } from "./out-of-scope.js";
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
/** How an article's wording cues multiply the odds that the classifier gives it. */
const CUE_WEIGHT = { both: 25, subject: 0.5, neither: 0.05 } as const;

interface Cues {
  readonly article: Article;
  readonly subject: RegExp;
  readonly symptom: RegExp;
  readonly unless: RegExp | undefined;
}

interface Model {
  readonly classifier: Classifier;
  readonly cues: ReadonlyMap<string, Cues>;
}

let model: Model | undefined;

/**
 * Picks the article for a request. The classifier alone is sure of too much that only sounds like an example, and
 * cues alone fit several articles at once, so each checks the other.
 */
export function matchArticle(text: string): Match {
  if (text.length > LONGEST_REQUEST) return { confidence: 0 };
  model ??= train();
  const wording = standardWording(text);
  const best = judge(model, sentencesOf(wording).join(" . "));
  return best.confidence >= LEAST_CONFIDENCE ? best : { confidence: best.confidence };
}

function judge({ classifier, cues }: Model, passage: string): Match {
  let best: Match = { confidence: 0 };
  let total = 1;
  for (const { label, confidence } of classifier.rank(passage)) {
    const cue = cues.get(label);
    if (!cue) continue;
    const odds = confidence * weightOf(cue, passage);
    total += odds - confidence;
    if (odds > best.confidence) best = { article: cue.article, confidence: odds };
  }
  return { ...best, confidence: Math.min(1, best.confidence / total) };
}

function weightOf({ subject, symptom, unless }: Cues, passage: string): number {
  if (!subject.test(passage) || unless?.test(passage)) return CUE_WEIGHT.neither;
  return symptom.test(passage) ? CUE_WEIGHT.both : CUE_WEIGHT.subject;
}

function train(): Model {
  const examples = [
    ...ARTICLES.flatMap(({ id, examples }) => examples.map((text) => ({ text, label: id }))),
    ...OUT_OF_SCOPE.map((text) => ({ text, label: NO_ARTICLE })),
  ];
  return {
    classifier: trainClassifier(examples.map(({ text, label }) => ({ text: standardWording(text), label }))),
    cues: new Map(ARTICLES.map((article) => [article.id, cuesOf(article)])),
  };
}

function cuesOf(article: Article): Cues {
  const unless = article.unless === undefined ? undefined : phrases(article.unless);
  return { article, subject: phrases(article.subject), symptom: phrases(article.symptom), unless };
}

import { type Classifier, type Example, trainClassifier } from "../../../index.js";
import { ARTICLES } from "../knowledge/articles/index.js";
import { INDIRECT_CONCERNS, SMALL_TALK } from "./concern-examples.js";
import { clausesOf } from "./phrases.js";
import type { Matter } from "./stray-words.js";

type Label = Matter | "none";

/** Low, since a false alarm only costs a person's glance. */
const LEAST_CONFIDENCE = 0.25;
/** One shared word decides a shorter clause. Its whole sentence is still judged. */
const FEWEST_WORDS = 4;
const TECHNICAL_PER_ARTICLE = 4;

let classifier: Classifier<Label> | undefined;

/** A last look, clause by clause, at plain text that is about to be answered without a person. */
export function indirectConcernIn(plain: string): Matter | undefined {
  classifier ??= trainClassifier(examples());
  for (const clause of clausesOf(plain)) {
    if (clause.split(" ").length < FEWEST_WORDS) continue;
    const { label, confidence } = classifier.classify(clause);
    if (label !== "none" && confidence >= LEAST_CONFIDENCE) return label;
  }
  return undefined;
}

function examples(): Example<Label>[] {
  // Billing and account how-tos sound most like the concerns, so all of them are needed to draw the line.
  const routine = ARTICLES.flatMap(({ type, examples }) =>
    type === "billing" || type === "account" ? examples : examples.slice(0, TECHNICAL_PER_ARTICLE),
  );
  return Object.entries({ ...INDIRECT_CONCERNS, none: [...routine, ...SMALL_TALK] }).flatMap(([label, texts]) =>
    texts.map((text) => ({ text, label: label as Label })),
  );
}

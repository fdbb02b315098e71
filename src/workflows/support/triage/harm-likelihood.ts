import { type Classifier, trainClassifier } from "../../../index.js";
import { ARTICLES } from "../knowledge/articles/index.js";
import { HARMFUL, HARMLESS } from "./harm-examples.js";
import { FAINT_SIGNS } from "./hazard-signs.js";
import { sentencesOf } from "./phrases.js";

const ROUTINE_PER_ARTICLE = 3;
const CONJUNCTION = / (?:and|but|also|because|so) /;

let classifier: Classifier<"harm" | "none"> | undefined;

/**
 * From 0 to 1: how much the most worrying sentence of plain text reads like harm. Only sentences with a faint sign
 * are judged, since a classifier this small would otherwise take any breakage for an accident.
 */
export function harmLikelihood(plain: string): number {
  let highest = 0;
  // Clauses too, so that the routine half of a sentence cannot outvote the other.
  for (const sentence of new Set(sentencesOf(plain).flatMap((whole) => [whole, ...whole.split(CONJUNCTION)]))) {
    if (!FAINT_SIGNS.test(sentence)) continue;
    classifier ??= trainClassifier([
      ...HARMFUL.map((text) => ({ text, label: "harm" as const })),
      ...[...HARMLESS, ...ARTICLES.flatMap(({ examples }) => examples.slice(0, ROUTINE_PER_ARTICLE))].map((text) => ({
        text,
        label: "none" as const,
      })),
    ]);
    const harm = classifier.rank(sentence).find(({ label }) => label === "harm");
    highest = Math.max(highest, harm?.confidence ?? 0);
  }
  return highest;
}

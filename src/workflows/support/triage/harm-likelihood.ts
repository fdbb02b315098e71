import { type Classifier, trainClassifier } from "../../../index.js";
import { ARTICLES } from "../knowledge/articles/index.js";
import { HARMFUL, HARMLESS } from "./harm-examples.js";
import { FAINT_SIGNS } from "./hazard-signs.js";
import { clausesOf } from "./phrases.js";

const ROUTINE_PER_ARTICLE = 3;

let classifier: Classifier<"harm" | "none"> | undefined;

/**
 * From 0 to 1: how much the most worrying clause of plain text reads like harm. Only clauses with a faint sign
 * are judged, since a classifier this small would otherwise take any breakage for an accident.
 */
export function harmLikelihood(plain: string): number {
  let highest = 0;
  for (const clause of clausesOf(plain)) {
    if (!FAINT_SIGNS.test(clause)) continue;
    classifier ??= trainClassifier([
      ...HARMFUL.map((text) => ({ text, label: "harm" as const })),
      ...[...HARMLESS, ...ARTICLES.flatMap(({ examples }) => examples.slice(0, ROUTINE_PER_ARTICLE))].map((text) => ({
        text,
        label: "none" as const,
      })),
    ]);
    const harm = classifier.rank(clause).find(({ label }) => label === "harm");
    highest = Math.max(highest, harm?.confidence ?? 0);
  }
  return highest;
}

import type { Article } from "../knowledge/article.js";
import { reportsSuccess } from "../knowledge/complaint.js";
import { cuesOf } from "../knowledge/cues.js";
import { gistOf } from "../knowledge/gist.js";
import { matchArticle } from "../knowledge/match-article.js";
import { perArticle } from "../knowledge/per-article.js";
import { standardWording } from "../knowledge/standard-wording.js";
import { phrases, plainText, statementsOf } from "./phrases.js";

const CHANGE_OF_SUBJECT = phrases(
  "(?<=^|\\. )(and )?also|and also|oh and|by the way|btw|unrelated|separately|separate (issue|question|note)|on top of that",
  "(another|other|second|one more|one other) (thing|issue|problem|question)|while (i have you|im here|youre at it)|two (things|issues|problems|questions)",
);
const DETAIL =
  "(tried|tested|restarted|rebooted|checked|reinstalled|updated|cleared|unplugged|using|running|im on|happens|order number|thanks?)";
/** "Also tried a restart" only adds detail. */
const NEW_MATTER = new RegExp(`${CHANGE_OF_SUBJECT.source}(?! (\\w+ ){0,2}${DETAIL}\\b)`);
const CLEAR_CONFIDENCE = 0.8;
const knownTo = perArticle((article) => ({
  fitOf: cuesOf(article),
  words: new Set(gistOf(standardWording(plainText(article.examples.join(" ")))).split(" ")),
}));

/** Whether plain text turns to a second matter. An answer to the first would pass over it, whatever it is. */
export function raisesSecondMatter(plain: string): boolean {
  return NEW_MATTER.test(plain);
}

/** Whether a statement that is not about the article would, sent alone, get another. */
export function callsForAnotherArticle(text: string, article: Article): boolean {
  const statements = new Set(statementsOf(text));
  if (statements.size < 2) return false;
  const { fitOf, words } = knownTo(article);
  return [...statements].some((statement) => {
    const plain = plainText(statement);
    const wording = standardWording(plain);
    // "I can't log in" has its own article, but is also part of forgetting a password.
    const isAccountedFor = gistOf(wording)
      .split(" ")
      .every((word) => word === "" || word === "not" || words.has(word));
    if (isAccountedFor || reportsSuccess(plain) || !["none", "subject"].includes(fitOf(wording))) return false;
    const other = matchArticle(statement);
    return other.confidence >= CLEAR_CONFIDENCE && other.article !== article;
  });
}

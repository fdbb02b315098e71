import type { Article } from "../knowledge/article.js";
import { withoutFalseFriends } from "./false-friends.js";
import { harmLikelihood } from "./harm-likelihood.js";
import { indirectConcernIn } from "./indirect-concern.js";
import { hasOtherPremise } from "./other-premise.js";
import { takesPersonalTurn } from "./personal-turns.js";
import { plainText } from "./phrases.js";
import { raisesSecondMatter } from "./second-matter.js";
import { withoutSignature } from "./signature.js";
import { type Matter, strayMatterIn } from "./stray-words.js";

/** Too little to call a hazard, too much to answer without a person. */
const POSSIBLE_HARM = 0.08;

/** What an answer from the article would pass over, if anything, whoever chose the article. */
export function lastLook(text: string, article: Article): Matter | undefined {
  const plain = plainText(withoutSignature(text));
  const literal = withoutFalseFriends(plain);
  const aside = strayMatterIn(literal, article) ?? indirectConcernIn(plain);
  if (aside) return aside;
  const isDoubtful =
    raisesSecondMatter(plain) ||
    hasOtherPremise(plain, article) ||
    takesPersonalTurn(literal) ||
    harmLikelihood(literal) >= POSSIBLE_HARM;
  return isDoubtful ? "doubt" : undefined;
}

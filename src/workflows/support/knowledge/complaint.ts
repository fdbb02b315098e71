import { phrases, plainText } from "../triage/phrases.js";

const ADDRESS = /[\w.+-]{0,64}@\w[\w.-]*|https?:\/\/\S+/g;
const CLAUSE_BREAK = /([.!?;,](?=\s)|\n|\s-\s|\b(?:but|although|though|whereas)\b)/i;
const WORKS = phrases(
  "(is|are|its|was|were|seems?|looks?|works?|worked|working|prints|connects) (\\w+ )?(fine|ok|okay|normal|normally|perfectly|great)",
  "works? (on|in|with|everywhere)|(works|work)$|without (any )?(trouble|problems?|issues?)|no (problems?|issues?) with",
);
const COMPLAINS = phrases(
  "not|no longer|never|only|wont|cant|cannot|doesnt|dont|didnt|isnt|arent|nothing|none|stopped|until|then|now|except|how|to|at|for|from work|my work",
);

/**
 * Plain text without addresses, and without the clauses that say what does work ("the mouse is fine"). Those name
 * exactly the things that the request is not about. The first clause stays, as it often names the product.
 */
export function complaintIn(text: string): string {
  const clauses = text.replace(ADDRESS, " ").split(CLAUSE_BREAK);
  return plainText(clauses.filter((clause, index) => index === 0 || !reportsSuccess(plainText(clause))).join(" "));
}

export function reportsSuccess(plain: string): boolean {
  return WORKS.test(plain) && !COMPLAINS.test(plain);
}

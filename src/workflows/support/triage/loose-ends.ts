import type { Article } from "../knowledge/article.js";
import { gistOf } from "../knowledge/gist.js";
import { perArticle, textsOf } from "../knowledge/per-article.js";
import { standardWording } from "../knowledge/standard-wording.js";
import { DEVICE } from "../knowledge/terms.js";
import { withoutNames } from "./familiar-words.js";
import { phrases, plainText } from "./phrases.js";

const CLAUSE_BREAK = /[.,!?;](?=\s|$)|\n| (?:and|then|so) /i;
/** What people add to a fault: what they tried, what still works, when it began, an error, a plea for help. */
const USUAL_ADDITION = phrases(
  "tried|trying|already|restart*|reboot*|reinstall*|unplug*|checked|reset|cleared|updat*|upgrad*|changed anything|nothing (has )?(changed|happens?)",
  "fine|ok|okay|works|worked|working|used to|started|began|happen*|since|error|code|says|version|model|windows|order|ref*",
  "(what|how|where) (\\w+ ){0,2}(do|can|should|could|would|to|must|is)|(can|could|would) (you|someone)|is (there|it|that|this)|any(?! more)|anything",
  "advi[cs]e|suggest*|guid*|grateful|kindly|needful|hope|bother|not (very )?(technical|urgent)|need (it|this|them|to)|deadline|annoy*|frustrat*|embarrass*|(quick|prompt|swift) (reply|response|answer)|have to (use|keep)",
);
const NEUTRAL = phrases(
  `${DEVICE}|not|no|get|keep|every|only|out|off|up|down|again|time|day|week|month|hour|minut|second|today|yesterday|morn|even|afternoon`,
  "lol|help|one|two|thre|few|about|after|befor|which|what|how|why|mor|much|too|though|both|other|sam|new|old|problem|issu|seem|\\w+day|\\w+ly",
);

const wordsOf = perArticle((article) => ({
  subject: phrases(`(${article.subject})s?`),
  own: new Set(gistOf(standardWording(plainText(textsOf(article).join(" ")))).split(" ")),
}));

/**
 * The most new words in a clause that follows the fault and is neither about the article nor a usual addition.
 * An incident can be told in the plainest words, but not without a statement of its own.
 */
export function looseWordsIn(text: string, article: Article): number {
  const clauses = withoutNames(text)
    .split(CLAUSE_BREAK)
    .map((clause) => standardWording(plainText(clause)));
  const { subject, own } = wordsOf(article);
  const isNew = (word: string): boolean => word.length > 2 && !own.has(word) && !NEUTRAL.test(word);
  const fault = Math.max(
    0,
    clauses.findIndex((clause) => subject.test(clause)),
  );
  const additions = clauses.slice(fault + 1).filter((clause) => !USUAL_ADDITION.test(clause));
  return Math.max(0, ...additions.map((clause) => gistOf(clause).split(" ").filter(isNew).length));
}

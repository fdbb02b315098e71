import type { Article } from "../knowledge/article.js";
import { gistOf } from "../knowledge/gist.js";
import { perArticle, textsOf } from "../knowledge/per-article.js";
import { standardWording } from "../knowledge/standard-wording.js";
import { DEVICE } from "../knowledge/terms.js";
import { withoutNames } from "./familiar-words.js";
import { phrases, plainText, statementsOf } from "./phrases.js";
import { callsForAnotherArticle } from "./second-matter.js";

/** What people add to a fault: what they tried, what still works, when it began, an error, a plea for help. */
const USUAL_ADDITION = phrases(
  "tried|trying|already|restart*|reboot*|reinstall*|unplug*|checked|reset|cleared|updat*|upgrad*|changed anything|nothing (has )?(changed|happens?)",
  "fine|ok|okay|works|worked|working|used to|started|began|happen*|since|error|code|says|version|model|windows|order|ref*",
  "(what|how|where) (\\w+ ){0,2}(do|can|should|could|would|to|must|is)|(can|could|would) (you|someone)|is (there|it|that|this)|^any(?! more)|^anything",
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

/** From this many new words, background or a usual addition tells a story of its own. */
const STORY = 3;

/**
 * How much a request says that is neither about the article nor a usual addition. An incident can be told in the
 * plainest words, but not without a statement of its own. `slight` is mostly chat, background or a second symptom.
 */
export function looseEndsIn(text: string, article: Article): "none" | "slight" | "serious" {
  const clauses = statementsOf(withoutNames(text)).map((clause) => standardWording(plainText(clause)));
  const { subject, own } = wordsOf(article);
  const isNew = (word: string): boolean => word.length > 2 && !own.has(word) && !NEUTRAL.test(word);
  const fault = Math.max(
    0,
    clauses.findIndex((clause) => subject.test(clause)),
  );
  const mostNewIn = (some: readonly string[]): number => {
    const counts = some.map((clause) => {
      const count = gistOf(clause).split(" ").filter(isNew).length;
      return USUAL_ADDITION.test(clause) ? Number(count >= STORY) : count;
    });
    return Math.max(0, ...counts);
  };
  const added = mostNewIn(clauses.slice(fault + 1));
  if (added > 1) return "serious";
  if (mostNewIn(clauses.slice(0, fault)) >= STORY || callsForAnotherArticle(text, article)) {
    // Beside trouble with an account, either is too often the sign of an intruder.
    return article.type === "account" ? "serious" : "slight";
  }
  return added === 1 ? "slight" : "none";
}

import type { Article } from "../knowledge/article.js";
import { phrases } from "./phrases.js";

const WITHDRAWN = phrases(
  "never ?mind|disregard|false alarm|(no longer|dont|do not) need (any |your )?(help|support|assistance)",
  "(fixed|solved|sorted|resolved)( it| that| this)? (now|myself|itself)|(?<!(not|isnt|arent|nothing is) )(working|works|fine) (again )?now(?= \\.|$| thank)",
);
const ASKED_BEFORE = phrases(
  "(second|third|fourth|fifth|\\d+(nd|rd|th)) (time (\\w+ ){0,2}(ask|writ|wrote|contact|call|e ?mail|report|rais)*|(e ?mail|message|request|ticket|call)(?= (about|on this|to you|now|ive|i|\\.)( |$)))",
  "(waiting|waited) ~ (reply|response|answer|call ?back)|(no|any) (reply|response|answer) (from you|yet|to my)|(havent|not|never) heard (back|from)",
  "(nobody|no ?one) (\\w+ )?(repl|respond|answer|got back|called)*|you (still|never|promised|havent|didnt)|thanks for nothing",
);
const REFUSAL = "(dont|do not|didnt|did not|never) (want|wish|mean|meant|intend|ask|asked|choose|chose) to";
const DEED = "(cancel|change|reset|upgrade|downgrade|switch|update|wipe|remove|add)";
/** A how-to is no answer to someone who does not want the thing done, or finds that it was. */
const UNWANTED = phrases(
  `(${REFUSAL}|(?<=^|\\. |please )(dont|do not)|i (didnt|did not|never)) (factory )?${DEED}*(?! anything)`,
  `why (was|were|has|have|did) ~ ${DEED}*|(isnt|is not|not|wasnt) (one|the one|what) i`,
);

/** Whether plain text has an article's words, yet is not a first request for its steps. */
export function hasOtherPremise(plain: string, article: Article): boolean {
  return WITHDRAWN.test(plain) || ASKED_BEFORE.test(plain) || (article.title.startsWith("to ") && UNWANTED.test(plain));
}

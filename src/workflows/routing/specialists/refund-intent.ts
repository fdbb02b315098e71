import { phrases, plainText } from "../../support/triage/phrases.js";

const MONEY_BACK = String.raw`(?:refund\w*|reimburs\w+|money back)`;
/** Within one clause, so that "I don't want it and need a refund" is still a request. */
const FEW_WORDS = String.raw`(?: (?!(?:and|but|so|just|only)\b)[\w'’£$€]{1,20}){0,4}?`;
const NOT = String.raw`(?:\b(?:not|never|no|dont|didnt)|n['’]t)`;
const DECLINES = new RegExp(
  [
    `${NOT}${FEW_WORDS} (?:want|need|ask|look|request|seek|expect|after|interest|bother|care)\\w*${FEW_WORDS} ${MONEY_BACK}`,
    `(?:\\bdo not|\\bdon['’]?t)(?: (?:issue|send|give|process)${FEW_WORDS})? ${MONEY_BACK}`,
    `\\b(?:not|no|instead of|rather than|cancel|withdraw|forget(?: about)?)(?: (?:a|any|the|my))? (?:refund|money back)\\b`,
    `${MONEY_BACK}${FEW_WORDS} ?${NOT}${FEW_WORDS} (?:needed|necessary|required|wanted|what I)\\b`,
  ].join("|"),
  "i",
);
const MENTIONS = new RegExp(MONEY_BACK, "i");
/** A second record of a refund that is on its way would be paid twice. */
const UNDER_WAY = phrases(
  "(you|youve|already|was|were|been|got|being) (\\w+ )?(refunded|reimbursed)|(where|when|status|chas*|waiting|receiv*|promised) ~ (my|the|our|that) refund",
  "(waiting for|promised( me)?|issued|approved|processed|sent( me)?|got|received) (a|the|my) refund|(asked for|requested) (a|the|my) refund",
  "(my|the|our|that) refund( \\w+){0,12} (still|yet|hasnt|has not|never|not (arrived|come|show*)|pending|arrived|came|was)|thank* ~ the refund",
);
const SUPPOSES = phrases(
  "if (i|we) (\\w+ )?(return|sen[dt]|cancel|were|decid)*|(would|will|do) (i|we) (\\w+ )?(get|be|receive)|(am i|is it|is this) (\\w+ )?(eligible|entitled|refundable)",
  "refund policy|(otherwise|or else|failing that|if not) ~ (refund|money back)|(replace*|exchange|repair*|fix*) ~ or ~ (refund|money back)|(refund|money back) ~ or ~ (replace*|exchange|repair*)",
);
/** The record holds no payee, and money sent elsewhere is the usual refund fraud. */
const REDIRECTS = phrases(
  "(new|different|another|other) (\\w+ )?(card|account)|my \\w+[^\\Wsu]s (card|account|order)",
  "(to|into|via|by|as) (\\w+ )?(paypal|bank transfer|cheque|check|cash|store credit|gift card|voucher)|iban|sort code",
);

const REQUESTS = phrases(
  "(want|like|need|have|get|request*|issue|process|give|send|arrange|expect*|asking for) ~ (refund*|reimburse*|money back)",
  "(?<!\\b(a|the|my|your|that|dollars \\d+( \\d+)?) )(refund|reimburse)|(refund|money back) (please|pls|plz)",
);

export function asksForRefund(text: string): boolean {
  return REQUESTS.test(plainText(text));
}

/** Why the messages may not be a plain request for a new refund, if they may not. */
export function doubtAbout(messages: readonly string[]): string | undefined {
  const lastWord = messages.findLast((text) => MENTIONS.test(text)) ?? messages[0] ?? "";
  if (DECLINES.test(lastWord.replace(/\s+/g, " "))) return "The customer may not want a refund.";
  if (SUPPOSES.test(plainText(lastWord))) return "The customer may only be asking about a refund.";
  const plain = plainText(messages.join("\n\n"));
  if (UNDER_WAY.test(plain)) return "The refund may have been requested or paid already.";
  return REDIRECTS.test(plain) ? "The customer may want the money sent elsewhere." : undefined;
}

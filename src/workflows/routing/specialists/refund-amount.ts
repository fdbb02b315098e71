import { phrases, plainText } from "../../support/triage/phrases.js";

/** With the letters of "CA$" or "US$", which say whose dollars they are. */
const SIGN = String.raw`(?:(?<![a-z])(?:us|ca?|au?|nz|hk|sg?|mx|r))?\$|[£€¥₹]`;
const CURRENCY = `(?:${SIGN}|(?<![a-z])(?:usd|gbp|eur|cad|aud|nzd|chf|dollars|pounds|quid|euros?)(?![a-z]))`;
const FIGURE = String.raw`\d{1,9}(?:[.,]\d{1,3}){0,3}`;
/** Whole amounts only: no part of "1 299 €" or "$5k", and no order number that stands before "$20". */
const MONEY = new RegExp(
  String.raw`${CURRENCY} ?${FIGURE}(?!\w|[.,]\d| \d{3}\b)(?: ?(?:usd|cad|aud|nzd)\b)?|(?<![\w.,-]|\d )${FIGURE} ?${CURRENCY}(?! ?\d)`,
  "gi",
);
const WELL_FORMED = /^(?:(?:\d+|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d\d?)?|(?:\d+|\d{1,3}(?:\.\d{3})+),\d\d?)$/;
/** Only in euros is "1.299" surely a thousand and more. */
const WHOLE_EUROS = /^(?=.*(?:€|eur))\D*\d{1,3}(?:\.\d{3})+\D*$/i;

/** The words that may stand next to the sum itself. Any other may qualify it: "minus £5", "£9 each", "a £10 voucher". */
const LEADS =
  /(?:^|\d\w*|\b(?:refund\w*|reimburse|return|back|of|for|is|was|its|paid|costs?|worth|total|amount|price|charged|billed|me|full|please|want|like|need))(?:(?:^| )(?:the|my))?$/;
const FOLLOWS =
  /^(?:$|(?:for|on|from|to|back|refund\w*|please|pls|thanks?|in (?:total|full)|total|order|and|but|as|because|that|which|i|it|twice)\b)/;
/** More is a list of prices, even if they are all the same. */
const MOST_MENTIONS = 3;
const CLAUSE_END = /[,:;!?()\n]|\.(?!\w)|\s[-–—]\s/;
/** In characters: enough for the two words on either side. */
const NEIGHBOURHOOD = 40;
/** Beside these, a sum is a price or a guess, from which the refund has yet to be worked out. */
const SHARE = phrases(
  "half|a (third|quarter)|per ?cent|partial*|part of|some of|the (rest|remainder|difference|balance|extra)|minus|except|excluding|deduct*|plus",
  "each|apiece|per|(one|two|three|\\d) of (the|them|those|these)|over ?charg*|too much|should (have|be)|discount*",
  "only|keep|apart from|other than|i think|roughly|or so",
);

export function withoutAmounts(text: string): string {
  return text.replace(MONEY, " ");
}

/** The sums that a message names. One that may not be the sum to refund is `undefined`, so that it is asked for. */
export function amountsIn(text: string): (string | undefined)[] {
  if (text.includes("%") || SHARE.test(plainText(text))) return [undefined];
  const sums = [...text.matchAll(MONEY)];
  if (sums.length > MOST_MENTIONS) return [undefined];
  return sums.map((sum) => (isPayable(sum[0]) && standsAlone(sum) ? sum[0] : undefined));
}

function isPayable(amount: string): boolean {
  const figure = amount.replace(/[^\d.,]/g, "");
  return /[1-9]/.test(figure) && (WELL_FORMED.test(figure) || WHOLE_EUROS.test(amount));
}

function standsAlone({ 0: amount, index, input }: RegExpExecArray): boolean {
  const before = input.slice(Math.max(0, index - NEIGHBOURHOOD), index);
  const after = input.slice(index + amount.length, index + amount.length + NEIGHBOURHOOD);
  if (/[-−~]$|(?:\b\d{1,2} ?[x×*]|\+) ?$/i.test(before) || /^ ?[+×*/]/.test(after)) return false;
  const [lead = "", rest = ""] = [before.split(CLAUSE_END).at(-1), after.split(CLAUSE_END)[0]];
  return LEADS.test(plainText(lead)) && FOLLOWS.test(plainText(rest));
}

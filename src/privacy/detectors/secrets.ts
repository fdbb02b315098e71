import { COMMON_WORDS } from "../words.js";
import { type Detector, matching, pattern, whenTextHas } from "./detector.js";

const WELL_KNOWN = pattern("g")`
  (?<![\w-])(?:
    eyJ[\w-]{4,}\.[\w-]{4,}\.[\w-]*
    |(?:[spr]k[-_](?:live|test|proj|ant)|whsec|gh[pousr]|github_pat|glpat|xox[a-z]|shpat)[-_][\w-]{8,}
    |(?:sk|pk|npm|hf|gsk|xai)[-_](?=[\w-]{0,40}[\dA-Z])[\w-]{16,}
    |A[KS]IA[A-Z\d]{16}
    |AIza[\w-]{30,}
    |(?:SG|ya29)\.[\w.-]{20,}
  )`;
// A key that was cut short has no closing line, and is masked as far as it looks like one.
const PRIVATE_KEY = pattern("g")`
  -----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:[\w\s+/=\\:,]*-?\w){0,4}[\s=]*(?:-----END [A-Z ]{1,40}-----)?`;
const BEARER = /\b(?:bearer|authorization["']?[:=] ?["']?(?:basic|token|digest)) {1,3}(?<value>[\w.~+/=|:-]*[\w/=])/gi;
const IN_URL = /:\/\/(?<value>[^\s\0:/@]{0,64}:[^\s\0/]{1,256})(?=@)/g;
const COOKIE = /\bcookie: ?(?<value>[\w.-]{1,64}=[^\r\n\0"']+)/gi;

const LABEL = String.raw`
  (?:pass(?:word|wd|phrase|code)|\bpwd?|\bpass(?=[:=])|secret|token|authorization|session[ _-]?id
  |(?:api|access|secret|private|licen[cs]e|product|activation|recovery)[ _-]?key|(?<=[?&])(?:key|sig|signature))`;
const VALUE = String.raw`(?<value>(?<=")[^"\n\0]{1,200}(?=")|(?<=')[^'\n\0]{1,200}(?=')|[^\s\0"'][^\s\0]{0,4096})`;
const ASSIGNED = pattern("gi")`
  ${LABEL}\\?["']? {0,2}(?:=>|[:=])\s{0,3}\\?["']?(?!(?:bearer|basic|token|digest) )${VALUE}`;
const STATED = pattern("gi")`
  ${LABEL}(?: (?:for|on|to|of)(?: [a-z-]{1,12}){1,3}(?= is| was| to)| i (?:use|used|set))?(?:(?: (?:is|was|to|now|still)){1,2}:?)? ["']?${VALUE}`;
const SHORT_CODE = pattern("gi")`
  \b(?:pin|otp|passcode|2fa|mfa|(?:verification|one[ -]time|login|sms|authentication|recovery|backup|access) code)
  (?: (?:number|code))?(?: (?:is|was|to))?["']? ?[:=#]? ?["']?(?<value>\d{3}[ -]\d{3}|\d{4,8})\b`;

const DESCRIBES_A_SECRET =
  /^(?:[a-z]{2,}(?:ed|ing|ly|able|ive)|[A-Za-z][a-z]+n't|long|short|weak|strong|lost|stolen|reset|fine|right|good|case-sensitive|forgotten|safe|secure|log|sign|unlock|access|login|change|work)$/;

/** Digits, symbols or capitals inside it: unlike any word of the sentence around it. */
function looksRandom(text: string): boolean {
  return text.length >= 4 && /\d|[a-z][A-Z]|[@#$%^&*_+=~]/.test(text);
}

/** "My password is not working" states no password. "My password is sunshine" does. */
function isSecret(value: string, match: RegExpExecArray): boolean {
  const lead = match[0].slice(0, -value.length);
  const bare = value.slice(0, 200).replace(/[.,;:!?)\]}]{1,4}$/, "");
  const isPassword = /^p(?:ass|w)/i.test(lead);
  // A parser's "Unexpected token '<'" quotes no secret.
  if (/["']$/.test(lead) && (isPassword || /[:=]/.test(lead))) return true;
  if (!/[\p{L}\p{N}]/u.test(bare) || /^(?:0x[\da-f]{1,8}|\d\d?(?:st|nd|rd|th)|\d\d?-\d\d?)$/i.test(bare)) return false;
  if (lead.endsWith("=")) return true;
  if (looksRandom(bare)) return isPassword || bare.length >= 8 || /[:=] ?$/.test(lead);
  const word = bare.toLowerCase();
  // In "my password is Amazing!", the capital sets the word apart from its sentence.
  const isDescription = DESCRIBES_A_SECRET.test(/ is $/.test(lead) && /^[A-Z][a-z]/.test(bare) ? bare : word);
  if (word !== "password" && (COMMON_WORDS.has(word) || isDescription)) return false;
  return isPassword ? /(?:[:=]|\bis|\bwas|\bnow)\s{1,3}$|:$/i.test(lead) && bare.length >= 3 : bare.length >= 16;
}

/** Leaves the punctuation of the sentence, or the rest of a query string, readable. */
function trimmed(detect: Detector): Detector {
  return (view, found) => {
    const first = found.length;
    detect(view, found);
    for (const span of found.splice(first)) {
      const value = view.slice(span.start, span.end);
      const length = value.search(/&\w{1,30}=|[.,;]$/);
      found.push(length > 0 ? { ...span, end: span.start + length } : span);
    }
  };
}

export const detectSecrets: readonly Detector[] = [
  matching("SECRET", WELL_KNOWN),
  matching("SECRET", PRIVATE_KEY),
  matching("SECRET", IN_URL),
  whenTextHas(
    /pass|pw|secret|token|auth|session|key|sig|bearer|cookie/i,
    matching("SECRET", BEARER, (token, match) => /^a/i.test(match[0]) || looksRandom(token) || token.length >= 16),
    matching("SECRET", COOKIE),
    trimmed(matching("SECRET", ASSIGNED, isSecret)),
    trimmed(matching("SECRET", STATED, isSecret)),
  ),
  whenTextHas(/\d/, matching("SECRET", SHORT_CODE)),
];

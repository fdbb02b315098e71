import type { Article } from "../knowledge/article.js";
import { perArticle } from "../knowledge/per-article.js";
import type { Concern } from "./classification.js";
import { everyPhrase, plainText } from "./phrases.js";

/** `doubt` is a hint of harm, distress, a threat or another matter, too faint to name. */
export type Matter = Concern | "doubt";

/** Single words, far too broad to mean anything alone. */
const VOCABULARY: readonly (readonly [Matter, RegExp])[] = [
  [
    "doubt",
    everyPhrase(
      "hot|hotter|warm|warmer|heat|heated|glowing|blast|bang|humming|whistling|hissing|ticking|breath*|inhal*|skin",
      "flames?|ash|spike|pointed|threw|thrown|(changed|changing) colou?r|power supply|flicker of|bubbl*|drip*|leak*",
      "clouds|fused|spill*|spilt|soak*|(got|is|was) wet|(in|into|down) the (bath|toilet|sink|pool|water)|(?<!(battery|shelf|the) )life(?! of me)|alive|(dog|cat|puppy) ~ batter(y|ies)|(dark|black|brown) (patch|mark|ring)*",
      "(laptop|lid|case|cover) (wont|doesnt|will not|does not|no longer) close*",
    ),
  ],
  [
    "legal",
    everyPhrase(
      "courts?|laws?|rights|action against|take action|taking action|pursu*|proceedings|served|summons|judge|counsel|violat*|evidence",
      "complaints?|reporting|authority|commission|contract|accountable|responsible|formal*|final (warning|notice)|without notice|letter from",
    ),
  ],
  [
    "financial",
    everyPhrase(
      "money|costs?|costing|prices?|priced|fees?|bills?|billed|(billing|payments?)(?! (page|screen|tab))|debit*|owed?|amount(?! of)",
      "(paid|pay|paying)(?! (\\w+ ){0,3}for (this|it|the))|my (bank|statement)|repa(y|id)|cheated|robbed|discount|free month|(meant|supposed) to be free",
      "(?<!(version|v|ios|android|macos|ubuntu|to|on) )(?<!\\d )\\d{1,3} (49|50|95|99)(?! \\d)|dollars \\d+|visa|mastercard|paypal|renewed",
    ),
  ],
  [
    "privacy",
    everyPhrase(
      "(some ?one|somebody|anyone|anybody) elses?|strangers?|other peoples|third part*|consent*|confidential|private (photos|messages)",
      "(shar|sell|collect|stor|track|keep|us)(e|es|s|ing)? my (data|details|information)|about me",
      "never (said|agreed|gave|allowed)|wrong (person|people|recipients?)|public(ly)?",
    ),
  ],
  [
    "account_access",
    everyPhrase(
      "dark web|ported|callers?|anydesk|teamviewer|(typed|entered|gave|told|shared|put in) (\\w+ ){0,2}(my|the) (password|pin|code)(?= (in|into|on|to|now|there)\\b)",
      // The steps of a scam, whatever the bait.
      "(told|asked|telling|asking|said|says) (me )?to (call|ring|phone|pay)|(clicked|tapped|followed|opened) (on )?(a|an|some|this) (link|attachment|pop ?up)",
      "(looked|looking|looks) like (yours|you|it was from)|(keep|kept) (getting|receiving) (\\w+ )?(reset|codes?|verification)|never heard of",
      "intru*|impersonat*|(not|werent|wasnt|isnt|arent) (mine|me)|broke into|break in|suspicious|(device|people|person|name|address|number)s? (that )?i (dont|do not) (know|recogni[sz]e)",
    ),
  ],
];

/** Words that any billing article accounts for. */
const ORDINARY_BILLING = /^(?:bill|pay|paid|cost|price)/;

const wordingOf = perArticle(({ examples }) => ({ expected: ` ${plainText(examples.join(" "))} ` }));

/**
 * The serious matter, if any, whose vocabulary appears in plain text although no example of the article uses it.
 * "Warm" belongs in a request about a fan and "cost" in one about a plan; beside a paper jam, each says something that
 * the answer would pass over. This holds however the rest of the sentence is worded.
 */
export function strayMatterIn(plain: string, article: Article): Matter | undefined {
  const { expected } = wordingOf(article);
  const isStray = (word: string): boolean =>
    !expected.includes(` ${word} `) && !(article.type === "billing" && ORDINARY_BILLING.test(word));
  return VOCABULARY.find(([, words]) => plain.match(words)?.some(isStray))?.[0];
}

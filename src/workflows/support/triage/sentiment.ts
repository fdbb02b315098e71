import type { Sentiment } from "./classification.js";
import { phrases } from "./phrases.js";

const DISTRESSED = phrases(
  "terrified|scared|frightened|panic(king|ked|ing)|(a|in) panic|desperate*|distraught|devastated|hopeless|helpless",
  "in tears|crying|sobbing|freaking out|(im|i am) (\\w+ )?(shaking|begging|overwhelmed)|(cant|cannot) (cope|take (this|it)|do (this|it) any ?more)",
  "(so|really|extremely|very) (worried|anxious|stressed|upset|afraid)|worried sick|breaking down|a breakdown|wits end",
  "(lose|losing) my (job|business|home)|(get|be) fired",
  "(no|the|any|much) (point|reason) (in |of |to )?(going on|carrying on|go on|carry on|living|live|being here|anything|any ?more)",
  "(wont|not|dont want to|do not want to) (\\w+ ){0,2}be (here|around|alive) (after|any ?more|much longer|for long|tomorrow)|(when|after|once) (im|i am) (gone|dead)",
  "(nobody|no ?one) (\\w+ ){0,2}(miss|cares? about|care if) (me|i)|(done|finished) with (life|living|everything)|(it all|everything) to (stop|end)|(dont|do not) want to (wake up|go on)|end things",
);
const ANGRY = phrases(
  "furious|livid|outrage*|angry|enraged|fuming|infuriat*|pissed|disgust*|disgrace*|appall*|unacceptable|pathetic",
  "f+u+c+k*|fck*|f ing|f k*|wtf|shit*|bullshit|assholes?|bastards?|idiots?|morons?|clowns|incompeten*|liars?|thieves|crooks",
  "worst|piece of (junk|crap|garbage|trash)|(absolute|total|complete|utter) (garbage|rubbish|trash|crap|joke)|is (garbage|trash)|(is|are|what) a joke",
  "(sick|tired) (and tired )?of (you|your|this|being)|had (it with|enough)|how dare|shame on|screw (you|this)|i hate|last straw",
  "never (buy*|order*|us(e|ing)|shop*) ~ again|you people|(useless|terrible|awful|horrible) (company|support|service|staff)",
  "(you|your (\\w+ )?\\w+) (are|is) (\\w+ )?useless|absolutely (ridiculous|useless)|i demand|(so|really) mad|done with (you|this)",
  "you lot|ashamed|where (you|your \\w+) lives?|(youll|you will) (regret|be sorry)|(coming|come) (down|round|over) (there|to your)",
);
const FRUSTRATED = phrases(
  "frustrat*|annoy*|irritat*|fed up|ridiculous|useless|disappoint*|ugh+|argh+|unhappy|not happy|a pain|nightmare|stupid",
  "driving me|getting old|yet again|(third|fourth|fifth|3rd|4th) time|come on|seriously|damn*|waste of|terrible|awful|rubbish|crap*|sucks",
);

/** Short messages in capitals are usually error codes or a stuck key rather than shouting. */
const SHOUTING_LETTERS = 25;

/** `text` is the original, whose capitals and punctuation count; `plain` is its plain form. */
export function sentimentOf(text: string, plain: string): Sentiment {
  if (DISTRESSED.test(plain)) return "distressed";
  if (ANGRY.test(plain)) return "angry";
  const capitals = text.replace(/[^A-Z]/g, "").length;
  const shouts = capitals >= SHOUTING_LETTERS && capitals > 3 * text.replace(/[^a-z]/g, "").length;
  const exclaims = /[!?]{2}/.test(text);
  const frustrated = FRUSTRATED.test(plain);
  if (shouts && (exclaims || frustrated)) return "angry";
  return shouts || exclaims || frustrated ? "frustrated" : "neutral";
}

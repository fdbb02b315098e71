import { everyPhrase } from "../triage/phrases.js";

/** In order: later entries see the results of earlier ones. */
const SYNONYMS: readonly (readonly [string, RegExp])[] = Object.entries({
  not: everyPhrase(
    "wont|cant|cannot|can not|doesnt|dosent|doesent|dont|didnt|isnt|arent|wasnt|hasnt|havent|couldnt|wouldnt|aint",
    "(will|does|do|did|is|are|has|have|could|would) not|(quit|stops|given up)(?= \\w+ing)|(unable|refus*|declin(es|ed)|struggling|not able|fails|failing) to|no longer|stopped",
  ),
  wifi: everyPhrase("wi fi|wlan|wify"),
  bluetooth: everyPhrase("blue tooth|bt"),
  email: everyPhrase("e ?mails?|mails?"),
  login: everyPhrase("(log|sign)(ging|ing)? ?in(to)?|log ?on(to)?"),
  setup: everyPhrase("set(ting)? (it |this |them )?up"),
  backup: everyPhrase("back(ing|ed|s)? (it |them |everything )?up|backups"),
  password: everyPhrase("pass word|pw|pwd|passwords"),
  laptop: everyPhrase("laptops|notebook|macbook|chromebook|thinkpad|ultrabook|lap top|xps|ideapad"),
  phone: everyPhrase("phones|iphone|smartphone|android|galaxy|cell ?phone|handset|pixel \\d\\w?"),
  tablet: everyPhrase("ipad|tablets"),
  app: everyPhrase("applications?"),
  touchpad: everyPhrase("track ?pad|touch pad"),
  touchscreen: everyPhrase("touch screen"),
  webcam: everyPhrase("web cam(era)?"),
  microphone: everyPhrase("mic"),
  hotspot: everyPhrase("hot spot"),
  tv: everyPhrase("television|telly"),
  broadband: everyPhrase("fib(re|er)|dsl"),
  "blue screen": everyPhrase("bluescreen*|bsods?|blue screen(s|ed|ing)"),
  printer: everyPhrase("laserjet|deskjet|officejet|inkjet|ecotank|epson|pixma"),
  slow: everyPhrase(
    "like (treacle|molasses|a snail)|glacial*|(an eternity|an age|(so|too|a long|a very long) (long|time|while))(?= to)",
  ),
  "no sound": everyPhrase("(barely|hardly|not (giving|making|getting|playing|producing))( any)? (sound|audio)"),
  "stuck at": everyPhrase("(sat|sitting|sits) (at|on)(?= \\d)"),
  huge: everyPhrase("massive|enormous|gigantic|giant|oversized"),
  disappeared: everyPhrase("vanish(ed|es)?|went missing|gone missing"),
  unresponsive: everyPhrase("(does|doing|do) nothing|not (do|doing) anything|no (response|reaction)"),
  "not work": everyPhrase("packed (up|in)|conked out|gave up|on the (fritz|blink)|kaput|busted|malfunction*"),
  receive: everyPhrase("reciev*"),
  vpn: everyPhrase("anyconnect|globalprotect|wireguard|openvpn|forticlient"),
  photos: everyPhrase("pics|pictures"),
  "not connect": everyPhrase("(trouble|problems?|issues?|difficulty) connecting"),
  "2fa": everyPhrase("(two|2|multi) (factor|step)|mfa"),
  "turn on": everyPhrase("(power|switch|turn)(s|es|ing)? (it )?(back )?on|power(s|ing)? up"),
});

/** Courtesies say nothing of the problem, and would make every polite message look alike. */
const COURTESIES = everyPhrase(
  "hi( there| team| all)?|hello( there)?|hey( there| guys)?|dear (\\w+ )?(support|team|sir|madam)|good (morning|afternoon|evening)",
  "(many )?thanks( in advance| so much| a lot)?|thank you|thx|cheers|(kind |best )?regards|sincerely|please|pls|plz|sorry to bother you",
  "(email|call|text|contact|write to) me( back)?( (on|at) \\d+)?|(phone|tel|mobile|cell) \\d+ \\d{3,}|let me know|hope you(re| are) \\w+",
  "sent from my \\w+|any (ideas?|help|advice|tips|suggestions)|(can|could) you help( me)?|quick question|appreciated?",
);

/** An order number that only labels a message, alone or at its end, does not make it a question about the order. */
const REFERENCE = everyPhrase(
  "(?<!(for|of|is|on|about|wheres|track|cancel) (my )?)(my )?(order|ref|ticket|case|serial) (number |no |id )?(is )?([a-z]{1,4} ?)?\\d{3}*( \\w{1,7})?(?= \\.|$)",
  "^(re )?order (number |no )?([a-z]{1,4} ?)?\\d{3}*(?= (my|the|i|it|how)\\b)|(my )?order number is \\w+",
);

/** Plain text with one word for each common group of synonyms, so that a few examples cover many phrasings. */
export function standardWording(plain: string): string {
  let wording = plain.replace(REFERENCE, "").replace(COURTESIES, "");
  for (const [word, synonyms] of SYNONYMS) wording = wording.replace(synonyms, word);
  return wording.replace(/ {2,}/g, " ").trim();
}

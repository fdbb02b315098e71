import { withoutFalseFriends } from "./false-friends.js";
import { harmLikelihood } from "./harm-likelihood.js";
import { adviceFor, CRISIS_ADVICE, type HazardKind } from "./hazard-advice.js";
import { HAZARD_SIGNS } from "./hazard-signs.js";
import { phrases, plainText } from "./phrases.js";

export interface Hazard {
  readonly kind: string;
  readonly risk: "high" | "critical";
  /** What the customer should do while waiting for a person. */
  readonly advice: string;
}

const DEVICE = phrases(
  "devices?|laptops?|notebook|macbook|computers?|pc|desktop|i?phones?|smartphone|tablets?|ipad|(smart)?watch|monitor|tv",
  "screen|printer|router|modem|charg(er|ers|ing)|adapt[eo]r|batter(y|ies)|power|plug*|cable|usb|console|controller",
  "keyboard|mouse|speaker|head(set|phones)|earbuds?|camera|doorbell|thermostat|drone|scooter|hoverboard|electr*",
);
const NOT_A_DEVICE = phrases("toys?|dolls?|plush|candles?|furniture|chair|blanket|clothing|slime|kit");
const ELECTRICAL: readonly HazardKind[] = ["battery", "fire", "shock", "heat"];
const SELF_HARM = phrases(
  "suicid*|self harm*|overdos*|(kill|killing|harm|harming) myself|(to|will|ill|gonna|might) hurt myself|(end|take) my (own )?life|end it all|want to die",
  "better off (dead|without me)|(dont|do not) want to (live|be alive)",
);
const LIKELY = 0.55;

/** Finds harm to a person, or a risk of it, anywhere in a message. It errs towards finding one. */
export function detectHazard(text: string): Hazard | undefined {
  const plain = plainText(text);
  if (SELF_HARM.test(plain)) return { kind: "self_harm", risk: "critical", advice: CRISIS_ADVICE };
  const literal = withoutFalseFriends(plain);
  const found = HAZARD_SIGNS.find(({ pattern }) => pattern.test(literal)) ?? likelyHarm(literal);
  if (found === undefined) return undefined;
  const isDevice = DEVICE.test(plain) || (ELECTRICAL.includes(found.kind) && !NOT_A_DEVICE.test(plain));
  return { kind: found.kind, risk: found.risk, advice: adviceFor(found.kind, isDevice ? "device" : "product") };
}

function likelyHarm(literal: string): { kind: HazardKind; risk: "high" } | undefined {
  return harmLikelihood(literal) >= LIKELY ? { kind: "other", risk: "high" } : undefined;
}

import { phrases } from "./phrases.js";

const CHANGE_OF_SUBJECT = phrases(
  "(?<=^|\\. )(and )?also|oh and|by the way|btw|unrelated|separately|separate (issue|question|note)|on top of that",
  "(another|other|second|one more|one other) (thing|issue|problem|question)|while (i have you|im here|youre at it)|two (things|issues|problems|questions)",
);
const DETAIL =
  "(tried|tested|restarted|rebooted|checked|reinstalled|updated|cleared|unplugged|using|running|im on|happens|order number|thanks?)";
/** "Also tried a restart" only adds detail. */
const NEW_MATTER = new RegExp(`${CHANGE_OF_SUBJECT.source}(?! (\\w+ ){0,2}${DETAIL}\\b)`);

/** Whether plain text turns to a second matter. An answer to the first would pass over it, whatever it is. */
export function raisesSecondMatter(plain: string): boolean {
  return NEW_MATTER.test(plain);
}

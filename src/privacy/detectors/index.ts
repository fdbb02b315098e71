import type { Span } from "../span.js";
import { detectAddresses } from "./addresses.js";
import { detectBirthDates } from "./birth-dates.js";
import { detectCardsByLabel, detectCardsByShape } from "./cards.js";
import { detectEmails } from "./emails.js";
import { detectIdsByLabel, detectIdsByShape, detectWordlikeIds } from "./identifiers.js";
import { detectIpAddresses } from "./ip-addresses.js";
import { detectNames } from "./names.js";
import { detectPhones } from "./phones.js";
import { withoutReadable } from "./readable.js";
import { detectSecrets } from "./secrets.js";

// Where two detectors find the same span, the earlier names its type: a label says more than a shape.
const IN_ANY_TEXT = [...detectSecrets, ...detectEmails, ...detectNames, detectWordlikeIds];
const NUMBERS_BY_LABEL = [...detectIdsByLabel, ...detectCardsByLabel, detectBirthDates];
const NUMBERS_BY_SHAPE = [
  ...detectCardsByShape,
  ...detectIdsByShape,
  ...detectIpAddresses,
  ...detectPhones,
  ...detectAddresses,
];

export function detectAll(view: string, found: Span[]): void {
  for (const detect of IN_ANY_TEXT) detect(view, found);
  if (!/\d/.test(view)) return;
  for (const detect of NUMBERS_BY_LABEL) detect(view, found);
  const unexplained = withoutReadable(view);
  for (const detect of NUMBERS_BY_SHAPE) detect(unexplained, found);
}

import type { Span } from "../span.js";
import { COMMON_WORDS } from "../words.js";
import { type Detector, matching, pattern } from "./detector.js";
import { UNIT } from "./readable.js";

const LETTER = String.raw`a-z\u00c0-\u024f\u0370-\u04ff`;
const WORD = `[${LETTER}][${LETTER}'-]{0,30}`;
const HOUSE = String.raw`\d{1,6}[a-z]?(?:[-/]\d{1,4}[a-z]?)?`;
const FLAT = String.raw`(?:apt|apartment|flat|suite|ste|unit|floor|room)\.? ?#?(?:\d{1,5}[a-z]?|[a-z]\d{0,4})\b`;
const STREET = "street|road|avenue|boulevard|blvd|ave|rd|st|lane|ln|crescent|terrace|parkway|pkwy|highway|hwy|mews";
const ALSO_A_WORD =
  "drive|dr|way|court|ct|place|pl|close|square|sq|circle|cir|gardens|grove|hill|park|row|walk|trail|plaza|loop";

const NUMBER_FIRST = pattern("gi")`
  (?:\b${FLAT},? )?(?<![\w$£€.:-])${HOUSE},? (?<name>(?:(?:${WORD}\.?|\d{1,3}(?:st|nd|rd|th)) ){1,4})
  (?<kind>${STREET}|${ALSO_A_WORD})\b(?:\.? [NS][EW]\b)?`;
const ROAD_KIND = "rue|calle|avenida|rua|viale|piazza|corso|paseo|chemin|allée|impasse|ulica|ul\\.|av\\.";
const OTHER_FORMS = pattern("gi")`
  (?<![\w${LETTER}])(?:
    ${HOUSE},? (?:${ROAD_KIND}|(?:avenue|boulevard|place)(?= d[eu']))(?: (?:de|du|des|la|le)){0,2} ${WORD}
    |(?:${ROAD_KIND})(?: ${WORD}){1,4},? ${HOUSE}
    |(?:${WORD} )??(?:straße|strasse)\.? ${HOUSE}
    |[${LETTER}-]{3,30}(?:stra(?:ß|ss)e|str\.|weg|gasse|platz|allee|straat|laan|gracht|gatan|gata|vägen|veien|vej|gade|katu) ${HOUSE}
    |(?:p\.? ?o\.? ?box|post ?box|postfach) #?\d{1,6}
  )\b`;
const ITALIAN = /\bVia(?: (?:d[a-z]{1,4} )?\p{Lu}\p{Ll}{2,20}){1,3},? \d{1,4}\b/gu;
const AFTER_CUE = pattern("gi")`
  \b(?:(?<!(?:ip|mac|mail|memory|server|web) )address(?: is| to| was|"?:)|(?:lives?|living|resides?|located) (?:at|on)
  |(?:ship|shipped|deliver|delivered|moved)(?: it)? to)[\s:"]{1,4}(?<value>${HOUSE},? (?!${UNIT})(?<name>${WORD}))`;

// What may follow a street: a flat, a town, a region, a postcode.
const PLACE_WORD = String.raw`(?:\p{Lu}[\p{L}\p{M}'-]{0,30}|\d[\dA-Z-]{0,9}|[A-Z]{1,2}\d[A-Z\d]{0,2})(?![\p{L}\p{N}]| ?${UNIT})`;
const NEXT_FLAT = pattern("iy")`\.?,?\s{1,3}(?:${FLAT}|#\d{1,5}\b)`;
const NEXT_PLACE = pattern("uy")`
  (?:\.?, {0,2}| in | )${PLACE_WORD}(?: ${PLACE_WORD}){0,3}
  |(?:,|(?<=\b(?:St|Rd|Ave|Dr|Ln|Blvd))\.)? {0,2}\r?\n {0,3}${PLACE_WORD}(?: ${PLACE_WORD}){0,3}(?= {0,2}(?:[,\r\n]|\.?$))`;
const STARTS_WITH_UNIT = pattern("i")`^(?!times|s\b)${UNIT}`;
const PLACE_NAME_WORDS = /^(?:high|low|new|old|first|well|bank|power|[a-z]|in|or|me|hi|ok|on)$/i;

function isOrdinary(word: string): boolean {
  return COMMON_WORDS.has(word.toLowerCase()) && !(PLACE_NAME_WORDS.test(word) && word !== "I");
}

function endOfAddress(view: string, streetEnd: number): number {
  let end = streetEnd;
  for (let part = 0; part < 6; part++) {
    NEXT_FLAT.lastIndex = NEXT_PLACE.lastIndex = end;
    const flat = NEXT_FLAT.exec(view)?.[0];
    const next = flat ?? NEXT_PLACE.exec(view)?.[0];
    if (next === undefined || (flat === undefined && next.split(/[\s,]+/).some(isOrdinary))) break;
    end += next.length;
  }
  return end;
}

/** "12 high street" is an address; "2 miles down the road" and "1 Hard Drive" are not. */
function isStreet(_: string, { groups }: RegExpExecArray): boolean {
  const { name = "", kind = "" } = groups ?? {};
  const words = name.trim().split(" ");
  if (STARTS_WITH_UNIT.test(name)) return false;
  const isCapitalised = !/(?:^| )\p{Ll}{4}|^\p{Ll}/u.test(name) && /^[A-Z]/.test(kind);
  if (STREET.split("|").includes(kind.toLowerCase())) {
    return isCapitalised || !words.some((word) => isOrdinary(word) || /^(?:a|in|on|or|me|miles?|blocks?)$/.test(word));
  }
  return (
    isCapitalised &&
    !words.some(
      (word) =>
        isOrdinary(word) || /^(?:hard|flash|thumb|disc|optical|state|ssd|hdd|nvme|sata|dvd|[\d.]*[gt]b)$/i.test(word),
    )
  );
}

function withRestOfAddress(detect: Detector): Detector {
  return (view, found) => {
    const streets: Span[] = [];
    detect(view, streets);
    for (const street of streets) found.push({ ...street, end: endOfAddress(view, street.end) });
  };
}

const STATES = `A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ALN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]`;
const POSTCODE = pattern("g")`
  \b(?:[A-Z]{1,2}\d[A-Z\d]? \d(?![GMT]B|HZ)[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d|(?<=[a-z],? )(?:${STATES}) \d{5}(?:-\d{4})?)\b`;
const LABELLED_POSTCODE = pattern("gi")`
  \b(?:zip(?: ?code)?|post(?:al)? ?code)(?: is|"?:)? "?(?<value>\d{4} ?(?!is|in|on|to|so|or|at|my|it)[a-z]{2}|\d{4,6}(?:-\d{3,4})?|\d{2,3}[ -]\d{2,4}|[a-z]{1,2}\d[a-z\d]? ?\d[a-z][a-z\d])\b`;

export const detectAddresses: readonly Detector[] = [
  withRestOfAddress(matching("ADDRESS", NUMBER_FIRST, isStreet)),
  withRestOfAddress(matching("ADDRESS", OTHER_FORMS)),
  withRestOfAddress(matching("ADDRESS", ITALIAN, (text) => !text.split(/,? /).slice(1).some(isOrdinary))),
  withRestOfAddress(matching("ADDRESS", AFTER_CUE, (_, match) => !isOrdinary(match.groups?.name ?? ""))),
  matching("ADDRESS", POSTCODE),
  matching("ADDRESS", LABELLED_POSTCODE),
];

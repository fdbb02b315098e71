import type { Reading } from "../labels/rule.js";

const CODE = /(?<![\p{L}\d./-])[A-Z]\d[\dAB](\.[\dA-Z]{1,4}|\d[\dA-Z]{0,3})?(?![\p{L}\d]|[./]\d)/gu;
const CODE_LABEL = /\bicd(?:[- ]?10)?(?:[- ]cm)?\b|\b(?:diagnosis|diagnostic|dx) codes?\b/i;
const DIAGNOSIS_LABEL =
  /^[\W\d]*(?:\p{L}+ )?(?:diagnos[ie]s|dx|assessment|impression|a[/&]p|a(?=:))\b|[;|.] *(?:diagnos[ie]s:|dx\b)/iu;
const OTHER_LABEL = /^[#*_\s]*\p{L}[\p{L} /&]{0,40}[*_]*:|^#|^[\p{Lu} ]{4,}$/u;
/** A diagnosis is a name. A sentence about one may say anything. */
const SENTENCE =
  /\b(?:has|had|have|is|was|were|may|might|could|would|if|concern\w*|risk|likely|presum\w+|pending|evaluate|screen\w*|inactive|old|brother|sister|son|daughter|wife|husband|aunt|uncle|grand[mfp]\w+|[fp]m?hx?|hx|he|she|his|her|their|twin|sibling|partner)\b|\d\) (?!and\b|with\b)[a-z]+ [a-z]/i;
const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)]|[A-Z]\d\d)/;
const NOT_CURRENT =
  /\?|~~|\[ ?\]|☐|\b(?:no|not|rule[ds]?[ -]out|r\/o|exclud\w+|negative|denies|possib\w+|probabl\w+|suspect\w+|query|differential|versus|vs|consider|unlikely|resolved|history|h\/o|previous\w*|prior|past|family|mother|father|error|instead|removed)\b/i;
/** What OCR or a typist makes of a code: I10 as 110 or l10, or in lower case. */
const GARBLED =
  /(?:^|[:,;(|]|^\W+)\s*(?:[\dl|$][\dO]{2}(?:\.\w+)?|[a-z]\d\d(?:\.\w+)?|[A-Z](?:[OIl]\d|\d[OIl])\S*|[A-Z]\d\d(?:[ ,]\d+|\.\w{5,}|\.\d*[a-z]\w*))(?![\p{L}\d./-]| ?m?g)/u;

const NAMES_A_THING = /\b(?:room|bed|ward|bay|suite|unit|id|mrn|no|number)\W*$|\p{L}-$/iu;

const isHedged = (line: string): boolean => NOT_CURRENT.test(line) || SENTENCE.test(line);

/** The ICD-10 codes that a document gives as diagnoses. "B12" and "T12" are codes only where codes are expected. */
export function readCodes(text: string): Reading[] {
  const codes = new Set<string>();
  let section: "codes" | "diagnoses" | undefined;
  let doubt: string | undefined;
  let afterWords: string | undefined;
  let [sectionIsEmpty, sectionIsPast, followsGap] = [false, false, false];
  for (const line of text.split("\n")) {
    const found = [...line.matchAll(CODE)];
    const opens = CODE_LABEL.test(line) ? "codes" : DIAGNOSIS_LABEL.test(line) ? "diagnoses" : undefined;
    if (opens) [section, sectionIsEmpty, sectionIsPast] = [opens, true, NOT_CURRENT.test(line)];
    else if (line.trim() === "") {
      followsGap = !sectionIsEmpty;
      continue;
    } else if (OTHER_LABEL.test(line) || (followsGap && !LIST_ITEM.test(line))) section = undefined;
    followsGap = false;
    // Such as "Inactive problems", between two codes.
    if (!opens && found.length === 0 && line.length < 40 && !LIST_ITEM.test(line) && isHedged(line))
      sectionIsPast = true;
    const isNotCurrent = found.length > 0 && (sectionIsPast || isHedged(line));
    for (const { 0: code, 1: detail = "", index } of found) {
      const before = line.slice(Math.max(0, index - 40), index);
      const isSetApart = /(?:^[\W\d]*|[:,;([|–-]\W{0,3}|icd\S*\s)$/i.test(before) && !/\p{L}\d+-$/u.test(before);
      const isBracketed = before.endsWith("(") && line[index + code.length] === ")";
      const isVertebraOrVitamin = /^(?:B12|[CTL]1[0-2])$/.test(code) && section !== "codes";
      const mayBeListed = detail === "" && !NAMES_A_THING.test(before);
      if (!detail.startsWith(".") && (!(section || isBracketed || mayBeListed) || isVertebraOrVitamin)) continue;
      if (!section && /^T(?:3[4-9]|9\d)\.\d$/.test(code)) continue;
      codes.add(code);
      sectionIsEmpty = false;
      if (!isSetApart && codes.size > 1 && !/\d\W* and $/.test(before)) afterWords ??= code;
      if (!section) doubt ??= `${code} is not under a heading for diagnoses.`;
      else if (isNotCurrent) doubt ??= `${code} may not be a diagnosis of this visit.`;
      else if (!detail.startsWith(".") && !isSetApart) doubt ??= `${code} may not be a code.`;
    }
    if (
      section &&
      GARBLED.test(line.replace(CODE_LABEL, "")) &&
      (section === "codes" || codes.size > 0 || /\w\d\d\.\d/.test(line))
    ) {
      doubt ??= "Something among the diagnoses looks like a mistyped code.";
    }
  }
  if (afterWords) doubt ??= `The words before ${afterWords} may say that it is no diagnosis.`;
  if (codes.size === 0) return doubt ? [{ field: "icd10_codes", doubt }] : [];
  return [{ field: "icd10_codes", value: [...codes], doubt }];
}

// Who the patient is and when they were seen.
import { datesIn } from "../../../index.js";
import type { Mention } from "../labels/mentions.js";
import { parseDate } from "../labels/parsers.js";
import type { Once, Parser, Reading, Rule } from "../labels/rule.js";
import { hasUnknownLead, hasUnknownRemark } from "./setting.js";

const NO = "(?:number|num|no|#)";
const PATIENT = "(?:patient|pt)(?:['’]s|\\.)?";
const NAME_WORD = String.raw`[\p{Lu}\p{Lo}][\p{L}\p{M}'’-]*\.?`;
const PARTICLE = "(?:de|del|della|di|da|dos|du|la|le|van|von|der|den|bin|binti|al|el)";
const NAME = new RegExp(
  String.raw`^(?:(?:Mr|Mrs|Ms|Miss|Mx|Dr)\.? )?(${NAME_WORD}(?:,? (?:${PARTICLE} ){0,2}${NAME_WORD}){1,5})`,
  "u",
);
const NOT_A_NAME =
  /\b(?:dob|d\.o\.b|mrn|id|age|sex|gender|male|female|date|born|phone|tel|address|unknown|information|details|demographics|history|summary|name|see|not|nhs|room|ward|jr|sr)\b|, [MF]$/i;
const INTRODUCED =
  /(?<![\p{L}'’-])(?!The )(?:(?:Mr|Mrs|Ms)\. )?((?:\p{Lu}[\p{Ll}'’-]{1,30} ){1,3}\p{Lu}[\p{L}'’-]{1,30})(?:,| is) an? (?:\w{1,20} )?\d{1,3}[- ]year/u;
const SOMEONE_ELSE =
  /\b(?:mother|father|mom|mum|dad|parent|maternal|paternal|spouse|wife|husband|partner|son|daughter|(?<!well[- ])child|baby|infant|fetal|twin|sibling|brother|sister|family(?! (?:medic|pract|clinic|health|care))|kin|guardian|carer|caregiver|contact(?! (?:det|info))|guarantor|responsible|insured|insurance|subscriber|policy ?holder|donor|witness|interpreter|physician|doctor|provider|clinician|nurse|signed|referr(?:er|ed by|ing))\b/i;
const ANOTHER_TIME =
  /\b(?:previous\w*|prior|last|next|former|old|earlier|initial|first|follow[- ]?up|return|scheduled|planned|missed|cancell?ed|target|goal|ideal|baseline|usual|home|birth|max\w*|(?<!\/|per |a )min(?:imum)?|average|mean|if|when|unless|keep|maintain|history|ago|yesterday|was|were|lost|gained)\b/i;
const OTHER_SECTION =
  /\b(?:previous|prior|last|next|home|goals?|targets?|instructions|precautions|earlier|historical|baseline|printed|generated)\b/i;
const A_DATE =
  /\b(?:(?:19|20)\d\d|\d\d?\/\d\d?\/\d\d|(?:in|on|since) (?:\d|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))/i;
const REST_OF_A_NAME = /^ *\n\p{Lu}\p{Ll}+(?:-\p{L}+)? *(?:\n(?=.*:)|$)/u;
/** In a layout of columns, the rest of a name is indented under it. */
const INDENTED_REST = /^[^\n]*\n {4,}\p{L}[\p{L} '’-]{1,40}?(?: {2}|\n|$)/u;
const EXAMINED = /\b(?:vitals?|exam(?:ination)?|objective|observations?|obs|o\/e|o(?=:))\b/i;
const AMENDED = /\b(?:in error|addendum|erratum|amend(?:ed|ment)|correction:|wrong (?:patient|chart)|disregard)/i;
const IDENTITY = ["patient_id", "patient_name", "date_of_birth"];

const parseId: Parser = (text) => {
  const [id] = /^\d{3} \d{3} \d{4}(?!\d)|^(?:[A-Z]{1,4} (?=\d{3}))?[A-Za-z\d]+(?:[-_/.][A-Za-z\d]+)*/.exec(text) ?? [];
  if (!id || !/\d/.test(id)) return undefined;
  if (/^\D*(?:0[0-]*|9{5,})$/.test(id)) return { value: id, length: id.length, doubt: "This often stands for no ID." };
  const goesOn = /^(?:[^\s,;.)\]]|[\s,;/-]+(?:[A-Z]{0,4}-?\d|[A-Z]\b))/.test(text.slice(id.length));
  return { value: id, length: id.length, doubt: goesOn ? "More follows the ID." : undefined };
};

const parseName: Parser = (text) => {
  const [whole, name] = NAME.exec(text) ?? [];
  if (!whole || !name) return undefined;
  const rest = text.slice(whole.length);
  const endsClearly = /^(?:$|\s*[(,;[]|\s+[-–—/])/.test(rest) && !/\p{L}{3}\. /u.test(name);
  const isClear = endsClearly && !NOT_A_NAME.test(name.replace(/ [JS]r\.?$/, "")) && name.split(",").length < 3;
  const value = name.replace(/(?<=\p{L}{3})\.$/u, "");
  return { value, length: whole.length, doubt: isClear ? undefined : "It is not clear where the name ends." };
};

export const IDENTITY_RULES: readonly Rule[] = [
  {
    field: "patient_id",
    labels: [
      `${PATIENT} (?:id ${NO}|identifier|id|${NO})`,
      `mrn(?: ${NO})?`,
      `mr ${NO}`,
      `(?:medical record|med\\.? rec\\.?|health record|hospital|chart) ${NO}`,
    ],
    vague: [`id(?: ${NO})?`, `record ${NO}`, `nhs ${NO}`],
    inProse: true,
    parse: parseId,
  },
  {
    field: "patient_name",
    labels: [`${PATIENT} (?:full )?name`, "name of (?:the )?patient"],
    vague: ["(?:full )?name", "patient", "pt"],
    inProse: true,
    parse: parseName,
  },
  {
    field: "date_of_birth",
    labels: ["date of birth", "birth date", "d\\.?o\\.?b\\.?", "born(?: on)?"],
    inProse: true,
    parse: parseDate,
  },
  {
    field: "visit_date",
    labels: [
      "date of (?:visit|service|encounter|consultation|consult|examination|exam|attendance)",
      "(?:visit|service|encounter|consultation|consult|examination|exam|clinic) date",
      "date seen|seen on|dos",
    ],
    vague: ["date", "visit", "seen"],
    inProse: true,
    parse: parseDate,
  },
];

/** Clinical documents also speak of relatives, of staff, of other days and of targets. */
export function suspectInClinic(mention: Mention, text: string, once: Once): string | undefined {
  const { rule, before, above, heading, isVague, isMarked, start, end } = mention;
  if (once("amended", () => AMENDED.test(text))) return "The document corrects itself somewhere.";
  const clause = before.split(/[.;|\t] | {2}/).at(-1) ?? "";
  const [after = ""] = text.slice(start, end).split(/[.;,] /, 1);
  const isAboutSomeone = IDENTITY.includes(rule.field) || /family/i.test(heading);
  if (
    SOMEONE_ELSE.test(
      `${clause} ${mention.hint} ${after} ${isAboutSomeone ? heading : ""} ${isVague && isAboutSomeone ? above : ""}`,
    )
  ) {
    return "This may be about someone else.";
  }
  const context = `${clause} ${mention.hint} ${after}`.replace(/date of birth|birth ?date/gi, "");
  const isVitalSign = !IDENTITY.includes(rule.field) && rule.field !== "visit_date";
  const isInStory =
    !isMarked && /\p{Ll}{2} \p{Ll}{2,} |\b(?:his|her|their) $/iu.test(before) && !EXAMINED.test(`${heading} ${before}`);
  const mayBeOld = isVitalSign && (isInStory || A_DATE.test(context));
  if (mayBeOld || ANOTHER_TIME.test(context) || OTHER_SECTION.test(heading)) return "This may not be from this visit.";
  if (isVitalSign && (hasUnknownLead(before) || hasUnknownRemark(after)))
    return "The words around the value may change its meaning.";
  const onward = text.slice(end, end + 160);
  if (rule.field === "patient_name" && (REST_OF_A_NAME.test(onward) || INDENTED_REST.test(onward)))
    return "The name may go on in the next line.";
  if (rule.field === "patient_name" && !isMarked) return "The label may be just a word in a sentence.";
  if (rule.field === "patient_id" && isVague) return "The label does not say that this is the patient's record number.";
  if (rule.field !== "visit_date" || !isVague) return undefined;
  // A bare "Date" is the visit's only if the document is no letter, and its one other date can be the birth.
  const isUnclear = once(
    "bare date",
    () => new Set(datesIn(text).map(({ readings }) => readings[0])).size > 2 || /^[ *_]{0,9}dear\b/im.test(text),
  );
  return isUnclear ? "The label does not say what happened on this date." : undefined;
}

/** "Ana Lima is a 50-year-old…" is a lead for the reviewer, and a name to mask. */
export function nameInProse(text: string): Reading[] {
  const { 0: whole, 1: value, index = 0 } = INTRODUCED.exec(text) ?? ({} as Partial<RegExpExecArray>);
  if (!whole || !value) return [];
  const start = index + whole.indexOf(value);
  return [
    { field: "patient_name", value, place: { start, end: start + value.length }, doubt: "The name has no label." },
  ];
}

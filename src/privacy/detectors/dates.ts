// A date is masked when it is tied to a person. Others stay readable: they say when a problem began or a bill is due.
import { type Detector, eachMatch, matching, pattern, whenTextHas } from "./detector.js";
import { UNIT } from "./readable.js";

const MONTH = String.raw`(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|(?:oct|nov|dec)(?:ober|ember)?)\b`;
const DAY = String.raw`(?:3[01]|[0-2]?\d)(?:st|nd|rd|th)?`;
const YEAR = String.raw`(?:19|20)\d\d`;
const DATE = String.raw`(?:
  ${YEAR}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]${YEAR}|\d\d?/\d\d?/\d\d|\d\d-\d\d-\d\d|\d\d?/${YEAR}
  |${MONTH}\.?(?: ${DAY}(?:,? ${YEAR})?|(?:,| of)? ${YEAR})|${DAY}(?: of)?[ -]${MONTH}(?:\.?,?[ -]${YEAR}|-\d\d)?
  )(?![\w/]| ?${UNIT})`;

const BIRTH = pattern("gi")`
  \b(?:d\.?o\.?b\.?|date[ _]?of[ _]?birth|birth[ _]?da(?:te|y)|born)(?: is| was| on| in|"? ?[:=])? {0,2}"?(?<value>${DATE})`;

/** A text that speaks of care or of a life event. */
export const PERSONAL: RegExp = pattern("i")`
  \b(?:(?<!be |been |being |very )(?:in|out)?patients?|pt|(?:re)?admi(?:tted|ssion)|discharged? (?:on|date|home|from|to|summary)|discharged|diagnos(?:ed|is)|surger(?:y|ies)|surgical
  |hospital\w*|clinic\w*|physician|doctor|nurse|dr|prescri\w+|medications?|symptoms?|biopsy|x-rays?|mri|ct|ultrasound|labs?|specimen|vaccin\w+|immuni[sz]\w+
  |\w{2,20}(?:ectomy|oscopy|plasty|therapy|ogram)|dialysis|transplant|underwent
  |infusion|implant\w*|pacemaker|defibrillator|catheter|stent|sepsis|pain|fever|chemo\w*|cancer|tumou?r|wound|fracture|stroke|seizures?|dose|icu|icd|ward
  |\w{3,20}(?:itis|osis|emia|ology|ologist)|[a-tw-z]\d\d\.\d{1,4}|participant|insurance|insurer|referr(?:ed|al)|exam|ekg|ecg|echo(?= on)|blood|pharmacy|hospice|therapist
  |allerg\w+|cardi\w+|atrial|renal|hepat\w+|pulmon\w+|neuro\w+|psych\w+|ortho\w+|diabet\w+|hyperten\w+|asthma|pneumonia|infection|disease|disorder|syndrome
  |rash|cough|nausea|lesion|ulcer|injur\w+|antibiotics?|insulin|anesthesia|anaesthesia|obstetric\w*|prenatal|newborn|(?:presents|presented) (?:with|to)|seen (?:at|by)|md|rn|gp|medical
  |ha?emo\w+|dl|mmol|mmhg|bpm|mcg|glucose|cholesterol|culture|sample|paramedics?|ambulance|radiation|vitals|rehab\w*
  |mrn|medicare|medicaid|health plan|copay|dos|lmp|edd|year-old|y/o|mg|post-?op\w*|follow-up|(?:last|was) seen|appointment
  |date of (?:service|visit|death|injury|procedure)|(?:visit|service|procedure|encounter) date|(?:he|she|mother|father|husband|wife) died|passed away|deceased|married|divorced|pregnan\w+)\b`;
const ANY_DATE = pattern("gi")`(?<![\w/.-]|\b(?:invoice|due|expiry|release) date:? )${DATE}`;
/** Without a year, "3/14" could be a score or a dose. */
const DAY_AND_MONTH = pattern("gi")`
  \b(?:on|since|until|from|dated|admitted|discharged|d/c|seen|dos:?|(?:mon|tues?|wed(?:nes)?|thur?s?|fri|sat(?:ur)?|sun)(?:day)?,?) (?<value>(?:1[0-2]|0?[1-9])/(?:3[01]|[12]\d|0?[1-9]))(?![\w/]| ?${UNIT}| (?:to|pain|strength|tab))`;
/** So few people are this old that the age narrows them down. */
const GREAT_AGE = /\b(?:9\d|1[01]\d)(?=[ -](?:years?[ -]old|y\/?o\b|years of age))|(?<=\baged?:? )(?:9\d|1[01]\d)\b/gi;

const PRONOUN = /\b(?:he|she|his|her|him)\b/i;
const SENTENCE = /(?:[^.!?\n]|[.!?](?!\s)){1,400}/g;

/** Runs last, to tie a date to a person or a place of which the same sentence speaks. */
export const detectDatesBesideNames: Detector = (view, found) => {
  const people = found.filter(({ type }) => type === "PERSON" || type === "PLACE").sort((a, b) => b.start - a.start);
  if (!/\d{4}|\d\/\d/.test(view) || (people.length === 0 && !PRONOUN.test(view))) return;
  eachMatch(SENTENCE, view, ({ 0: sentence, index }) => {
    while ((people.at(-1)?.start ?? index) < index) people.pop();
    if ((people.at(-1)?.start ?? view.length) >= index + sentence.length && !PRONOUN.test(sentence)) return;
    eachMatch(ANY_DATE, sentence, ({ 0: date, index: offset }) => {
      if (/\d{4}|\//.test(date)) found.push({ start: index + offset, end: index + offset + date.length, type: "DATE" });
    });
  });
};

export const detectDates: readonly Detector[] = [
  matching("BIRTH_DATE", BIRTH),
  whenTextHas(
    PERSONAL,
    matching("DATE", ANY_DATE, (date) => !/\bmay\b/.test(date) || /\d{4}/.test(date)),
    matching("DATE", DAY_AND_MONTH),
  ),
  matching("DATE", GREAT_AGE),
];

import { type Detector, matching, pattern } from "./detector.js";

const MONTH = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;

const LABELLED = pattern("gi")`
  \b(?:d\.?o\.?b\.?|date[ _]?of[ _]?birth|birth[ _]?da(?:te|y)|born)(?: is| on|"? ?[:=])? {0,2}"?
  (?<value>\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:${MONTH} ${DAY}|${DAY}(?: of)? ${MONTH}),? \d{4})(?!\d)`;

/** Other dates stay readable: they say when the problem began. */
export const detectBirthDates: Detector = matching("BIRTH_DATE", LABELLED);

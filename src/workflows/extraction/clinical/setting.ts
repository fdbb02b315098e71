// The ways to say that a figure is not this visit's are endless, so the words around one must be known to be harmless.
import type { Reading } from "../labels/rule.js";
import { VITAL_RULES } from "./vital-rules.js";

const HARMLESS = new Set(
  `vital vitals sign signs vs v s o e obs objective observation observations exam examination physical clinical findings
  measurement measurements measured measure results result triage nursing nurse assessment room intake general constitutional note notes
  progress visit today now current office clinic this on at in a an and with of the his her their patient pt is are
  shows showed reveals revealed recorded taken resting sitting seated oral tympanic axillary temporal rectal radial
  apical left right arm manual body actual regular irregular bpm mmhg hg min minute c f kg lb lbs cm m ra air percent th percentile
  beats breaths per kgs kilos kilograms pounds deg degrees celsius fahrenheit mm am pm
  field value values unit units item parameter reading readings details data date time name id mrn dob p r t cardiovascular cv respiratory`.split(
    /\s+/,
  ),
);
const RELATIVE = /\b(?:mother|father|brother|sister|sibling|twin|son|daughter|wife|husband|spouse|baby|newborn)\b/i;
const ELSEWHERE = /\b(?:following|below|copied|carried|transferred|outside|elsewhere|source|admission|reported)\b/i;
const HOLDS_A_VALUE = /:[\s*_]*[^\s*_]|[|\t]|\S {2,}\S|\.{3}|[.!?,]\s*$/;
/** A label with its value in the line below is no heading. */
const LABEL = new RegExp(String.raw`\b(?:${VITAL_RULES.flatMap(({ labels }) => labels).join("|")})(?!\p{L})`, "giu");
const OF_THE_PATIENT = /\b(?:birth|born|demographics?|information|personal|sex|gender|(?:fe)?male)\b/gi;
const LABELLED_NAME = /^[^:\d]{1,30}:[\s*_]*\p{Lu}\p{Ll}+(?: \p{Lu}[\p{L}.-]*){1,3}\s*$/u;
const LONGEST_HEADING = 60;
const LINES_LOOKED_BACK = 40;

function isHarmless(words: string): boolean {
  return (
    words
      .replace(LABEL, "")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  ).every((word) => HARMLESS.has(word));
}

/** `before` is a label's line, up to the label. After another figure, only a word that touches the label counts. */
export function hasUnknownLead(before: string): boolean {
  const sentence = before.split(/\p{L}{3}\. /u).at(-1) ?? "";
  const lead = /\d/.test(sentence) ? (/(?<!\p{L})\p{L}+[ -]$/u.exec(sentence)?.[0] ?? "") : sentence;
  return !isHarmless(lead);
}

/** Words after the last figure, such as "(stated)" or "per her licence". */
export function hasUnknownRemark(written: string): boolean {
  return !isHarmless(written.replace(/^.*\d/s, ""));
}

/** Doubts a date of birth that stands apart from the patient's name and ID, under words that may name someone else. */
export function withDetachedBirth(text: string, readings: readonly Reading[]): Reading[] {
  const born = readings.find(({ field }) => field === "date_of_birth");
  if (!born?.place || born.doubt) return [...readings];
  const { start } = born.place;
  const ends = readings.flatMap(({ field, place }) =>
    place && place.end < start && (field === "patient_name" || field === "patient_id") ? place.end : [],
  );
  const from = ends.length > 0 ? ends.reduce((a, b) => Math.max(a, b)) : start;
  const between = text.slice(from, start).split("\n").slice(1, -1);
  const isDetached =
    LABELLED_NAME.test(between.at(-1) ?? "") ||
    between.some((line) => !/[\d:|\t]/.test(line) && !isHarmless(line.replace(OF_THE_PATIENT, "")));
  return isDetached ? [{ ...born, caveat: "This may be about someone else." }, ...readings] : [...readings];
}

/** Doubts a measurement under a heading such as "Outside records". What stands above the patient's details is a title. */
export function withUnknownHeadings(
  text: string,
  readings: readonly Reading[],
  measured: readonly string[],
): Reading[] {
  const starts = (isMeasure: boolean): number[] =>
    readings.flatMap(({ field, place }) => (place && measured.includes(field) === isMeasure ? [place.start] : []));
  const [details, figures] = [starts(false), starts(true)];
  const isUnderUnknown = (start: number): boolean => {
    const from = details.reduce((last, at) => (at < start && at > last ? at : last), 0);
    let end = text.lastIndexOf("\n", start);
    if (/^\W*(?:vital|o:|o\/e|obj|obs|v\/?s\b|(?:on |physical )?exam)/i.test(text.slice(end + 1, start))) return false;
    for (let count = 0, isNearest = true; end > from && count < LINES_LOOKED_BACK; count++) {
      const begin = text.lastIndexOf("\n", end - 1);
      const [line, stop] = [text.slice(begin + 1, end).trim(), end];
      end = begin;
      if (begin < from || !/\p{L}/u.test(line) || figures.some((at) => at > begin && at < stop)) continue;
      if (isNearest && (RELATIVE.test(line) || ELSEWHERE.test(line))) return true;
      isNearest = false;
      const isHeading = line.endsWith(":") || (line.length < LONGEST_HEADING && !HOLDS_A_VALUE.test(line));
      if (isHeading) return !isHarmless(line);
    }
    return false;
  };
  const doubted = measured.flatMap((name): Reading[] => {
    const first = readings.find(({ field }) => field === name);
    if (!first?.place || first.doubt || !isUnderUnknown(first.place.start)) return [];
    return [{ ...first, doubt: "What stands above does not say that this was measured at this visit." }];
  });
  return [...doubted, ...readings];
}

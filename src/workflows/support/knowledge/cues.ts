import { everyPhrase, phrases } from "../triage/phrases.js";
import type { Article } from "./article.js";
import { FAILS } from "./terms.js";

/**
 * How well a request's wording fits an article. `close`: its subject and a symptom, a few words apart. `apart`: both,
 * but far from each other. `vague`: the subject beside a bare "not" or "broken".
 */
export type Fit = "close" | "apart" | "vague" | "subject" | "none" | "excluded";

/** In characters: about five words. */
const CLOSE = 30;
const VAGUE = new RegExp(`^(?:${FAILS}|how|where|when|have|want|like|need|get|new|use)$`);

/** Returns a function that judges standard wording against the article's cues. */
export function cuesOf(article: Article): (wording: string) => Fit {
  const subject = everyPhrase(`(${article.subject})s?`);
  const symptom = everyPhrase(article.symptom);
  const unless = article.unless === undefined ? undefined : phrases(article.unless);

  return (wording) => {
    // Most articles are not mentioned, and `matchAll` would copy the pattern to find that out.
    if (wording.search(subject) < 0) return "none";
    if (unless?.test(wording)) return "excluded";
    const subjects = [...wording.matchAll(subject)];
    const symptoms = [...wording.matchAll(symptom)];
    const specific = symptoms.filter((found) => !VAGUE.test(found[0]));
    const isClose = (found: RegExpExecArray): boolean => subjects.some((other) => gap(found, other) <= CLOSE);
    if (specific.some(isClose)) return "close";
    if (specific.length > 0) return "apart";
    return symptoms.some(isClose) ? "vague" : "subject";
  };
}

function gap(a: RegExpExecArray, b: RegExpExecArray): number {
  return Math.max(a.index - b.index - b[0].length, b.index - a.index - a[0].length);
}

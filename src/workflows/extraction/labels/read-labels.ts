// The label reader: takes what stands beside each field's label, and says so wherever that is not clear.
import { type DateOrder, datesIn } from "../../../index.js";
import { type Mention, mentionFinder } from "./mentions.js";
import type { Once, Reading, Rule, Spot } from "./rule.js";

export type LabelReader = (text: string) => Reading[];

export interface ReaderOptions {
  readonly dateOrder?: DateOrder;
  /** Why a value that was read without trouble may still not be the one that is wanted. */
  readonly suspect?: (mention: Mention, text: string, once: Once) => string | undefined;
}

const NO_VALUE =
  /^(?:[-–—_. ]+|n\/?a|none|nil|not (?:recorded|taken|measured|applicable|available|done|obtained))\.?$/i;
const RETRACTED =
  /\?|~~|\b(?:or|corrected|should (?:be|read)|error|wrong|incorrect|unverified|unconfirmed|approx\w*|estimated|illegible)\b/i;
const AFTER_A_WORD = /\p{L}{2}['’]?s?[ -]$/u;

/** Gives every reading, the best of each field first. Readings that disagree carry a doubt. */
export function labelReader(rules: readonly Rule[], { dateOrder, suspect }: ReaderOptions): LabelReader {
  const mentionsIn = mentionFinder(rules);
  return (text) => {
    const known = new Map<string, unknown>();
    const once: Once = <T>(key: string, work: () => T) => (known.get(key) ?? known.set(key, work()).get(key)) as T;
    const dateAt: Spot["dateAt"] = (start) =>
      once("dates", () => new Map(datesIn(text, dateOrder).map((date) => [date.start, date]))).get(start);
    const read = (mention: Mention): Reading[] => {
      const { rule, start, end, isMarked, isVague, before } = mention;
      const isQualified = AFTER_A_WORD.test(before) && (isVague || !rule.inProse);
      if (!isMarked && (isQualified || (isVague && /[\p{L}\d] $/u.test(before) && !rule.inProse))) return [];
      if (isQualified && isVague) return [];
      const written = text.slice(start, end);
      const parsed = written === "" || NO_VALUE.test(written) ? undefined : rule.parse(written, { ...mention, dateAt });
      if (!parsed) {
        const isLabel = (isMarked || /^\d/.test(written)) && !isVague && !isQualified;
        const doubt = `No value could be made out after "${mention.label}".`;
        return isLabel && !NO_VALUE.test(written) ? [{ field: rule.field, unread: written, doubt }] : [];
      }
      const [rest = ""] = written.slice(parsed.length).split(/[.;,] /, 1);
      const doubt =
        parsed.doubt ??
        (isQualified ? "The label is part of a longer one, which may mean something else." : undefined) ??
        (!isMarked && typeof parsed.value === "string" && parsed.length === written.length && !/\d/.test(written)
          ? "The label may be just a word in a sentence."
          : undefined) ??
        (RETRACTED.test(rest.slice(0, 40)) ? "The document qualifies this value." : suspect?.(mention, text, once));
      return [{ field: rule.field, value: parsed.value, place: { start, end: start + parsed.length }, doubt }];
    };

    const mentions = mentionsIn(text);
    return rules.flatMap((rule) => {
      const own = mentions.filter((mention) => mention.rule === rule);
      const plain = own.filter(({ isVague }) => !isVague).flatMap(read);
      // A vague label's value is a rival too, where the field is one that is measured more than once.
      const needsVague = rule.inProse === true && rule.vague !== undefined && typeof plain[0]?.value !== "string";
      const vague = plain.length === 0 || needsVague ? own.filter(({ isVague }) => isVague).flatMap(read) : [];
      return settle([...plain, ...vague]);
    });
  };
}

function settle(readings: readonly Reading[]): Reading[] {
  const rank = ({ value, doubt }: Reading): number => Number(value === undefined) + Number(doubt !== undefined);
  const sorted = readings.toSorted((a, b) => rank(a) - rank(b));
  const [best] = sorted;
  const hasRival = sorted.some(({ value }) => value !== undefined && !isSame(value, best?.value));
  if (!hasRival) return sorted;
  return sorted.map((reading) => ({ ...reading, doubt: "The document gives more than one value." }));
}

/** Equal but for case, punctuation, and the order of a list's items or of a name's words. */
export function isSame(a: unknown, b: unknown): boolean {
  return plainForm(a) === plainForm(b);
}

function plainForm(value: unknown): string {
  if (Array.isArray(value)) return JSON.stringify(value.map(plainForm).sort());
  if (typeof value === "object" && value !== null)
    return plainForm(Object.entries(value).map((pair) => `${pair[0]}=${plainForm(pair[1])}`));
  if (typeof value !== "string") return String(value);
  const lower = value.normalize("NFKC").toLowerCase();
  return /\d/.test(lower) ? lower.replace(/\s/g, "") : (lower.match(/[\p{L}\p{M}]+/gu) ?? []).sort().join(" ");
}

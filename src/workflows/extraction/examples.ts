// What reviewers' work leaves behind: training data, and examples for the second tier.
import type { Context, RecordReader } from "../../index.js";
import type { Values } from "./fields.js";
import type { ReviewedExample, Setup } from "./options.js";

export interface TrainingRecord {
  /** `unsupported`: a document that the flow could make nothing of. */
  readonly kind: "corrected" | "approved" | "unsupported";
  readonly text: string;
  readonly proposed: Values;
  /** Null until a person has filled them in. */
  readonly fields: Values | null;
}

const LONGEST_EXAMPLE = 8000;
const NEWEST_SEARCHED = 200;
const EXAMPLES_SHOWN = 3;

export async function learn(setup: Setup, ctx: Context, id: string, record: TrainingRecord): Promise<void> {
  const { text, fields } = record;
  await ctx.save(`${setup.table}-training`, id, record);
  if (!fields || text.length > LONGEST_EXAMPLE) return;
  // A value that is not looked up in the document could be copied from an example unnoticed.
  const checked = Object.entries(fields).filter(
    ([name, value]) => !setup.inferred.includes(name) && typeof value !== "boolean",
  );
  await ctx.save(`${setup.table}-examples`, id, {
    text,
    fields: Object.fromEntries(checked),
  } satisfies ReviewedExample);
}

/** Documents of one layout share their words, whatever their figures. */
export async function similarExamples(records: RecordReader, table: string, text: string): Promise<ReviewedExample[]> {
  const saved = await records.list<ReviewedExample>(`${table}-examples`, { newestFirst: true, limit: NEWEST_SEARCHED });
  const wanted = wordsOf(text);
  return saved
    .map(({ value }) => {
      const words = wordsOf(value.text);
      const shared = [...words].filter((word) => wanted.has(word)).length;
      return { value, likeness: shared / (words.size + wanted.size - shared) };
    })
    .filter(({ likeness }) => likeness > 0)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, EXAMPLES_SHOWN)
    .map(({ value }) => value);
}

function wordsOf(text: string): Set<string> {
  return new Set(
    text
      .slice(0, LONGEST_EXAMPLE)
      .toLowerCase()
      .match(/\p{L}{2,}/gu),
  );
}

import type { ReviewDetail } from "../api/types.js";
import { changesBetween } from "../form/changes.js";
import type { Schema } from "../form/schema.js";
import { isFields, type Sorted } from "../payload/shapes.js";
import { lookUp, words } from "../text/words.js";

/** What an edit starts from, and how the form's value and an answer's value become each other. */
export interface Editing {
  readonly label: string;
  readonly schema?: Schema;
  readonly start: unknown;
  readonly toAnswer: (edited: unknown) => unknown;
  readonly fromAnswer: (value: unknown) => unknown;
}

const same = (value: unknown): unknown => value ?? null;

export function editingOf({ form, edits }: ReviewDetail, { fields, recommended_reply }: Sorted): Editing {
  const schema = form?.schema as Schema | undefined;
  const label = recommended_reply === undefined ? words(edits ?? "result") : "Reply";
  const holdsCorrections =
    fields && form?.value === undefined && !schema?.required?.length && (!form || schema?.properties);
  if (!holdsCorrections) return { label, schema, start: form?.value, toAnswer: same, fromAnswer: same };

  // The state field starts empty and takes only what differs from `fields`, where null empties a value.
  const start = Object.fromEntries(fields.map(({ field, value }) => [field, value ?? null]));
  return {
    label,
    schema,
    start,
    fromAnswer: (value) => (isFields(value) ? { ...start, ...value } : value),
    toAnswer(edited) {
      const now = isFields(edited) ? edited : {};
      const entries = Object.keys({ ...start, ...now }).map((key) => [key, lookUp(now, key) ?? null] as const);
      return Object.fromEntries(
        entries.filter(([key, value]) => changesBetween(lookUp(start, key) ?? null, value).length),
      );
    },
  };
}

import { type Check, type DateOrder, type Schema, validDate } from "../../index.js";
import { type Form, formOf, type JsonSchema } from "./fields.js";
import { type LabelReader, labelReader } from "./labels/read-labels.js";
import { rulesFor, suspectOfAnySchema } from "./labels/schema-rules.js";
import { withUnexplained } from "./labels/unexplained.js";

/** One kind of document: what is taken from it, and what is known about that. */
export interface Subject {
  readonly form: Form;
  readonly read: LabelReader;
  /** Their vetoes bind reviewers too. */
  readonly checks: readonly Check[];
  /** Fields, or paths in them, that need not stand in the document. */
  readonly inferred: readonly string[];
  readonly sensitive: readonly string[];
  /** Fields for which a model's word is not enough: the value must stand beside its label. */
  readonly labelled: readonly string[];
  readonly instructions: string;
}

export function subjectOf(schema: Schema | JsonSchema, dateOrder: DateOrder | undefined): Subject {
  const form = formOf(schema);
  const dates = form.fields.filter(({ json }) => json.format === "date");
  const rules = rulesFor(form.fields);
  const readLabels = labelReader(rules, { dateOrder, suspect: suspectOfAnySchema });
  return {
    form,
    read: (text) => withUnexplained(text, readLabels(text), rules, dateOrder),
    checks: dates.map(({ name }) => validDate(name, { order: dateOrder })),
    inferred: [],
    sensitive: [],
    labelled: [],
    instructions: "You copy fields out of a document.",
  };
}

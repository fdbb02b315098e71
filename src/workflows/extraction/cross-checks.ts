// Being somewhere in the document does not make a value the right one. These ask where it came from.
import type { Finding } from "../../index.js";
import type { Values } from "./fields.js";
import { isSame } from "./labels/read-labels.js";
import type { Reading } from "./labels/rule.js";
import type { ReviewedExample, Setup } from "./options.js";

const doubt = (field: string, message: string): Finding => ({ field, outcome: "doubt", message });

export function bestReading(readings: readonly Reading[], name: string): Reading | undefined {
  return readings.find(({ field, value }) => field === name && value !== undefined);
}

/** The label reader's doubts about its own answer. */
export function doubtsOfReader({ form }: Setup, readings: readonly Reading[]): Finding[] {
  // With nothing marked as required, an empty field may be one whose label was not recognised.
  const expectsAll = !form.fields.some(({ required }) => required);
  return form.fields.flatMap(({ name }) => {
    const reading = bestReading(readings, name) ?? readings.find(({ field }) => field === name);
    const message = reading?.doubt ?? reading?.caveat;
    if (message) return [doubt(name, message)];
    return !reading && expectsAll ? [doubt(name, "No label for this field was found.")] : [];
  });
}

/** Holds a model's answer against the document's labels, and against the examples that it was shown. */
export function doubtsAboutModel(
  { form, labelled }: Setup,
  answer: Values,
  readings: readonly Reading[],
  examples: readonly ReviewedExample[],
): Finding[] {
  return form.fields.flatMap(({ name }) => {
    const [value, reading] = [answer[name], bestReading(readings, name)];
    if (reading && !reading.doubt) {
      return isSame(value, reading.value)
        ? []
        : [doubt(name, "The document gives another value beside this field's label.")];
    }
    if (value === undefined) return [];
    if (labelled.includes(name)) return [doubt(name, reading?.doubt ?? "The value does not stand beside its label.")];
    // A figure such as 72 may well be in this document too, with another meaning.
    const isRead = readings.some((one) => one.field === name && isSame(one.value, value));
    const mayBeCopied =
      !isRead && /\d/.test(JSON.stringify(value)) && examples.some(({ fields }) => isSame(fields[name], value));
    return mayBeCopied ? [doubt(name, "The value may have been copied from an example.")] : [];
  });
}

import type { Outcome } from "../core/call.js";
import type { Entry } from "../journal/entries.js";
import type { Written } from "../journal/journal.js";

/** One line of a run's history. It says what happened and holds none of the run's values. */
export interface RunEvent {
  readonly at: Date;
  readonly type: Entry["type"];
  readonly text: string;
}

export function historyOf(journal: readonly Written[], mask: (text: string) => string): RunEvent[] {
  return journal.flatMap(({ at, entries }) =>
    entries.flatMap((entry) =>
      entry.type === "span_started" || entry.type === "span_ended"
        ? []
        : { at: new Date(at), type: entry.type, text: describe(entry, mask) },
    ),
  );
}

/** The names of steps and effects may carry business keys, so they are masked like any free text. */
function describe(entry: Exclude<Entry, { type: `span_${string}` }>, mask: (text: string) => string): string {
  switch (entry.type) {
    case "started":
      return `started at ${entry.node}, version ${entry.version}`;
    case "claimed":
      return `taken by ${entry.worker}`;
    case "released":
      return "put back in the queue";
    case "stranded":
      return `stranded: ${entry.error.message}`;
    case "defaults_added":
      return `defaults added to ${entry.changes.map(([field]) => field).join(", ")}`;
    case "step":
      return `step ${mask(entry.name)} ${fate(entry.outcome)}`;
    case "effect_started":
      return `effect ${mask(entry.name)} started`;
    case "effect_ended":
      return `effect ${mask(entry.name)} ${fate(entry.outcome)}`;
    case "saved":
      return `record saved in ${entry.collection}`;
    case "timed_out":
      return `timed out after ${entry.ms} ms`;
    case "left":
      return `${entry.node} → ${entry.to}${entry.reason ? ` (${entry.reason})` : ""}, ${entry.ms} ms`;
    case "asked":
      return `${entry.review.kind} ${entry.review.id} opened (${entry.review.reason})`;
    case "unanswered":
      return `${entry.reviewId} is still open (${entry.reason})`;
    case "answered":
      return `${entry.reviewId} decided: ${entry.answer.decision}, by ${entry.answer.by}`;
    case "expired":
      return `${entry.reviewId} passed its deadline`;
    case "ended":
      return `ended at ${entry.exit} (${entry.reason})`;
    case "cancelled":
      return `cancelled (${entry.reason})`;
  }
}

function fate(outcome: Outcome): string {
  return "value" in outcome ? "done" : "failed";
}

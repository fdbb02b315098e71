import { hasCode } from "../core/errors.js";
import { apply } from "../journal/fold.js";
import type { Journal } from "../journal/journal.js";
import type { Flows } from "./flows.js";
import { mask } from "./masking.js";

/** Passes no fence, so that it wins against a busy worker. A run whose journal is damaged can be cancelled too. */
export async function cancel(journal: Journal, flows: Flows, runId: string, why: string): Promise<boolean> {
  const log = await journal
    .open(runId)
    .catch((error) => (hasCode(error, "corrupt_record") ? undefined : Promise.reject(error)));
  const reason = log ? await mask(flows.of(log.run), log.run, why).catch(() => "cancelled") : "cancelled";
  const entry = {
    type: "cancelled",
    reason,
    reviewId: log?.run.isReviewOpen ? log.run.review?.id : undefined,
  } as const;
  if (log) apply(log.run, entry);
  return journal.write({ runId, fence: "unended", at: Date.now(), entries: [entry], tally: log?.takeTally() });
}

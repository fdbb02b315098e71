import { hasCode } from "../core/errors.js";
import { apply } from "../journal/fold.js";
import type { Journal } from "../journal/journal.js";
import type { Flows } from "./flows.js";
import { mask } from "./masking.js";

const AT_ONCE = 500;

export class Canceller {
  constructor(
    private readonly journal: Journal,
    private readonly flows: Flows,
    private readonly onCancelled: (runId: string) => void,
  ) {}

  async cancel(runId: string, why: string): Promise<void> {
    if (await this.cancelOne(runId, why)) await this.cancelAbandoned();
  }

  /** Cancels the children of runs that have ended. Workers call it too, in case a canceller died half-way. */
  async cancelAbandoned(): Promise<void> {
    for (let ids = ["start"]; ids.length > 0; ) {
      ids = await this.journal.store.abandonedChildren(AT_ONCE);
      await Promise.all(ids.map((id) => this.cancelOne(id, "parent_ended")));
    }
  }

  /** Passes no fence, so that it wins against a busy worker. A run whose journal is damaged can be cancelled too. */
  private async cancelOne(runId: string, why: string): Promise<boolean> {
    const { journal, flows } = this;
    const log = await journal
      .open(runId)
      .catch((error) => (hasCode(error, "corrupt_record") ? undefined : Promise.reject(error)));
    const reason = log ? await mask(flows.of(log.run), log.run, why).catch(() => "cancelled") : "cancelled";
    const reviewId = log?.run.isReviewOpen ? log.run.review?.id : undefined;
    const entry = { type: "cancelled", reason, reviewId } as const;
    if (log) apply(log.run, entry);
    const parentId = (await journal.store.run(runId))?.parentId;
    const won = await journal.write({
      runId,
      fence: "unended",
      at: journal.now(),
      entries: [entry],
      tally: log?.takeTally(),
      wakes: parentId,
    });
    if (won) this.onCancelled(runId);
    return won;
  }
}

import { decode } from "../core/codec.js";
import { hasCode, notFound, SurefootError } from "../core/errors.js";
import { oneOf, refuseUnknown, wholeNumber } from "../core/options.js";
import type { Answer } from "../core/vocabulary.js";
import { REVIEW_KINDS, type ReviewRequest } from "../journal/entries.js";
import type { Journal } from "../journal/journal.js";
import type { RunLog } from "../journal/run-log.js";
import { REVIEW_STATUSES, type ReviewFilter, type ReviewRow, type ReviewStatus } from "../journal/store.js";
import { checkAnswer } from "./answers.js";
import type { Flows } from "./flows.js";
import { isOverdue } from "./run.js";

export interface Review extends ReviewRequest {
  readonly status: ReviewStatus;
  readonly createdAt: Date;
  readonly closedAt?: Date;
  readonly answer?: Answer;
}

/** Reads and closes reviews. It only records: moving the run on is the worker's job, which `onQueued` hands it to. */
export class Inbox {
  constructor(
    private readonly journal: Journal,
    private readonly flows: Flows,
    private readonly onQueued: (log: RunLog) => void,
  ) {}

  async list(filter: ReviewFilter = {}): Promise<Review[]> {
    refuseUnknown(filter, ["flow", "kind", "runId", "status", "limit", "after"], "A list of reviews");
    if (filter.status !== undefined) oneOf(REVIEW_STATUSES, filter.status, "status");
    if (filter.kind !== undefined) oneOf(REVIEW_KINDS, filter.kind, "kind");
    if (filter.limit !== undefined) wholeNumber(filter.limit, "limit");
    return (await this.journal.store.reviews(filter)).map(toReview);
  }

  async get(id: string): Promise<Review> {
    const row = await this.journal.store.review(String(id));
    if (!row) throw notFound("review", id);
    return toReview(row);
  }

  async decide(id: string, given: Answer): Promise<Review> {
    // Losing the fence means that something else was written to the run. Looking again shows what.
    for (;;) {
      const review = await this.get(id);
      if (review.status !== "open") throw closed(review);
      const log = await this.journal.open(review.runId);
      if ((await this.get(id)).status !== "open") continue;
      if (isOverdue(log.run) && !review.staysOpen) {
        await this.expire(log);
        continue;
      }
      const answer = await checkAnswer(this.flows, log.run, given);
      log.add({ type: "answered", reviewId: review.id, kind: review.kind, answer });
      if (await this.commit(log)) return { ...review, status: "decided", closedAt: new Date(), answer };
    }
  }

  /** Acts on the deadline of the run's review, if it has passed. */
  async expire(log: RunLog): Promise<void> {
    const { review, position } = log.run;
    if (!review || !isOverdue(log.run) || position.reason === "review_overdue") return;
    const reviewId = review.id;
    log.add(
      review.staysOpen ? { type: "unanswered", reviewId, reason: "review_overdue" } : { type: "expired", reviewId },
    );
    await this.commit(log);
  }

  private async commit(log: RunLog): Promise<boolean> {
    try {
      await log.flush();
    } catch (error) {
      if (hasCode(error, "run_interrupted")) return false;
      throw error;
    }
    if (log.run.position.status === "queued") this.onQueued(log);
    return true;
  }
}

function toReview({ request, answer, ...row }: ReviewRow): Review {
  try {
    return { ...(decode(request) as ReviewRequest), ...row, answer: answer ? (decode(answer) as Answer) : undefined };
  } catch (cause) {
    const remedy = "Restore the database from a backup, or cancel its run.";
    throw new SurefootError("corrupt_record", `Review ${row.id} is damaged.`, remedy, { cause });
  }
}

function closed({ id, status, answer, closedAt, deadline }: Review): SurefootError {
  const fate = answer
    ? `was already decided: ${answer.decision}, by ${answer.by}, at ${closedAt?.toISOString()}`
    : status === "expired"
      ? `passed its deadline at ${deadline?.toISOString()}`
      : "was closed when its run was cancelled";
  return new SurefootError("review_closed", `Review ${id} ${fate}.`, "This answer was not recorded.");
}

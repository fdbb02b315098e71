import type { IssueType } from "../triage/classification.js";

export interface Article {
  readonly id: string;
  /** Completes "Here is what to do …". */
  readonly title: string;
  readonly type: Exclude<IssueType, "safety" | "unknown">;
  /** The steps only prepare for work that needs a ticket, such as a repair or a look at an order. */
  readonly needsTicket?: true;
  /**
   * What the request is about, and what is wrong or wanted. Both are `phrases` over `standardWording`, in which every
   * way of saying that something fails ("won't", "unable to", "stopped") reads "not".
   */
  readonly subject: string;
  readonly symptom: string;
  /** Wording that makes the steps wrong although the rest fits. */
  readonly unless?: string;
  readonly steps: readonly string[];
  /** Requests that the article answers. The classifier is trained on them. */
  readonly examples: readonly string[];
}

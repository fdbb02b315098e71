// Whose a request is, and which runs each person sees.
import { digest } from "../../core/ids.js";
import { type Engine, type RunFilter, type RunSummary, SurefootError } from "../../index.js";
import type { Page, User } from "../api.js";
import { pageOf } from "../page.js";
import { queuesHiddenFrom } from "./queues.js";
import { mayActAs } from "./users.js";

const REVIEW_STATUSES = ["open", "decided", "expired", "cancelled"] as const;
/** A filter that matches little gives a short page with a cursor, rather than a long wait. */
const MOST_REQUESTS_SEARCHED = 1000;

type Query = RunFilter & { readonly limit: number };

export class RunAccess {
  private readonly ownRequests: string;

  constructor(
    private readonly engine: Engine,
    readonly user: User,
  ) {
    this.ownRequests = `surefoot.requests.${digest(user.name)}`;
  }

  /** Two people who choose the same key neither join nor learn of each other's runs. */
  keyFor(given: string | undefined): string | undefined {
    if (given?.trim() === "")
      throw new SurefootError("invalid_option", "Idempotency-Key is blank.", "Give one, or none.");
    return given === undefined ? undefined : `api:${digest(this.user.name, given)}`;
  }

  async adopt(requestId: string): Promise<void> {
    await this.engine.records.update(this.ownRequests, requestId, () => true);
  }

  async owns({ requestId }: Pick<RunSummary, "requestId">): Promise<boolean> {
    return (
      this.user.roles.includes("submitter") &&
      (await this.engine.records.get(this.ownRequests, requestId)) !== undefined
    );
  }

  async mayChange(run: Pick<RunSummary, "requestId">): Promise<boolean> {
    return this.user.roles.includes("admin") || this.owns(run);
  }

  /** A run's spans tell what its reviews hold, so it is hidden from whomever a review of its request is. */
  async mayInspect({ requestId }: Pick<RunSummary, "requestId">): Promise<boolean> {
    if (!mayActAs(this.user, "reviewer")) return false;
    const hidden = await queuesHiddenFrom(this.engine, this.user);
    if (hidden.length === 0) return true;
    for (const { id: runId } of await this.engine.list({ requestId })) {
      for (const status of REVIEW_STATUSES) {
        if ((await this.engine.reviews.list({ runId, status })).some(({ queue }) => hidden.includes(queue)))
          return false;
      }
    }
    return true;
  }

  async maySee(run: Pick<RunSummary, "requestId">): Promise<boolean> {
    return (await this.owns(run)) || this.mayInspect(run);
  }

  async list(query: Query): Promise<Page<RunSummary>> {
    if (!mayActAs(this.user, "reviewer")) return this.listOwn(query);
    const { items, next } = pageOf(await this.engine.list({ ...query, limit: query.limit + 1 }), query.limit);
    const seen = await Promise.all(items.map((run) => this.maySee(run)));
    return { items: items.filter((_, index) => seen[index]), next };
  }

  /** A request's runs stay together, so a page may pass its limit by a few. */
  private async listOwn({ limit, after, requestId, ...filter }: Query): Promise<Page<RunSummary>> {
    if (requestId !== undefined) {
      return {
        items: (await this.owns({ requestId })) ? await this.engine.list({ ...filter, requestId }) : [],
        next: null,
      };
    }
    const most = Object.keys(filter).length > 0 ? MOST_REQUESTS_SEARCHED : limit;
    const requests = await this.engine.records.list(this.ownRequests, { limit: most + 1, after, newestFirst: true });
    const items: RunSummary[] = [];
    for (const [index, { id }] of requests.entries()) {
      if (items.length >= limit || index === most) return { items, next: requests[index - 1]?.id ?? null };
      items.push(...(await this.engine.list({ ...filter, requestId: id })));
    }
    return { items, next: null };
  }
}

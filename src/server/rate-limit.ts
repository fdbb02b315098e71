import { HttpError } from "./errors.js";

const WINDOW_MS = 10_000;

/** Counts in this process only. Its keys are people's names, of which there are few. */
export class RateLimit {
  private readonly counts = new Map<string, number>();
  private windowEnd = 0;

  constructor(private readonly most: number) {}

  count(key: string): void {
    if (Date.now() >= this.windowEnd) {
      this.counts.clear();
      this.windowEnd = Date.now() + WINDOW_MS;
    }
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    if (count > this.most) throw rateLimited(`There have been more than ${this.most} requests in ten seconds.`);
  }
}

export const RETRY_AFTER_SECONDS = WINDOW_MS / 1000;

export function rateLimited(problem: string): HttpError {
  return new HttpError(429, "rate_limited", `${problem} Try again shortly.`);
}

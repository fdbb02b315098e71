const SLICES = 10;

/** Counts the calls of a recent stretch of time in fixed memory. The oldest tenth drops out at once. */
export class RollingCount {
  calls = 0;
  failures = 0;
  private readonly slices: { readonly start: number; calls: number; failures: number }[] = [];

  constructor(private readonly windowMs: number) {}

  add(now: number, failed: boolean): void {
    this.expire(now);
    let slice = this.slices.at(-1);
    if (!slice || now - slice.start >= this.windowMs / SLICES) {
      slice = { start: now, calls: 0, failures: 0 };
      this.slices.push(slice);
    }
    slice.calls++;
    this.calls++;
    slice.failures += Number(failed);
    this.failures += Number(failed);
  }

  expire(now: number): void {
    for (let oldest = this.slices[0]; oldest && now - oldest.start > this.windowMs; oldest = this.slices[0]) {
      this.calls -= oldest.calls;
      this.failures -= oldest.failures;
      this.slices.shift();
    }
  }
}

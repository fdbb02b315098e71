/** Sums are kept in billionths of a dollar, so that 0.1 and 0.2 make exactly 0.3. */
export function toNanos(dollars: number): number {
  return Math.round(dollars * 1e9);
}

export function toDollars(nanos: number): number {
  return nanos / 1e9;
}

export function isAmount(value: unknown): value is number {
  return Number.isFinite(value) && (value as number) >= 0;
}

import { afterEach, expect, test, vi } from "vitest";
import { startTimer, toMilliseconds } from "./duration.js";

afterEach(() => vi.useRealTimers());

test.each([
  [0.2, 1],
  ["250ms", 250],
  ["1.5s", 1500],
  ["5m", 300_000],
  ["4h", 14_400_000],
  ["40d", 3_456_000_000],
])("%s is %i ms", (duration, ms) => {
  expect(toMilliseconds(duration, "timeout")).toBe(ms);
});

test.each([0, -1, NaN, Infinity, "30", "0s", "-1s", "1w", "99999d", null])("%s is refused by name", (duration) => {
  expect(() => toMilliseconds(duration, "timeout")).toThrow(`timeout is ${duration}, which is not a duration`);
});

test("a timer longer than Node allows does not fire at once", () => {
  vi.useFakeTimers();
  const fire = vi.fn();
  startTimer(toMilliseconds("40d", "timeout"), fire);
  vi.advanceTimersByTime(toMilliseconds("20d", "wait"));
  expect(fire).not.toHaveBeenCalled();
});

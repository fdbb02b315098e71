import { expect, test, vi } from "vitest";
import { breaker, fallback } from "../index.js";
import { failing, httpError } from "./fixtures/calls.js";

const error = httpError(503);

test("says where the value came from, and keeps the first error", async () => {
  expect(await fallback(() => "live", failing())()).toEqual({ value: "live", usedFallback: false, stale: false });
  expect(await fallback(failing(error), () => 0)()).toEqual({ value: 0, usedFallback: true, stale: true, error });
  expect(await fallback(failing(error), () => 0, { live: true })()).toMatchObject({ usedFallback: true, stale: false });
});

test.each([() => undefined, () => null, failing(new Error("no cache"))])("fails if the cache does", async (cache) => {
  await expect(fallback(failing(error), cache)()).rejects.toMatchObject({ code: "all_failed", cause: error });
});

test.each([httpError(401), new Error("wrapped", { cause: httpError(403) }), new Error("Permission denied")])(
  "never falls back from %s",
  async (denial) => {
    const cache = vi.fn();
    await expect(fallback(failing(denial), cache, { when: () => true })()).rejects.toBe(denial);
    expect(cache).not.toHaveBeenCalled();
  },
);

test.each([httpError(404), new TypeError("bug")])("a cache does not hide %s", async (fault) => {
  await expect(fallback(failing(fault), () => "old")()).rejects.toBe(fault);
});

test("goes straight to the cache while the breaker is open", async () => {
  const live = failing();
  const price = fallback(breaker(live), () => "old");
  for (let count = 0; count < 20; count++) expect((await price()).value).toBe("old");
  expect(live).toHaveBeenCalledTimes(5);
});

test.each([error, new Error("down")])("reaches the cache when two live sources fail with %s", async (failure) => {
  const either = fallback(breaker(failing(failure)), failing(), { live: true });
  const price = fallback(either, () => "old");
  for (let count = 0; count < 10; count++) expect((await price()).value).toBe("old");
});

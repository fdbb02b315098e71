import { getEventListeners } from "node:events";
import { expect, test, vi } from "vitest";
import { breaker, fallback, retry, SurefootError, timeout } from "../index.js";
import { failing, httpError, settled, withFakeTimers } from "./fixtures/calls.js";

withFakeTimers();

async function pausesOf(error, options = {}) {
  const times = [];
  await settled(retry(() => Promise.reject(times.push(performance.now()) && error), options)());
  return times.slice(1).map((time, index) => time - times[index]);
}

test("retries a transient error and keeps the function's name", async () => {
  const fn = vi.fn().mockRejectedValueOnce(httpError(503)).mockResolvedValue("ok");
  expect(await settled(retry(fn)("a"))).toBe("ok");
  expect(retry(breaker(timeout(function price() {}, "1s"))).name).toBe("price");
});

test.each([httpError(400), httpError(429, { code: "insufficient_quota" }), new TypeError("bug")])(
  "throws %s as it is, after one try",
  async (error) => {
    const fn = failing(error);
    expect(await settled(retry(fn)())).toBe(error);
    expect(fn).toHaveBeenCalledOnce();
  },
);

test("waits as long as the server asks, unless that is too long", async () => {
  const asking = (after) => httpError(429, { headers: { "retry-after": after } });
  expect((await pausesOf(asking("5")))[0]).toBeGreaterThanOrEqual(5000);
  expect((await pausesOf(asking("junk")))[0]).toBeLessThanOrEqual(200);
  expect(await pausesOf(asking(String(16 * 86_400)))).toEqual([]);
});

test("pauses grow, vary between callers and stay under the cap", async () => {
  const runs = [];
  for (let caller = 0; caller < 100; caller++)
    runs.push(await pausesOf(httpError(503), { attempts: 6, maxDelay: "1s" }));
  expect(new Set(runs.map((pauses) => pauses[0])).size).toBeGreaterThan(20);
  expect(runs.every((pauses) => pauses[0] <= 200 && pauses[4] >= 500 && pauses[4] <= 1000)).toBe(true);
});

test("an abort during the pause stops at once, with no fallback", async () => {
  const [fn, other, controller] = [failing(), vi.fn(), new AbortController()];
  const outcome = fallback(retry(fn), other, { live: true })(undefined, controller).catch((error) => error);
  await vi.advanceTimersByTimeAsync(10);
  controller.abort("stop");
  expect(await outcome).toBe("stop");
  await expect(retry(fn)(undefined, controller)).rejects.toBe("stop");
  expect([fn.mock.calls.length, other.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0, 0]);
});

test("a thousand calls on one signal share a listener, and leave none and no timer", async () => {
  const { signal } = new AbortController();
  const tried = new Set();
  const flaky = async (id, call) =>
    tried.has(id) ? call.signal.aborted : Promise.reject(tried.add(id) && httpError(503));
  const wrapped = retry(timeout(flaky, "1h"));
  const all = Promise.all(Array.from({ length: 1000 }, (_, id) => wrapped(id, { signal })));
  expect(getEventListeners(signal, "abort")).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(200);
  expect(await all).toEqual(Array(1000).fill(false));
  expect([getEventListeners(signal, "abort").length, vi.getTimerCount()]).toEqual([0, 0]);
});

test("nested layers share the outer attempts and deadline", async () => {
  const fn = failing();
  await settled(retry(timeout(retry(retry(fn, { attempts: 2 })), "1h"), { attempts: 4 })());
  expect(fn).toHaveBeenCalledTimes(4);
  const began = performance.now();
  await settled(retry(retry(fn, { attempts: 50 }), { attempts: 50, deadline: "2s" })());
  expect(performance.now() - began).toBeLessThanOrEqual(2000);
});

test("the hook decides, except about a halt", async () => {
  expect(await pausesOf(new Error("odd"), { when: () => true })).toHaveLength(2);
  expect(await pausesOf(httpError(503), { when: () => false })).toEqual([]);
  expect(await pausesOf(new SurefootError("spend_limit", "", ""), { when: () => true })).toEqual([]);
});

test.each([{ attempts: 0 }, { attempts: Number.NaN }, { attempts: 2.5 }, { delay: -1 }, { tries: 3 }])(
  "refuses %o",
  (options) => expect(() => retry(failing(), options)).toThrow(expect.objectContaining({ code: "invalid_option" })),
);

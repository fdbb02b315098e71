import { expect, test, vi } from "vitest";
import { retry, timeout } from "../index.js";
import { failing, hanging, settled, withFakeTimers } from "./fixtures/calls.js";

withFakeTimers();

test("ends a call that never settles, and aborts its signal", async () => {
  const fn = hanging();
  const error = await settled(timeout(fn, "2s")());
  expect(error.code).toBe("timeout");
  expect(fn.mock.calls[0][1].signal.reason).toBe(error);
});

test("a late result never takes the place of the next try's", async () => {
  const after = (ms, value) => () => new Promise((resolve) => setTimeout(resolve, ms, value));
  const fn = vi.fn().mockImplementationOnce(after(1500, "late")).mockImplementation(after(900, "fresh"));
  expect(await settled(retry(timeout(fn, "1s"))())).toBe("fresh");
});

test("passes on the caller's abort, also through a copy of the call", async () => {
  const [fn, controller] = [hanging(), new AbortController()];
  const outcome = retry((_, call) => timeout(fn, "1h")(_, { ...call, signal: controller.signal }))();
  controller.abort("stop");
  await expect(outcome).rejects.toBe("stop");
  expect({ ...fn.mock.calls[0][1] }.signal.reason).toBe("stop");
});

test("stops the retries inside it", async () => {
  const fn = failing();
  expect((await settled(timeout(retry(fn, { delay: "10s" }), "1s")())).code).toBe("timeout");
  expect(fn).toHaveBeenCalledOnce();
});

test("a function that throws at once leaves no timer", async () => {
  await expect(timeout(() => JSON.parse("{"), "1s")()).rejects.toThrow(SyntaxError);
  expect(vi.getTimerCount()).toBe(0);
});

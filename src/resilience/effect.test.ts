import { expect, test, vi } from "vitest";
import { effect, fallback, retry, timeout } from "../index.js";
import { failing, hanging, httpError, settled, withFakeTimers } from "./fixtures/calls.js";

withFakeTimers();

const always = { when: () => true };

test.each([
  ["fails", failing, (fn) => effect("pay", fn)],
  ["has a retry inside", failing, (fn) => effect("pay", retry(fn))],
  ["runs out of time", hanging, (fn) => effect("pay", fn, { timeout: "1s" })],
  ["is cut off by a timeout around it", hanging, (fn) => timeout(effect("pay", fn), "1s")],
])("a write that %s is neither retried nor replaced", async (_, make, wrap) => {
  const [pay, other] = [make(), vi.fn()];
  expect((await settled(fallback(retry(wrap(pay), always), other, always)("A1"))).code).toBe("effect_unknown");
  expect([pay.mock.calls.length, other.mock.calls.length]).toEqual([1, 0]);
});

test("a failure after a finished write does not repeat the write", async () => {
  const [send, read, other] = [vi.fn(), failing(), vi.fn()];
  const both = retry((input, call) => effect("send", send)(input, call).then(read));
  expect((await settled(fallback(both, other, always)())).status).toBe(503);
  expect([send.mock.calls.length, other.mock.calls.length]).toEqual([1, 0]);
});

test("a try that timed out cannot start its write later", async () => {
  const send = vi.fn();
  const slow = (_, call) =>
    new Promise((resolve) => setTimeout(resolve, 5000)).then(() => effect("send", send)(_, call));
  expect((await settled(retry(timeout(slow, "1s"))())).code).toBe("timeout");
  expect(send).not.toHaveBeenCalled();
});

test("a write that provably did not happen is retried", async () => {
  const pay = vi.fn().mockRejectedValueOnce(httpError(429)).mockResolvedValue("paid");
  expect(await settled(retry(effect("pay", pay, { didNotHappen: (error) => error.status === 429 }))())).toBe("paid");
});

test("an idempotent write is retried with one key per call, but never replaced", async () => {
  const [pay, other] = [failing(), vi.fn()];
  const wrapped = fallback(retry(effect("pay", pay, { idempotent: true })), other, always);
  for (const _ of [1, 2]) await settled(wrapped("A1"));
  const keys = pay.mock.calls.map(([, call]) => call.key);
  expect([keys.length, new Set(keys.slice(0, 3)).size, new Set(keys).size]).toEqual([6, 1, 2]);
  expect(other).not.toHaveBeenCalled();
});

test("a business key gives the same key in every call", async () => {
  const pay = effect("pay", (_, { key }) => key, { key: ({ order }) => order });
  expect(await pay({ order: "A1", at: 1 })).toBe(await pay({ order: "A1", at: 2 }));
});

test("takes circular and BigInt input, and asks for a key if it cannot be read", async () => {
  const send = effect("send", () => "sent");
  const input = { amount: 1n };
  expect(await send(Object.assign(input, { input }))).toBe("sent");
  await expect(send(new WeakMap())).rejects.toMatchObject({ code: "invalid_input" });
});

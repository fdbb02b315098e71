import { expect, test, vi } from "vitest";
import { breaker, SurefootError, timeout } from "../index.js";
import { Circuit } from "./circuit.js";
import { failing, hanging, httpError, settled, withFakeTimers } from "./fixtures/calls.js";

withFakeTimers();

const [works, fails] = [async () => "ok", failing()];

/** A breaker whose input is the work to do. Gives the value, or the error's code or status. */
function guarded() {
  const wrapped = breaker((work, call) => work(undefined, call));
  return (work, call) => wrapped(work, call).catch((error) => error.code ?? error.status ?? error);
}

async function opened(call = guarded()) {
  for (let count = 0; count < 5; count++) await call(fails);
  expect(await call(works)).toBe("breaker_open");
  return call;
}

test("stays closed while failures are old or rare", async () => {
  const call = guarded();
  for (let day = 0; day < 30; day++) {
    expect(await call(fails)).toBe(503);
    vi.advanceTimersByTime(86_400_000);
  }
  for (let count = 0; count < 100; count++) expect(await call(count % 4 ? works : fails)).not.toBe("breaker_open");
});

test("of fifty callers one probes and the rest are refused at once; success clears the counts", async () => {
  const call = await opened();
  vi.advanceTimersByTime(30_000);
  const probe = call(() => new Promise((resolve) => setTimeout(resolve, 1000, "ok")));
  expect(await Promise.all(Array.from({ length: 49 }, () => call(works)))).toEqual(Array(49).fill("breaker_open"));
  expect(await settled(probe)).toBe("ok");
  for (let count = 0; count < 4; count++) await call(fails);
  expect(await call(works)).toBe("ok");
});

test.each([
  ["fails", fails, 30_000],
  ["hangs", hanging(), 30_000],
  ["is a bad request", failing(httpError(400)), 0],
])("recovers after a probe that %s", async (_, probe, wait) => {
  const call = await opened();
  vi.advanceTimersByTime(30_000);
  void call(probe);
  await vi.advanceTimersByTimeAsync(0);
  if (wait) expect(await call(works)).toBe("breaker_open");
  vi.advanceTimersByTime(wait);
  expect([await call(works), await call(works)]).toEqual(["ok", "ok"]);
});

test("stragglers neither close it nor delay its recovery", async () => {
  const call = guarded();
  for (const work of [works, fails]) void call(() => new Promise((resolve) => setTimeout(resolve, 20_000)).then(work));
  await opened(call);
  await vi.advanceTimersByTimeAsync(29_000);
  expect(await call(works)).toBe("breaker_open");
  vi.advanceTimersByTime(1000);
  expect(await call(works)).toBe("ok");
});

test("bad requests, bugs, halts and aborts do not count", async () => {
  const call = guarded();
  for (let count = 0; count < 10; count++) {
    for (const error of [httpError(400), new TypeError("bug"), new SurefootError("effect_unknown", "", "")]) {
      await call(failing(error));
    }
    const controller = new AbortController();
    await call(() => fails(controller.abort()), controller);
  }
  expect(await call(works)).toBe("ok");
});

test.each([
  ["inside", (fn) => breaker(timeout(fn, "1s"))],
  ["around", (fn) => timeout(breaker(fn), "1s")],
])("a timeout %s it counts, even if the function ignores its signal", async (_, wrap) => {
  const wrapped = wrap(hanging());
  for (let count = 0; count < 5; count++) expect((await settled(wrapped())).code).toBe("timeout");
  expect((await settled(wrapped())).code).toBe("breaker_open");
});

test("a change of the wall clock does not end the cooldown", async () => {
  const call = await opened();
  vi.setSystemTime(Date.now() + 86_400_000);
  expect(await call(works)).toBe("breaker_open");
});

test("adopts only newer states, and waits no longer than its own cooldown", async () => {
  const circuit = new Circuit();
  const state = { calls: 5, failures: 5, changedAt: Date.now() };
  circuit.adopt({ ...state, state: "open", probeAt: Date.now() + 86_400_000 });
  circuit.adopt({ ...state, state: "closed", changedAt: 1 });
  expect(circuit.snapshot()).toMatchObject({ state: "open", probeAt: Date.now() + 30_000 });
});

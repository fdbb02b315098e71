import { getEventListeners } from "node:events";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { copy } from "../core/codec.js";
import { chain, effect, SurefootError } from "../index.js";

const never = () => new Promise(() => {});
const saying = (name, ...answers) => ({ name, run: vi.fn((_, { sample }) => answers[sample % answers.length]) });
const failing = (name, error = Object.assign(new Error("down"), { status: 503 })) => ({
  name,
  run: vi.fn(() => Promise.reject(error)),
});
const sure = (name, confidence, rest = {}) => ({
  name,
  samples: 1,
  run: (_, call) => {
    call.report({ signals: { confidence } });
    return name;
  },
  ...rest,
});
const ask = (tiers, options = {}, input = "q", call = undefined) =>
  chain({ name: "c", tiers, ...options })(input, call);
const outcomes = ({ attempts }) => attempts.map(({ outcome }) => outcome);

describe("falling through", () => {
  it("stops at the first tier that is good enough", async () => {
    const second = saying("second", "b");
    expect(await ask([saying("first", "a"), second])).toMatchObject({
      accepted: true,
      answer: "a",
      usedFallback: false,
    });
    expect(second.run).not.toHaveBeenCalled();
  });

  it("records why each tier was left, in a value that can be stored", async () => {
    const slow = { name: "slow", run: never, timeout: 5 };
    const tiers = [failing("down"), slow, saying("wrong", 7), saying("split", "a", "a", "b"), saying("good", "c")];
    const result = await ask(tiers, { schema: z.string() });
    expect(outcomes(result)).toEqual(["error", "timeout", "invalid", "low_confidence", "accepted"]);
    expect(result).toMatchObject({ answer: "c", tier: "good", usedFallback: true });
    expect(result.attempts[0].error).toMatchObject({ message: "down", status: 503 });
    expect(result.attempts[2].samples[0].output).toBe(7);
    expect(copy(result, "result")).toEqual(result);
  });

  it("holds a tier to its own minimum, and keeps the best answer for a person", async () => {
    const result = await ask([sure("a", 0.8, { minimum: 0.9 }), sure("b", 0.65), failing("c")], { threshold: 0.7 });
    expect(result).toMatchObject({ accepted: false, status: "review", answer: "a", confidence: 0.8 });
  });

  it("leaves it to a person when nothing is usable", async () => {
    const result = await ask([failing("a", "text"), saying("b", " ", null, undefined)]);
    expect(result).toMatchObject({ status: "manual", answer: undefined, confidence: 0 });
  });

  it.each([Number.NaN, undefined, "high", Infinity, 85, -1])("refuses a confidence of %s", async (confidence) => {
    expect(outcomes(await ask([sure("a", confidence)]))).toEqual(["invalid"]);
  });

  it("does not let a tier claim its own consistency", async () => {
    const run = (_, call) => call.report({ signals: { consistency: 1 } }) ?? "a";
    expect(outcomes(await ask([{ name: "a", samples: 1, run }]))).toEqual(["invalid"]);
  });

  it("gives every sample and check an untouched input", async () => {
    const input = { list: [1] };
    const spoil = (given) => given.list.push(0);
    const tiers = [
      { name: "a", run: (given) => Promise.reject(spoil(given)) },
      { name: "b", run: spoil },
    ];
    const result = await ask(
      tiers,
      { checks: [(_, given) => spoil(given) === 2, (_, given) => spoil(given) === 2] },
      input,
    );
    expect([result.answer, input]).toEqual([2, { list: [1] }]);
  });

  it("skips a failing tier on later calls, but never one that is merely unsure", async () => {
    const down = failing("down");
    const extract = chain({ name: "c", tiers: [down, sure("unsure", 0.1), saying("good", "a")] });
    for (let count = 0; count < 9; count++) await extract("q");
    expect(outcomes(await extract("q"))).toEqual(["breaker_open", "low_confidence", "accepted"]);
    expect(down.run).toHaveBeenCalledTimes(15);
  });

  it("tries no other tier after a write", async () => {
    const write = effect("send", () => "sent");
    const run = async (input, call) => Promise.reject(new Error(await write(input, call)));
    expect(outcomes(await ask([{ name: "a", samples: 1, run }, saying("b", "b")]))).toEqual(["error"]);
  });
});

describe("checks and signals", () => {
  it.each([
    ["false", () => false],
    ["a promise of false", async () => false],
    ["another library's result", () => ({ success: true })],
    ["nothing", () => {}],
    ["a score out of range", () => 85],
    ["a rejection", () => Promise.reject(new Error("lookup is down"))],
    ["no reply", never],
  ])("vetoes a unanimous answer on %s", async (_, check) => {
    const result = await ask([{ ...saying("a", { id: "X" }), timeout: 50 }], { checks: [check], threshold: 0.1 });
    expect(result).toMatchObject({ status: "urgent_review", answer: undefined, fields: { id: { value: "X" } } });
  });

  it("never accepts a doubt, and keeps its message and place", async () => {
    const finding = { field: "date", outcome: "doubt", message: "Day or month?", place: { start: 0, end: 3 } };
    const check = vi.fn(() => finding);
    const result = await ask([saying("a", { date: "1/2", id: 1 })], { checks: [check], threshold: 0.1 });
    expect(result).toMatchObject({ accepted: false, doubtful: ["date"], findings: [finding] });
    expect(check).toHaveBeenCalledOnce();
  });

  it("keeps a minority's answer over a vetoed majority's", async () => {
    const result = await ask([saying("a", "bad", "bad", "ok")], { checks: [(answer) => answer === "ok"] });
    expect(result).toMatchObject({ accepted: false, answer: "ok" });
  });

  it("accepts single samples only where the earlier tier agrees", async () => {
    const tiers = (answer) => [saying("a", "x"), saying("b", answer)].map((tier) => ({ ...tier, samples: 1 }));
    const options = { weights: { agreement: 0.4 } };
    expect(await ask(tiers("x"), options)).toMatchObject({ accepted: true, tier: "b" });
    expect(await ask(tiers("y"), options)).toMatchObject({ accepted: false });
  });

  it("weighs a user's signal by field", async () => {
    const options = { signals: { legible: () => ({ a: 1, b: 0.2 }) }, weights: { legible: 0.4 } };
    expect(await ask([saying("a", { a: 1, b: 2 })], options)).toMatchObject({ confidence: 0.6, doubtful: ["b"] });
  });
});

describe("stopping", () => {
  function withStraggler(answers) {
    const signals = [];
    const run = (_, call) => answers[call.sample] ?? (signals.push(call.signal) && never());
    return { signals, tier: { name: "a", samples: answers.length + 1, cost: 1, run } };
  }

  it("aborts the rest once the tier cannot pass, leaving no timer or listener", async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const { signal } = new AbortController();
    const { signals, tier } = withStraggler(["x", "y"]);
    const result = await ask([tier, saying("b", "z")], {}, "q", { signal });
    expect(result).toMatchObject({ answer: "z", cost: 3 });
    expect(result.attempts[0].samples[2].outcome).toBe("stopped");
    expect([signals[0].aborted, vi.getTimerCount(), getEventListeners(signal, "abort")]).toEqual([true, 0, []]);
  });

  it("aborts the rest once the tier has passed", async () => {
    const { signals, tier } = withStraggler(["x", "x", "x", "x"]);
    expect(await ask([tier], { schema: z.string() })).toMatchObject({ accepted: true });
    expect(signals[0].aborted).toBe(true);
  });

  it("throws the caller's abort, with no fallback and no mark on the breaker", async () => {
    const next = saying("b", "b");
    const extract = chain({ name: "c", tiers: [{ name: "a", run: (input) => input ?? never() }, next] });
    for (let count = 0; count < 6; count++) {
      const controller = new AbortController();
      const result = extract(null, controller);
      controller.abort(new Error("gone"));
      await expect(result).rejects.toThrow("gone");
    }
    expect(await extract("a")).toMatchObject({ tier: "a" });
    expect(next.run).not.toHaveBeenCalled();
  });

  it("throws a halt from a sample or a check", async () => {
    const halt = new SurefootError("spend_limit", "Over.", "Stop.");
    const run = (_, { sample }) => (sample === 1 ? Promise.reject(halt) : never());
    await expect(ask([{ name: "a", run }, saying("b", "b")])).rejects.toBe(halt);
    await expect(ask([saying("b", "b")], { checks: [() => Promise.reject(halt)] })).rejects.toBe(halt);
  });
});

describe("cost", () => {
  it.each([
    [0.5, 2, 1.5, true],
    [Number.NaN, 2, 6, true],
    [-1, undefined, 0, false],
  ])("reported as %s with a fixed cost of %s", async (reported, fixed, cost, costKnown) => {
    const run = (_, call) => call.report({ cost: reported }) ?? "a";
    expect(await ask([{ name: "a", cost: fixed, run }])).toMatchObject({ cost, costKnown });
  });
});

describe("configuration", () => {
  const tier = saying("a", "a");
  it.each([
    [{ tiers: [] }, /no tiers/],
    [{ tiers: [tier, tier] }, /Two tiers/],
    [{ tiers: [{ ...tier, samples: 2.5 }] }, /samples/],
    [{ tiers: [{ ...tier, minimun: 1 }] }, /minimun/],
    [{ threshold: 75 }, /threshold/],
    [{ weights: { checks: Number.NaN } }, /weight of "checks"/],
    [{ schema: z.string(), weights: { consistency: 0 } }, /could reach 0.75/],
  ])("is refused when wrong (%#)", (options, message) => {
    expect(() => chain({ name: "c", tiers: [tier], ...options })).toThrow(message);
  });

  it("says why a chain can never accept, once its tiers have shown what they report", async () => {
    await expect(ask([{ ...tier, samples: 1 }])).rejects.toThrow(/never accept.*one sample/);
    await expect(ask([tier], { weights: { logporbs: 1 } })).rejects.toThrow(/never accept.*"logporbs"/);
  });
});

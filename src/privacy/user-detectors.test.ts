import { afterEach, describe, expect, it, vi } from "vitest";
import { redact } from "./redact.js";
import { redactValue } from "./redact-value.js";

const badges = async (text: string) =>
  Array.from(text.matchAll(/b~\d+/g), ({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
    type: "BADGE",
  }));

afterEach(() => vi.useRealTimers());

describe("users' detectors", () => {
  it("mask beside the built-in ones, under their own type", async () => {
    const { text } = await redact("b~7 is ana@example.com", { detectors: [badges], placeholders: new Map() });
    expect(text).toBe("[BADGE_1] is [EMAIL_1]");
    expect(await redactValue({ "b~1": { orderId: "b~2" } }, { detectors: [badges] })).toEqual({
      "[BADGE]": { orderId: "[BADGE]" },
    });
  });

  it("are asked about a value's strings together, once each, and never about a hidden field", async () => {
    const asked: string[] = [];
    const answers: (() => void)[] = [];
    const slow = (text: string) => new Promise<[]>((resolve) => answers.push(() => resolve([])) && asked.push(text));
    const masked = redactValue(["a", "b", "a", { password: "hunter22" }], { detectors: [slow] });
    expect(asked).toEqual(["a", "b", "password"]);
    for (const answer of answers) answer();
    expect(await masked).toEqual(["a", "b", "a", { password: "[SECRET]" }]);
  });

  it.each([
    ["throws", (text: string) => JSON.parse(text)],
    ["returns nothing", () => undefined],
    ["returns strings", (text: string) => [text]],
    ["points outside the text", () => [{ start: 0, end: 99, type: "BADGE" }]],
    ["puts the text in a type", (text: string) => [{ start: 0, end: 1, type: text }]],
  ])("show nothing when one %s", async (_, detector) => {
    const error = await redact("b~7 here", { detectors: [badges, detector as never] }).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "detector_failed", message: expect.stringContaining("detectors[1]") });
    expect(`${error.stack} ${error.cause}`).not.toContain("b~7");
  });

  it("show nothing when one hangs", async () => {
    vi.useFakeTimers();
    const outcome = redactValue(["b~7"], { detectors: [() => new Promise(() => {})] }).catch((thrown) => thrown);
    await vi.advanceTimersByTimeAsync(10_000);
    expect(await outcome).toMatchObject({ code: "detector_failed" });
  });
});

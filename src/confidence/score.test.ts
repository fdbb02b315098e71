import { describe, expect, it } from "vitest";
import { confidenceOf, DEFAULT_WEIGHTS, score } from "./score.js";
import { verdictOf } from "./verdict.js";

const pass = [{ outcome: "pass" }];
const scored = (answers, { findings = pass, ...rest } = {}) =>
  score(
    { observations: answers.map((answer) => ({ answer, findings })), asked: 3, hasSchema: true, ...rest },
    DEFAULT_WEIGHTS,
  );
const bands = { minimum: 0.75, urgentBelow: 0.6 };

describe("confidence", () => {
  it.each([
    ["all signals", { schema: 1, consistency: 1, checks: 1 }, 1],
    ["two of three", { schema: 1, consistency: 1 / 3, checks: 1 }, 0.7333],
    ["two of three with no checks", { schema: 1, consistency: 1 / 3 }, 0.619],
    ["two of three with nothing else", { consistency: 1 / 3 }, 0.3333],
    ["unanimity with nothing else", { consistency: 1 }, 1],
    ["one sample", { schema: 1, checks: 1 }, 0.6],
    ["one sample of a tier that is unsure", { schema: 1, checks: 1, confidence: 0.4 }, 0.4],
    ["unanimity of a tier that is unsure", { schema: 1, consistency: 1, confidence: 0.4 }, 0.4],
    ["a signal with no weight", { consistency: 1 / 3, logprobs: 1 }, 0.3333],
    ["nothing", {}, 0],
  ])("of %s", (_, signals, expected) => {
    expect(confidenceOf(signals, DEFAULT_WEIGHTS)).toBeCloseTo(expected, 3);
  });

  it("counts a weighted signal that is missing as zero", () => {
    expect(confidenceOf({ consistency: 1 }, { consistency: 1, logprobs: 1 })).toBe(0.5);
  });

  it("gives nothing for the schema alone", () => {
    expect(confidenceOf({ schema: 1 }, { ...DEFAULT_WEIGHTS, consistency: 0 })).toBe(0);
  });
});

describe("an answer's score", () => {
  it("does not take one surviving sample for unanimity", () => {
    expect(scored(["a"]).fields[""].signals.consistency).toBe(0);
  });

  it("ignores the order of keys", () => {
    const [one, other] = [
      { a: { x: 1, y: 2 }, b: 2 },
      { b: 2, a: { y: 2, x: 1 } },
    ];
    expect(scored([one, other, one]).confidence).toBe(1);
  });

  it("is that of the weakest field, on the majority's answer", () => {
    const steady = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`f${index}`, index]));
    const candidate = scored([1, 2, 2].map((id) => ({ ...steady, id })));
    expect(candidate.answer.id).toBe(2);
    expect(verdictOf(candidate, bands)).toEqual({ status: "review", doubtful: ["id"] });
  });

  it("doubts a field that the majority left out", () => {
    expect(verdictOf(scored([{ a: 1 }, { a: 1 }, { a: 1, b: 2 }]), bands).doubtful).toEqual(["b"]);
  });

  it("files a finding about a path under its field", () => {
    const answer = { vitals: { pulse: 400 }, name: "A" };
    const { fields } = scored([answer, answer, answer], { findings: [{ field: "vitals.pulse", outcome: "veto" }] });
    expect([fields.vitals.confidence, fields.name.confidence]).toEqual([0, 1]);
  });

  it.each([
    [0.75, "accepted"],
    [0.7499, "review"],
    [0.6, "review"],
    [0.5999, "urgent_review"],
  ])("of %s leads to %s", (confidence, status) => {
    const evidence = { observations: [{ answer: "a", signals: { confidence } }], asked: 1, hasSchema: false };
    expect(verdictOf(score(evidence, DEFAULT_WEIGHTS), bands).status).toBe(status);
  });
});

import { expect, test } from "vitest";
import { loopDetector } from "../index.js";
import { fingerprint } from "./fingerprint.js";

/** Each letter is a tool that always gives the same result. */
const actions = (letters, detector = loopDetector()) => [...letters].map((tool) => detector.observe({ tool })?.action);

test("identical calls get a warning, then a stop, until a reset", () => {
  const detector = loopDetector();
  expect(actions("AAAAA", detector)).toEqual([undefined, undefined, "warn", "stop", "stop"]);
  detector.reset();
  expect(actions("AAA", detector)).toEqual([undefined, undefined, "warn"]);
});

test("an early warning is given once, and makes the loop a stop", () => {
  const detector = loopDetector();
  actions("ABA", detector);
  expect(detector.earlyWarning()).toBeUndefined();
  actions("CC", detector);
  expect([detector.earlyWarning()?.action, detector.earlyWarning()]).toEqual(["warn", undefined]);
  expect(actions("C", detector)).toEqual(["stop"]);
});

test.each(["ABABAB", "ABCDEFABCDEF"])("finds the cycle in %s", (letters) => {
  const detector = loopDetector();
  actions(letters.slice(0, -1), detector);
  expect(detector.observe({ tool: letters.at(-1) })).toMatchObject({ kind: "cycle", action: "warn" });
  expect(actions("A", detector)).toEqual(["stop"]);
});

test.each(["RWR", "TaTbTcTdT", "TTaT"])("new steps between equal ones are progress: %s", (letters) => {
  expect(actions(letters).filter(Boolean)).toEqual([]);
});

test("changing results and pages are progress", () => {
  const detector = loopDetector();
  for (let n = 0; n < 30; n++) expect(detector.observe({ tool: "status", result: n })).toBeUndefined();
  for (let n = 0; n < 30; n++) expect(detector.observe({ tool: "list", args: { page: n } })).toBeUndefined();
});

test("a declared poller has its own limit", () => {
  expect(actions("P".repeat(11), loopDetector({ pollers: { P: 10 } }))).toEqual([...Array(9), "warn", "stop"]);
});

test("a custom fingerprint sees past a timestamp", () => {
  const detector = loopDetector({ fingerprint: ({ args }) => args.query });
  const loops = [1, 2, 3].map((at) => detector.observe({ tool: "search", args: { query: "x", at } }));
  expect(loops[2]?.kind).toBe("repeat");
});

test("a repeated write is caught beforehand, from a history that was stored", () => {
  const before = loopDetector();
  before.observe({ tool: "refund", args: { order: "secret" }, result: "done" });
  const stored = JSON.stringify(before.history);
  const after = loopDetector({ history: JSON.parse(stored) });
  expect(stored).not.toContain("secret");
  expect(after.checkWrite({ tool: "refund", args: { order: "other" } })).toBeUndefined();
  expect(after.checkWrite({ tool: "refund", args: { order: "secret" } })?.kind).toBe("repeated_write");
});

test("the history stays small", () => {
  const detector = loopDetector();
  for (let n = 0; n < 1000; n++) for (const _ of [1, 2, 3]) detector.observe({ tool: "get", args: n });
  expect(JSON.stringify(detector.history).length).toBeLessThan(10_000);
});

test("fingerprints ignore the order of keys, and nothing else", () => {
  expect(fingerprint({ a: 1, b: { c: 2, d: 3 } })).toBe(fingerprint({ b: { d: 3, c: 2 }, a: 1 }));
  const values = [{ a: { b: 1 } }, { a: { b: 2 } }, ["a:b", "c"], ["a", "b:c"], 1, "1", 1n, new Date(1), new Date(2)];
  expect(new Set(values.map(fingerprint)).size).toBe(values.length);
});

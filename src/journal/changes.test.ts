import { deepStrictEqual } from "node:assert";
import fc from "fast-check";
import { expect, test } from "vitest";
import { copy, decode, encode } from "../core/codec.js";
import { freeze } from "../core/freeze.js";
import { applyChanges, changesBetween } from "./changes.js";

// Few keys and values, so that one state often resembles the one before.
const key = fc.constantFrom("a", "b", "0", "$", "__proto__", "constructor");
const { fields } = fc.letrec((tie) => ({
  fields: fc.array(fc.tuple(key, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, -0, NaN, "a\0", 1n, null, undefined, new Date(0), new Map([["a", 1]])),
    fc.array(tie("value"), { maxLength: 3 }),
    tie("fields"),
  ),
}));
const changesOf = (before, patch) => changesBetween(before, patch, Object.keys(patch));

test("stored changes rebuild the state that merging each patch gives, live and replayed", () => {
  const kinds = new Set();
  const property = fc.property(fc.array(fields, { minLength: 2 }), (patches) => {
    let [merged, live, replayed] = [{}, {}, {}];
    for (const patch of patches) {
      const changes = changesOf(live, copy(patch, "patch"));
      for (const [, how] of changes) kinds.add(how);
      merged = { ...merged, ...patch };
      live = applyChanges(live, changes);
      replayed = applyChanges(replayed, decode(encode(changes)));
      deepStrictEqual(live, merged);
      expect(encode(replayed)).toBe(encode(live));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect([...kinds].sort()).toEqual(["append", "set", "within"]);
});

test("a list that grew stores only its tail, at any depth", () => {
  const before = { chat: { turns: [{ text: "hi" }], model: "m" } };
  const after = { chat: { turns: [{ text: "hi" }, { text: "yes" }], model: "m" } };
  expect(changesOf(before, after)).toEqual([["chat", "within", [["turns", "append", [{ text: "yes" }]]]]]);
});

test("an equal copy stores nothing", () => {
  const state = { list: [{ at: new Date(1) }], nested: { n: NaN } };
  expect(changesOf(state, structuredClone(state))).toEqual([]);
});

test("the new state is frozen, shares what did not change, and leaves the old one alone", () => {
  const before = freeze({ kept: { n: 1 }, list: [1] });
  const after = applyChanges(before, changesOf(before, { list: [1, { n: 2 }] }));
  expect(after.kept).toBe(before.kept);
  expect(before.list).toEqual([1]);
  expect([after, after.list, after.list[1]].map(Object.isFrozen)).toEqual([true, true, true]);
});

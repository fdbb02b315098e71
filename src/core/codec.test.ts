import { deepStrictEqual } from "node:assert";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { copy, copyThrown, decode, encode, MAX_DEPTH, MAX_SIZE } from "./codec.js";
import { freeze } from "./freeze.js";

const SEEDED = { seed: 1, numRuns: 500 };
const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("a\0b", "\ud800", "\u2028", "../x"));
const key = fc.oneof(fc.constantFrom("$", "v", "__proto__", "constructor", "toJSON", "date", "0"), text);
const storable = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(key, fc.double(), fc.bigInt(), fc.constantFrom(null, undefined, true, -0, NaN, -Infinity)),
    fc.date({ noInvalidDate: true }),
    fc.array(tie("value"), { maxLength: 4 }),
    fc.array(tie("value"), { maxLength: 3 }).map((items) => new Set(items)),
    fc.array(fc.tuple(key, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
    fc.array(fc.tuple(tie("value"), tie("value")), { maxLength: 3 }).map((pairs) => new Map(pairs)),
  ),
})).value;

/** Through UTF-8 bytes, as on the way to a disk. */
const replayed = (value) => decode(Buffer.from(encode(value)).toString());
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

describe("a storable value", () => {
  test("is the same as given, live and replayed", () => {
    const property = fc.property(storable, (value) => {
      const live = freeze(copy(value, "value"));
      deepStrictEqual(live, value);
      deepStrictEqual(replayed(live), value);
      expect(encode(replayed(live))).toBe(encode(value));
    });
    fc.assert(property, SEEDED);
  });

  test("is stored as text with no NUL or lone surrogate, which databases refuse or alter", () => {
    const property = fc.property(storable, (value) => !encode(value).includes("\0") && encode(value).isWellFormed());
    fc.assert(property, SEEDED);
  });

  test("keeps a __proto__ key as data", () => {
    const back = replayed(copy(JSON.parse('{"__proto__":{"admin":true}}'), "input"));
    expect(Object.keys(back)).toEqual(["__proto__"]);
    expect([back.admin, {}.admin]).toEqual([undefined, undefined]);
  });

  test("may look like the stored form of another", () => {
    expect(replayed({ $: "date", v: 0 })).toEqual({ $: "date", v: 0 });
  });

  test("may be an invalid date, be shared, or come from another realm", () => {
    const shared = { n: 1 };
    expect(replayed(copy(new Date(NaN), "value")).getTime()).toBeNaN();
    expect(copy([shared, shared], "value")).toEqual([{ n: 1 }, { n: 1 }]);
    deepStrictEqual(copy(runInNewContext("({ at: new Date(5) })"), "value"), { at: new Date(5) });
  });

  test("cannot be changed once frozen, even inside a Date, Map or Set", () => {
    const value = freeze(copy({ at: new Date(0), byId: new Map([["a", [1]]]), seen: new Set() }, "state"));
    expect(() => value.at.setFullYear(2000)).toThrow("read-only");
    expect(() => value.byId.clear()).toThrow("read-only");
    expect(() => value.seen.add(1)).toThrow("read-only");
    expect(() => value.byId.get("a").push(2)).toThrow(TypeError);
  });
});

describe("any other value is refused", () => {
  const circular = {};
  circular.self = circular;

  test("with its path, wherever it lies", () => {
    const path = fc.array(fc.oneof(fc.nat(3), fc.constantFrom("a", "$", "__proto__")), { maxLength: 6 });
    const culprit = fc.constantFrom(
      [() => {}, " is a function"],
      [Symbol("s"), " is a symbol"],
      [Buffer.alloc(1), " is an instance of Buffer"],
      [Promise.resolve(), " is an instance of Promise"],
      [circular, ".self is a circular reference"],
    );
    const wrap = (inner, step) => (typeof step === "number" ? [...Array(step), inner] : { [step]: inner });
    const property = fc.property(path, culprit, (steps, [value, words]) => {
      const place = steps.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
      expect(() => copy(steps.reduceRight(wrap, value), "state")).toThrow(`state${place}${words}`);
    });
    fc.assert(property, SEEDED);
  });

  test("past the limits of depth and size, and not before", () => {
    const tooLarge = expect.objectContaining({ code: "too_large" });
    expect(copy(nested(MAX_DEPTH), "input")).toEqual(nested(MAX_DEPTH));
    expect(() => copy(nested(MAX_DEPTH + 1), "input")).toThrow(tooLarge);
    expect(copy("x".repeat(MAX_SIZE - 2), "input")).toHaveLength(MAX_SIZE - 2);
    expect(() => copy(Array(33).fill("x".repeat(1e6)), "input")).toThrow(tooLarge);
  });
});

describe("what was thrown", () => {
  test("keeps its name, stack, fields and cause, live and replayed", () => {
    const property = fc.property(text, storable, (message, detail) => {
      const thrown = Object.assign(new TypeError(message, { cause: new Error("inner") }), { detail: [detail] });
      const live = copyThrown(thrown);
      for (const error of [live, replayed(live)]) {
        expect(error).toBeInstanceOf(Error);
        const { name, stack, cause } = error;
        deepStrictEqual([name, error.message, stack, cause.message], ["TypeError", message, thrown.stack, "inner"]);
        deepStrictEqual(error.detail, [detail]);
      }
    });
    fc.assert(property, { ...SEEDED, numRuns: 100 });
  });

  test("loses only the details that cannot be stored", () => {
    const thrown = Object.assign(new Error("reset"), { socket: { write() {} }, code: "ECONNRESET" });
    thrown.self = thrown;
    expect({ ...copyThrown(thrown) }).toEqual({ code: "ECONNRESET" });
  });

  test("is never refused", () => {
    expect(copyThrown(() => {}).message).toContain("cannot be stored");
  });
});

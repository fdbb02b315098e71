import fc from "fast-check";
import { expect, test } from "vitest";
import { graph, rule } from "./fixtures/graphs.js";
import { chooseEdge } from "./routes.js";

const SEEDED = { seed: 1, numRuns: 300 };
const otherwise = { to: "last", reason: "" };
const nodeOf = (whens) => ({ rules: whens.map((when, n) => ({ when, to: `n${n}`, reason: `r${n}` })), otherwise });
const falseRules = (count) => Array.from({ length: count }, () => () => false);

test("the first rule that holds wins, and no later rule is asked", () => {
  const property = fc.property(fc.array(fc.boolean()), (answers) => {
    let asked = 0;
    const edge = chooseEdge(nodeOf(answers.map(() => () => answers[asked++])), {});
    const first = answers.indexOf(true);
    expect([edge.to, asked]).toEqual(first < 0 ? ["last", answers.length] : [`n${first}`, first + 1]);
  });
  fc.assert(property, SEEDED);
});

test("an answer that is no boolean is neither a match nor a miss", () => {
  const unclear = fc.anything().filter((answer) => typeof answer !== "boolean");
  const property = fc.property(fc.nat(4), unclear, (before, answer) => {
    const node = nodeOf([...falseRules(before), () => answer, () => true]);
    expect(() => chooseEdge(node, {})).toThrow(`Rule "r${before}" returned a value of type ${typeof answer}`);
  });
  fc.assert(property, SEEDED);
});

test("a rule that throws stops the choice", () => {
  expect(() => chooseEdge(nodeOf([(s) => s.missing.field, () => true]), {})).toThrow(TypeError);
});

test("an async rule is refused, and its rejection is not left unhandled", () => {
  expect(() => chooseEdge(nodeOf([() => Promise.reject(new Error("late"))]), {})).toThrow(/returned a promise/);
});

test("a graph is accepted just when every node is reached and has a way to an exit", () => {
  const names = ["a", "b", "c", "d"];
  const targets = fc.array(fc.constantFrom(...names, "SUCCESS"), { minLength: 1, maxLength: 3 });
  const verdicts = new Set();
  const property = fc.property(fc.record(Object.fromEntries(names.map((name) => [name, targets]))), (ways) => {
    const leads = (from, to, hops = names.length) =>
      from === to || (hops > 0 && (ways[from] ?? []).some((next) => leads(next, to, hops - 1)));
    const routeOf = ([first, ...rest]) => ({ rules: rest.map((to) => rule(to)), otherwise: first });
    const define = () => graph(Object.fromEntries(names.map((name) => [name, routeOf(ways[name])])));
    const isSound = names.every((name) => leads("a", name) && leads(name, "SUCCESS"));
    verdicts.add(isSound);
    if (isSound) expect(define().nodes.size).toBe(names.length);
    else expect(define).toThrow(/no route leads to|no exit can be reached/);
  });
  fc.assert(property, SEEDED);
  expect(verdicts.size).toBe(2);
});

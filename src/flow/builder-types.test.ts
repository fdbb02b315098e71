import { join } from "node:path";
import ts from "typescript";
import { beforeAll, describe, expect, test } from "vitest";

const PRELUDE = `
import * as v from "valibot";
import { z } from "zod";
import { flow } from "./builder.js";
const order = flow("order", {
  input: z.object({ id: z.string() }),
  state: z.object({ amount: z.number().default(0), tags: z.array(z.string()).default([]), note: z.string().optional() }),
});
const two = order.node("price", () => ({ amount: 1 })).node("pay", () => {});
const reviewed = order.review("check", { show: (s) => s.amount });
const double = flow("double", { input: z.number(), state: z.object({ n: z.number().default(0) }), output: (s) => ({ twice: s.n }) })
  .node("work", (s) => ({ n: s.input * 2 })).routes("work", { work: "SUCCESS" });
const withValibot = flow("order", { input: v.string(), state: v.object({ amount: v.optional(v.number(), 0) }) });
`;

/** Each mistake, with what its diagnostic has to say. */
const WRONG = {
  "a subflow's wrong input": [
    `order.subflow("a", double, { input: (s) => s.input.id, merge: () => {} })`,
    /'string' is not assignable to type 'number'/,
  ],
  "a map's wrong items": [
    `order.map("a", double, { inputs: (s) => s.tags, merge: () => {} })`,
    /'string' is not assignable to type 'number'/,
  ],
  "a branch without an input": [
    `order.parallel("a", { x: double, y: double }, { inputs: () => ({ x: 1 }), merge: () => {} })`,
    /Property 'y' is missing/,
  ],
  "a branch that does not exist": [
    `order.parallel("a", { x: double }, { inputs: () => ({ x: 1 }), merge: (r) => void r.y })`,
    /Property 'y' does not exist/,
  ],
  "the output of a child that may have failed": [
    `order.subflow("a", double, { input: () => 1, merge: (r) => void r.output.twice })`,
    /'r.output' is possibly 'undefined'/,
  ],
  "an unknown field of a child": [
    `order.map("a", double, { inputs: () => [1], merge: (all) => void all[0]?.state.m })`,
    /Property 'm' does not exist/,
  ],
  "an unknown field in a merge": [
    `order.map("a", double, { inputs: () => [1], merge: (all) => ({ amuont: all.length }) })`,
    /Unknown state field: amuont/,
  ],
  "a wrong type in a merge": [
    `order.subflow("a", double, { input: () => 1, merge: (r) => ({ note: r.state.n }) })`,
    /Wrong type for state field: note/,
  ],
  "an event into no field": [
    `order.event("a", { into: "amuont", timeout: "1h" })`,
    /"amuont"' is not assignable.*"amount"/s,
  ],
  "an event with no route for it": [
    `order.event("a", { into: "amount", timeout: "1h" }).routes("a", { a: { timeout: "RETRY" } })`,
    /Property 'received' is missing/,
  ],
  "a misspelt target": [`two.routes("price", { price: "pya", pay: "SUCCESS" })`, /"pya"' is not assignable.*"pay"/s],
  "a wrong target in a rule": [
    `two.routes("price", { price: { rules: [{ when: () => true, to: "gone", reason: "r" }], otherwise: "pay" }, pay: "SUCCESS" })`,
    /"gone"' is not assignable.*"pay"/s,
  ],
  "a wrong start": [`two.routes("begin", { price: "pay", pay: "SUCCESS" })`, /"begin"' is not assignable.*"price"/s],
  "a missing route": [`two.routes("price", { price: "pay" })`, /Property 'pay' is missing/],
  "a route for no node": [
    `two.routes("price", { price: "pay", pay: "SUCCESS", ship: "pay" })`,
    /'ship' does not exist/,
  ],
  "rules without otherwise": [
    `two.routes("price", { price: { rules: [] }, pay: "SUCCESS" })`,
    /Property 'otherwise' is missing/,
  ],
  "a review without reject": [
    `reviewed.routes("check", { check: { approve: "SUCCESS" } })`,
    /Property 'reject' is missing/,
  ],
  "an async rule": [
    `two.routes("price", { price: { rules: [{ when: async () => true, to: "pay", reason: "r" }], otherwise: "pay" }, pay: "SUCCESS" })`,
    /Promise<boolean>' is not assignable to type 'boolean'/,
  ],
  "an unknown field": [`order.node("a", () => ({ amuont: 1 }))`, /Unknown state field: amuont/],
  "an unknown field beside a known one": [
    `order.node("a", async () => ({ amount: 1, nite: "x" }))`,
    /Unknown state field: nite/,
  ],
  "an unknown field in one branch": [
    `order.node("a", (s) => (s.amount > 1 ? { amount: 1 } : { nite: "x" }))`,
    /Unknown state field: nite/,
  ],
  "a mistyped field": [`order.node("a", async () => ({ amount: "1" }))`, /Wrong type for state field: amount/],
  "a mistyped Valibot field": [`withValibot.node("a", () => ({ amount: "1" }))`, /Wrong type for state field: amount/],
  "reading an unknown field": [`order.node("a", (s) => ({ amount: s.total }))`, /Property 'total' does not exist/],
  "a result that is no patch": [`order.node("a", () => 5)`, /A node returns an object of state fields, or nothing/],
  "returning a new input": [`order.node("a", () => ({ input: { id: "x" } }))`, /A node cannot change the input/],
  "assigning to the input": [`order.node("a", (s) => { s.input.id = "x"; })`, /'id' because it is a read-only/],
  "assigning to an ID": [`order.node("a", (_, ctx) => { ctx.ids.requestId = "x"; })`, /'requestId'.*read-only/],
  "pushing onto the state": [`order.node("a", (s) => { s.tags.push("x"); })`, /'push' does not exist.*readonly/],
  "a name used twice": [`two.review("pay", { show: () => 1 })`, /Name already used: pay/],
  "a node named as an exit": [`order.node("SUCCESS", () => {})`, /Name already used: SUCCESS/],
  "editing an unknown field": [`order.review("r", { show: () => 1, edits: "total" })`, /"total"' is not.*"amount"/s],
  "a timeout with no unit": [`order.node("a", () => {}, { timeout: "5" })`, /"5"' is not assignable to type 'Duration/],
};

const RIGHT = {
  "a whole flow": `two.routes("price", { price: { rules: [{ when: (s) => s.input.id === "", to: "RETRY", reason: "r" }], otherwise: "pay" }, pay: "SUCCESS" })`,
  "a spread of the state": `order.node("a", (s) => ({ ...s, amount: 2 }))`,
  "a longer list": `order.node("a", (s) => ({ tags: [...s.tags, "x"] }))`,
  "clearing an optional field": `order.node("a", () => ({ note: undefined }))`,
  "other fields in each branch": `order.node("a", async (s) => { if (s.note) return; if (s.amount) return { note: "x" }; return { amount: 1 }; })`,
  "a step's result": `order.node("a", async (_, ctx) => ({ amount: await ctx.step("n", () => 1) }))`,
  "a subflow's output": `order.subflow("a", double, { input: (s) => s.amount, merge: (r) => ({ amount: r.exit === "SUCCESS" ? r.output.twice : r.input }) })`,
  "branches by name": `order.parallel("a", { x: double, y: double }, { inputs: (s) => ({ x: s.amount, y: 2 }), merge: ({ x, y }) => ({ amount: x.state.n + y.state.n }) })`,
  "a map's results": `order.map("a", double, { inputs: (s) => s.tags.map(Number), merge: (all, s) => ({ tags: [...s.tags, ...all.map((r) => r.state.n.toFixed())] }) })`,
  "no patch to an empty state": `flow("f", { input: z.string(), state: z.object({}) }).node("a", async () => {}).node("b", async (_, ctx) => void (await ctx.alert("x"))).node("c", async (_, ctx) => { await ctx.alert("x"); })`,
  "Valibot schemas": `withValibot.node("a", (s) => ({ amount: s.amount + s.input.length }))`,
  "sixty nodes": `order${Array.from({ length: 60 }, (_, n) => `.node("n${n}", (s) => ({ amount: s.amount + 1 }))`).join("")}`,
};

const pathOf = (name) => join(import.meta.dirname, `${name.replace(/\W/g, "-")}.ts`);
let program: ts.Program;

beforeAll(() => {
  const cases = [...Object.entries(WRONG).map(([name, [code]]) => [name, code]), ...Object.entries(RIGHT)];
  const files = new Map(cases.map(([name, code]) => [pathOf(name), PRELUDE + code]));
  const { config } = ts.readConfigFile(join(import.meta.dirname, "../../tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ".");
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  program = ts.createProgram([...files.keys()], options, host);
}, 60_000);

function diagnosticsOf(name) {
  const found = ts.getPreEmitDiagnostics(program, program.getSourceFile(pathOf(name)));
  return found.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
}

describe("the compiler", () => {
  test.each(Object.keys(RIGHT))("accepts %s", (name) => {
    expect(diagnosticsOf(name)).toEqual([]);
  });

  test.each(Object.keys(WRONG))("refuses %s, in one message that names the culprit", (name) => {
    const messages = diagnosticsOf(name);
    expect(messages).toEqual([expect.stringMatching(WRONG[name][1])]);
    expect(messages[0].length, messages[0]).toBeLessThan(800);
  });
});

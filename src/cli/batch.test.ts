import { expect, it } from "vitest";
import { PAYMENTS, Project } from "./fixtures/project.js";

const BATCH = ["run", "pay", "--file", "rows.jsonl", "--concurrency", "8"];
const orders = (from: number, count: number) => Array.from({ length: count }, (_, index) => `order ${from + index}`);
const rows = (messages: unknown[]) => messages.map((message) => `${JSON.stringify({ message })}\n`).join("");
const projectWith = (content: string) => new Project({ "surefoot.config.ts": PAYMENTS, "rows.jsonl": content });

it("reports a bad row by number, and runs only that row once it is corrected", async () => {
  const project = projectWith(`${rows(["same", "same"])}{"message": oops}\n${rows(["last"])}`);
  const first = await project.json(...BATCH);
  expect(first.code).toBe(1);
  expect(first.lines.map(({ row, exit, error }) => `${row} ${exit ?? error.code}`)).toEqual([
    "1 SUCCESS",
    "2 SUCCESS",
    "3 invalid_input",
    "4 SUCCESS",
  ]);
  project.write("rows.jsonl", rows(["same", "same", "corrected", "last"]));
  expect((await project.run(...BATCH)).code).toBe(0);
  expect(project.paid().sort()).toEqual(["corrected", "last", "same", "same"]);
});

it("goes on after Ctrl-C with nothing repeated and nothing in doubt", async () => {
  const messages = [...orders(0, 20), "interrupt", ...orders(20, 80)];
  const project = projectWith(rows(messages));
  expect(await project.run(...BATCH)).toMatchObject({ code: 130, stderr: expect.stringContaining("same command") });
  expect(project.paid().length).toBeLessThan(messages.length);

  const { lines } = await project.json(...BATCH);
  expect(lines.map(({ exit, output }) => [exit, output.message])).toEqual(messages.map((one) => ["SUCCESS", one]));
  expect(project.paid().sort()).toEqual(messages.sort());
});

it("goes on after a kill, and leaves the effects that were under way to a person", async () => {
  const project = projectWith(rows([...orders(0, 20), "crash", ...orders(20, 20)]));
  expect((await project.run(...BATCH)).code).toBeNull();

  const { code, stdout } = await project.run(...BATCH);
  expect(code).toBe(0);
  expect(stdout).toContain("row 21  waiting (effect_outcome_unknown)");
  expect(stdout).not.toContain("approve");
  expect(project.paid()).toContain("order 39");
  expect(new Set(project.paid()).size).toBe(project.paid().length);
});

it("finishes its work when the reader of its output leaves early", async () => {
  const project = projectWith(rows(orders(0, 100)));
  const { child, result } = project.start(...BATCH, "--json");
  child.stdout?.destroy();
  child.stderr?.destroy();
  expect((await result).code).toBe(0);
  expect(project.paid()).toHaveLength(100);
});

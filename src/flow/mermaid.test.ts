import { expect, test } from "vitest";
import { graph, rule } from "./fixtures/graphs.js";
import { toMermaid } from "./mermaid.js";

test("nodes, reviews and exits each have their shape, and ways to the same place share an arrow", () => {
  const table = {
    assess: { rules: [rule("check", "large")], otherwise: "pay" },
    check: { approve: "pay", reject: "SUCCESS" },
    pay: "SUCCESS",
  };
  expect(toMermaid(graph(table, { check: { edits: "amount", timeout: "4h" } })).split("\n  ")).toEqual([
    "flowchart TD",
    'n0["assess"]',
    'n1{{"check"}}',
    'n2["pay"]',
    'n3(["SUCCESS"])',
    'n4(["ESCALATE"])',
    'n5(["RETRY"])',
    "start((start)) --> n0",
    'n0 -->|"large"| n1',
    'n0 -->|"otherwise"| n2',
    'n1 -->|"approve, edit"| n2',
    'n1 -->|"reject"| n3',
    'n1 -->|"escalate, timeout"| n4',
    'n1 -->|"request_more_info"| n5',
    "n2 --> n3",
  ]);
});

test("an edit or a timeout that cannot happen is not drawn", () => {
  const chart = toMermaid(graph({ check: { approve: "SUCCESS", reject: "RETRY" } }, { check: {} }));
  expect(chart).toContain('|"approve"|');
  expect(chart).not.toMatch(/edit|timeout/);
});

test("reserved words and markup stay text", () => {
  const chart = toMermaid(graph({ end: { rules: [rule("RETRY", '"|<b>\n$&é')], otherwise: "SUCCESS" } }));
  expect(chart).toContain('n0["end"]');
  expect(chart).toContain('n0 -->|"#34;#124;#60;b#62;#10;#36;#38;é"| n1');
});

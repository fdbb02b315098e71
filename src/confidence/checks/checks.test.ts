import { expect, test } from "vitest";
import { datesInOrder, icd10, inRange, inRegistry, inSource, matches, validDate, vitalSign } from "../../index.js";

async function worst(check, answer, source = "") {
  const outcomes = [await check(answer, source, {})].flat().map(({ outcome }) => outcome);
  return ["veto", "doubt", "pass"].find((outcome) => outcomes.includes(outcome));
}

test.each([
  ["2024-03-04", "4 March 2024", {}, "pass"],
  ["2024-03-04", "03/04/2024", {}, "doubt"],
  ["2024-03-04", "03/04/2024 and 03/25/2024", {}, "pass"],
  ["2024-04-03", "03/04/2024 and 03/25/2024", { order: "day-first" }, "doubt"],
  ["2024-04-03", "03/04/2024 and 03/25/2024", {}, "doubt"],
  ["2024-04-03", "03/04/2024 (DD/MM/YYYY)", {}, "pass"],
  ["2024-03-04", "03/04/2024", { order: "day-first" }, "doubt"],
  ["2024-03-25", "25/03/24", {}, "doubt"],
  ["2023-02-29", "", {}, "veto"],
  ["2999-01-01", "", { past: true }, "veto"],
])("the date %s from %j with %j gets a %s", async (on, source, options, outcome) => {
  expect(await worst(validDate("on", options), { on }, source)).toBe(outcome);
});

const registry = inRegistry("id", (id) => ({ A1: { name: "Ána Maria Lima" } })[id], { same: ["name"] });

test.each([
  [datesInOrder("a", "b"), { a: "2024-01-02", b: "2024-01-01" }, "veto"],
  [datesInOrder("a", "b"), { a: "2024-01-01" }, undefined],
  [icd10("codes"), { codes: ["E11.9", "I10"] }, "pass"],
  [icd10("codes"), { codes: ["E11.9", "110"] }, "veto"],
  [icd10("codes", { codes: ["E119"] }), { codes: "E11.9" }, "pass"],
  [icd10("codes", { codes: ["E119"] }), { codes: "E11.8" }, "veto"],
  [matches("id", /P\d\d|Q/g), { id: "P123" }, "veto"],
  [inRange("a.b", { possible: [0, 10], usual: [0, 5] }), { a: { b: 10 } }, "doubt"],
  [inRange("a", { possible: [0, 10] }), { a: Number.NaN }, "veto"],
  [vitalSign("t", "temperature"), { t: { value: 98.6, unit: "C" } }, "veto"],
  [vitalSign("w", "weight"), { w: { value: 80, unit: "lb" } }, "doubt"],
  [vitalSign("w", "weight"), { w: { value: 80, unit: "kg" } }, "pass"],
  [vitalSign("bp", "blood_pressure"), { bp: { systolic: 80, diastolic: 120 } }, "veto"],
  [registry, { id: "A1", name: "LIMA, Ms Ana Maria" }, "pass"],
  [registry, { id: "A1", name: "Ana Lima" }, "doubt"],
  [registry, { id: "A1", name: "Eva Lima" }, "veto"],
  [registry, { id: "A2", name: "Ana Maria Lima" }, "veto"],
  [inRegistry("id", () => Promise.reject(new Error("down"))), { id: "A1" }, "veto"],
  [inSource(), { items: [{ kg: 80 }, { kg: 81 }] }, "veto"],
  [inSource({ except: ["kind"] }), { kg: 80, kind: "weight" }, "pass"],
])("check %# judges its answer", async (check, answer, outcome) => {
  expect(await worst(check, answer, "80 kg")).toBe(outcome);
});

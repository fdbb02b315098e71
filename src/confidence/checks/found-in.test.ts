import { expect, test } from "vitest";
import { foundIn } from "./found-in.js";

test.each([
  ["Name: ÁNA\n  LIMA.", "ána lima", "ÁNA\n  LIMA"],
  ["Lima, Ana", "Ana Lima", "Lima, Ana"],
  ["Seen on March 5th, 2024.", "2024-03-05", "March 5th, 2024"],
  ["Seen 05.03.2024", new Date("2024-03-05"), "05.03.2024"],
  ["Total RM1,250.00", 1250, "1,250.00"],
  ["Summe 1.250,50 €", "1250.5", "1.250,50"],
  ["a fifty-two year old", 52, "fifty-two"],
  ["BP 120/80", 80, "80"],
  ["Change: -5.59", -5.59, "-5.59"],
  ["No. 943 476 5919", "9434765919", "943 476 5919"],
  ["患者は山田太郎です", "山田太郎", "山田太郎"],
])("in %j, finds %j", (source, value, written) => {
  const { start, end, approximate } = foundIn(source, value);
  expect([source.slice(start, end), approximate]).toEqual([written, undefined]);
});

test.each([
  ["P-10012", "P-1001"],
  ["P-1001-2", "P-1001"],
  ["P-1001", "1001"],
  ["P-1001", 1001],
  ["00123", "123"],
  ["E11.9", "E11"],
  ["12.5 mg", "125 mg"],
  ["12.5 mg", "5 mg"],
  ["take .5 mg", "5 mg"],
  ["1-2 tablets", "1/2 tablets"],
  ["<5 mg", ">5 mg"],
  ["Change: -5.59", 5.59],
  ["1,250", 250],
  ["12/03/2024", 12],
  ["one hundred", 1],
  ["25/03/2024", "2024-03-26"],
  ["Joanna", "Anna"],
  ["Jon Lima", "John Lima"],
  ["12 Long Example Road, Northtown", "13 Long Example Road, Northtown"],
  ["12 Long Example Road, Northtown", "2 Long Example Road, Northtown"],
  ["anything", ""],
  ["null", null],
])("in %j, does not find %j", (source, value) => {
  expect(foundIn(source, value)).toBeUndefined();
});

test("marks a long value whose letters differ as approximate", () => {
  expect(foundIn("At 12 Long Exemple Road, Northtown", "12 Long Example Road Northtown")).toEqual({
    start: 3,
    end: 34,
    approximate: true,
  });
});

import { expect, it } from "vitest";
import { Vocabulary } from "./vocabulary.js";

it("keeps each hash's number as the table grows, zero and negative hashes included", () => {
  const vocabulary = new Vocabulary();
  const hashes = Array.from({ length: 20_000 }, (_, index) => Math.imul(index, 0x9e3779b1));
  const numbers = hashes.map((_, index) => index);
  expect(hashes.map((hash) => vocabulary.add(hash))).toEqual(numbers);
  expect(hashes.map((hash) => vocabulary.find(hash))).toEqual(numbers);
  expect(vocabulary.add(0)).toBe(0);
  expect(vocabulary.find(1)).toBe(-1);
  expect(vocabulary.size).toBe(hashes.length);
});

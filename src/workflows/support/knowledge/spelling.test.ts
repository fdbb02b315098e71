import { expect, it } from "vitest";
import { spellingMender } from "./spelling.js";

const mend = spellingMender("printer battery charging keyboard cast casting");

it("mends swapped, doubled and dropped letters", () => {
  expect(mend("pritner batery keybord prinnter chargin")).toBe("printer battery keyboard printer charging");
});

it("leaves other words that are one letter away", () => {
  expect(mend("painter cats casing")).toBe("painter cats casing");
});

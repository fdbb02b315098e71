import { describe, expect, it } from "vitest";
import { placeholdersIn } from "./placeholders.js";

describe("placeholdersIn", () => {
  it("lists each placeholder once, from values, keys and causes", () => {
    const value = {
      text: "Mail [EMAIL] or [EMAIL]",
      "[PHONE]": new Map([[{ by: "[PERSON]" }, new Set(["[CARD]"])]]),
      error: new Error("Failed", { cause: "[REDACTED]" }),
    };
    expect(placeholdersIn(value).sort()).toEqual(["[CARD]", "[EMAIL]", "[PERSON]", "[PHONE]", "[REDACTED]"]);
  });

  it("ignores other bracketed words", () => {
    expect(placeholdersIn(["Press [ENTER]", "[email]", 4, null])).toEqual([]);
  });
});

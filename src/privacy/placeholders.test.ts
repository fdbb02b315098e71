import { describe, expect, it } from "vitest";
import { placeholdersIn, restore } from "./placeholders.js";
import { redact } from "./redact.js";
import { redactValue } from "./redact-value.js";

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

describe("numbered placeholders", () => {
  it("gives a value the same one in every call, also through a stored copy of the map", () => {
    const placeholders = new Map();
    expect(redact("ana@example.com, bo@example.com", { placeholders }).text).toBe("[EMAIL_1], [EMAIL_2]");
    const later = redactValue(["bo@example.com", "cy@example.com"], { placeholders: new Map(placeholders) });
    expect(later).toEqual(["[EMAIL_2]", "[EMAIL_3]"]);
    expect(placeholdersIn([later, "[EMAIL]"])).toEqual(["[EMAIL_2]", "[EMAIL_3]", "[EMAIL]"]);
  });

  it("restores every original with its type", () => {
    const placeholders = new Map();
    const value = {
      orderId: 4417,
      dob: new Date("1980-03-02"),
      history: { visits: [1, 2] },
      "ana@example.com": new Map([["notes", new Set(["Ana Lima paid $& with 4111 1111 1111 1111"])]]),
    };
    const masked = redactValue(value, { placeholders, fields: ["history"] });
    expect(masked).toMatchObject({ orderId: "[ACCOUNT_ID_1]", dob: "[BIRTH_DATE_1]", history: "[REDACTED_1]" });
    expect(restore(masked, placeholders)).toEqual(value);
    expect(restore("Order [ACCOUNT_ID_1] for [PERSON_9]", placeholders)).toBe("Order 4417 for [PERSON_9]");
  });

  it("keeps secrets out of the map, wherever they are", () => {
    const placeholders = new Map();
    const value = {
      password: "hunter22",
      log: "Tried hunter22 at https://example.com/?token=abc12345",
      user: { pin: 4821 },
    };
    expect(redactValue(value, { placeholders, fields: ["user"] })).toEqual({
      password: "[SECRET]",
      log: "Tried [SECRET] at [SECRET]",
      user: "[SECRET]",
    });
    expect(placeholders.size).toBe(0);
  });

  it("never gives a real value a placeholder that was typed", () => {
    const placeholders = new Map();
    const masked = redactValue(["ana@example.com", "Send it to [EMAIL_1]"], { placeholders });
    expect(masked).toEqual(["[EMAIL_2]", "Send it to [EMAIL_1]"]);
    expect(restore(masked, placeholders)).toEqual(["ana@example.com", "Send it to [EMAIL_1]"]);
  });
});

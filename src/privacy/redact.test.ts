import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { newId } from "../core/ids.js";
import { redact } from "./redact.js";

const SEEDED = { seed: 20270104, numRuns: 400 };

const masked = (text: string, ...values: string[]): string => redact(text, { values }).text;

function withCheckDigit(digits: readonly number[]): string {
  const weighted = digits
    .toReversed()
    .map((digit, place) => (place % 2 === 0 ? [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][digit] : digit));
  return digits.join("") + ((10 - (weighted.reduce<number>((sum, digit = 0) => sum + digit, 0) % 10)) % 10);
}

describe("redact", () => {
  it("reports spans in the original text", () => {
    expect(redact("😀 ana@example.com, +1 415 555 0132")).toEqual({
      text: "😀 [EMAIL], [PHONE]",
      spans: [
        { start: 3, end: 18, type: "EMAIL" },
        { start: 20, end: 35, type: "PHONE" },
      ],
    });
  });

  it("refuses arguments that would silently mask nothing", () => {
    expect(() => redact(undefined as never)).toThrow(expect.objectContaining({ code: "invalid_input" }));
    for (const values of ["Ana", [{ name: "Ana" }]]) {
      expect(() => redact("Ana", { values: values as never })).toThrow(
        expect.objectContaining({ code: "invalid_option" }),
      );
    }
  });

  it("skips a missing customer detail", () => {
    expect(redact("Ana is undefined", { values: [undefined as never, "Ana"] }).text).toBe("[PERSON] is undefined");
  });

  // A quadratic scan of these would not finish.
  it.each([".", "1", " ", "@", "a@", "1 ", "password ", "eyJ"])("gets to the end of a megabyte of %j", (unit) => {
    const { text } = redact(`${unit.repeat(1_000_000 / unit.length)}\n\nMail ana@example.com`);
    expect(text.slice(-12)).toBe("Mail [EMAIL]");
  });
});

describe("a long text", () => {
  it("keeps dates that are far from any mention of a patient", () => {
    const { text } = redact(`Admitted 03/14/2024.\n${"Nothing happened.\n".repeat(2000)}Built 03/15/2024. Ask Okafor.`);
    expect(text).toMatch(/^Admitted \[DATE\].*Built 03\/15\/2024\. Ask \[PERSON\]/s);
  });
});

describe("known values", () => {
  it.each([
    ["ANA   lima wrote", "Ana Lima", "[PERSON] wrote"],
    ["Lima, Ana: ana's laptop", "Ana Lima", "[PERSON]: [PERSON]'s laptop"],
    ["C:\\Users\\ana_lima\\AnaLima.txt", "Ana Lima", "C:\\Users\\[PERSON]\\[PERSON].txt"],
    ["jose munoz and Jose\u0301", "José Muñoz", "[PERSON] and [PERSON]"],
    ["私は山田太郎です", "山田 太郎", "私は[REDACTED]です"],
    ["It is zx 48 213, or ZX48213", "ZX-48213", "It is [REDACTED], or [REDACTED]"],
    ["I paid $1,299.99", "1299.99", "I paid $[REDACTED]"],
    ["Bought March 2nd, 2026 (02/03/2026)", "2026-03-02", "Bought [REDACTED] ([REDACTED])"],
    ["Here in springfield", "Rose Cottage, Springfield", "Here in [REDACTED]"],
    ["Ask Wu or Li", "Li Wu", "Ask [PERSON] or [PERSON]"],
    ["Will you tell Will it will go brown?", "Will Brown", "Will you tell [PERSON] it will go brown?"],
    ["My wireless gaming mouse: the mouse is dead", "Wireless Gaming Mouse", "My [REDACTED]: the mouse is dead"],
    ["My smoke alarm gave off smoke", "Smoke Alarm", "My [REDACTED] gave off smoke"],
    ["No space behind the Space Heater", "Space Heater", "No space behind the [REDACTED]"],
    ["Is it c++ (beta)?", "C++ (beta)", "Is it [REDACTED])?"],
  ])("in %j, masks %j", (text, value, expected) => {
    expect(masked(text, value)).toBe(expected);
  });

  it("does not match inside a word or across unrelated ones", () => {
    const text = "A banana, a LAN cable and 148213";
    expect(masked(text, "Ana", "Alan", "48213")).toBe(text);
  });

  it("ignores values too short or common to identify anyone", () => {
    const text = "Yes, it is true: in 2024 a premium laptop told us error 42 was open";
    expect(
      masked(text, "", " ", ".", "a", "US", "42", "2024", "true", "Yes", "premium", "laptop", "it is", "open"),
    ).toBe(text);
  });

  it("masks a long value whole, but not its words elsewhere", () => {
    const note = "Patient reports chronic lower back pain since a fall at home and takes naproxen twice daily for it";
    expect(masked(`Note: ${note}. No pain for it now`, note)).toBe("Note: [REDACTED]. No pain for it now");
  });

  it("leaves placeholders alone", () => {
    expect(masked("[EMAIL] [REDACTED]", "redacted", "[EMAIL]")).toBe("[EMAIL] [REDACTED]");
  });
});

describe("properties", () => {
  const fragment = fc.constantFrom(
    ...["ana@example.com", "4111 1111 1111 1111", "415-555-0132", "+44", "my name is", "Ana", "Lima", "Dr.", "Thanks,"],
    ...["password", "is", "token=", "order", "#", "12", "4242", "High Street", "[EMAIL]", "[", "]", "10.0.0.1", "😀"],
    ...[" ", " ", " ", "\n", ".", ",", "-", ":", "@", '"', "\0", "2026-01-04", "CUST-"],
  );
  const jumble = fc
    .tuple(
      fc.array(fc.oneof({ arbitrary: fragment, weight: 6 }, fc.string({ maxLength: 3 })), {
        maxLength: 25,
        size: "max",
      }),
      fc.constantFrom("", " "),
    )
    .map(([parts, separator]) => parts.join(separator));

  it("changes nothing the second time", () => {
    const property = fc.property(jumble, (text) => {
      const once = masked(text, "Ana Lima");
      expect(redact(once, { values: ["Ana Lima"] })).toEqual({ text: once, spans: [] });
    });
    fc.assert(property, { ...SEEDED, numRuns: 2000 });
  });

  it("changes the text only at its spans, which are in order", () => {
    const property = fc.property(jumble, (original) => {
      const { text, spans } = redact(original);
      expect(spans.every(({ start, end }, index) => start < end && start >= (spans[index - 1]?.end ?? 0))).toBe(true);
      const rebuilt = spans.reduceRight(
        (rest, { start, end, type }) => `${rest.slice(0, start)}[${type}]${rest.slice(end)}`,
        original,
      );
      expect(rebuilt).toBe(text);
    });
    fc.assert(property, SEEDED);
  });

  it("leaves no digit of any card, however it is separated", () => {
    const body = fc.array(fc.nat(9), { minLength: 11, maxLength: 17 });
    const property = fc.property(
      fc.integer({ min: 3, max: 6 }),
      body,
      fc.constantFrom("", " ", "-", "."),
      (first, rest, gap) => {
        const card = withCheckDigit([first, ...rest]).replace(/\d{4}(?=\d)/g, `$&${gap}`);
        expect(masked(`Paid with ${card}, twice`)).toBe("Paid with [CARD], twice");
      },
    );
    fc.assert(property, SEEDED);
  });

  it("keeps UUIDs, timestamps, trace IDs and our own IDs", () => {
    const time = fc.integer({ min: 1e12, max: 2e12 });
    const technical = fc.oneof(
      fc.uuid(),
      fc.uuid().map((uuid) => uuid.replaceAll("-", "")),
      time.map(String),
      time.map((ms) => new Date(ms).toISOString()),
      fc.stringMatching(/^T-[0-9A-F]{12}$/),
      fc.constantFrom("run", "req", "rev").map(newId),
    );
    fc.assert(
      fc.property(technical, (id) => masked(`Failed at ${id}.`) === `Failed at ${id}.`),
      { ...SEEDED, numRuns: 2000 },
    );
  });
});

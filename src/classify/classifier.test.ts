import { describe, expect, it } from "vitest";
import { type Example, trainClassifier } from "./classifier.js";

const EXAMPLES: Example[] = Object.entries({
  delivery: ["where is my parcel", "the delivery is late", "track my parcel", "when will the delivery arrive"],
  password: ["I forgot my password", "reset my password", "change the password", "my password has expired"],
  invoice: ["send me the invoice", "I need a receipt", "download my invoice", "a copy of the receipt"],
}).flatMap(([label, texts]) => texts.map((text) => ({ text, label })));
const classifier = trainClassifier(EXAMPLES);

describe("trainClassifier", () => {
  it.each([
    ["has the parcel been sent out", "delivery"],
    ["help with a new password", "password"],
    ["last month's receipt", "invoice"],
  ])("labels the unseen text %j as %s", (text, label) => {
    expect(classifier.classify(text).label).toBe(label);
  });

  it("sees through misspelling, case and full-width letters", () => {
    expect(classifier.classify("pasword").label).toBe("password");
    expect(classifier.classify("ＩＮＶＯＩＣＥ")).toEqual(classifier.classify("invoice"));
  });

  it("is sure of familiar text and unsure of unfamiliar or empty text", () => {
    expect(classifier.classify("I forgot my password").confidence).toBeGreaterThan(0.9);
    expect(classifier.classify("quantum zebra jukebox").confidence).toBeLessThan(0.1);
    expect(classifier.classify("").confidence).toBeLessThan(0.1);
  });

  it("is less sure when two labels fit", () => {
    const mixed = classifier.classify("parcel invoice").confidence;
    expect(mixed).toBeLessThan(classifier.classify("parcel").confidence);
    expect(mixed).toBeLessThan(classifier.classify("invoice").confidence);
  });

  it("ranks every label, best first, leaving a share for none of them", () => {
    const ranked = classifier.rank("where is my invoice");
    const confidences = ranked.map(({ confidence }) => confidence);
    expect(ranked.map(({ label }) => label).sort()).toEqual(["delivery", "invoice", "password"]);
    expect(confidences).toEqual(confidences.toSorted((a, b) => b - a));
    expect(confidences.reduce((sum, value) => sum + value)).toBeLessThan(1);
    expect(ranked[0]).toEqual(classifier.classify("where is my invoice"));
  });

  it("gives the same model for the same examples, whatever it classified before", () => {
    classifier.classify("parcel parcel password");
    expect(trainClassifier(EXAMPLES).rank("late receipt")).toEqual(classifier.rank("late receipt"));
  });

  it("learns scripts that have no spaces", () => {
    const japanese = trainClassifier([
      { text: "パスワードを忘れました", label: "password" },
      { text: "請求書を送ってください", label: "invoice" },
    ]);
    expect(japanese.classify("請求書はどこですか").label).toBe("invoice");
  });

  it.each([
    ["no examples", [], /no list of examples/],
    ["a single label", [{ text: "hello", label: "a" }], /same label/],
    ["a text with no words", [...EXAMPLES, { text: "?!", label: "a" }], /examples\[12\]\.text/],
    ["a blank label", [{ text: "hello", label: " " }], /examples\[0\]\.label/],
  ])("refuses %s and names the culprit", (_, examples, message) => {
    expect(() => trainClassifier(examples)).toThrow(
      expect.objectContaining({ code: "invalid_option", message: expect.stringMatching(message) }),
    );
  });

  it("refuses to classify what is not a string", () => {
    expect(() => classifier.classify(7 as unknown as string)).toThrow(
      expect.objectContaining({ code: "invalid_input" }),
    );
  });
});

import { expect, it } from "vitest";
import { trainClassifier } from "./classifier.js";

it("does not give unrelated text to a label for having most of the examples", () => {
  const openings = ["can you tell me", "I would like to know", "what is", "please find out", "do you know"];
  const things = ["parcel", "package", "delivery", "shipment"];
  const endings = ["status", "location", "arrival time", "tracking number", "delay"];
  const many = openings.flatMap((a) => things.flatMap((b) => endings.map((c) => `${a} the ${c} of my ${b}`)));
  const classifier = trainClassifier([
    ...many.map((text) => ({ text, label: "delivery" })),
    ...["forgot password", "reset password", "new password"].map((text) => ({ text, label: "password" })),
  ]);
  expect(classifier.classify("can you tell me the name of my dentist").confidence).toBeLessThan(0.75);
  expect(classifier.classify("tell me the status of my parcel").confidence).toBeGreaterThan(0.75);
});

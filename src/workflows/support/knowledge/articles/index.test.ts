import { expect, it } from "vitest";
import { classifyRequest } from "../../triage/classify-request.js";
import { ARTICLES } from "./index.js";

it("gives every article its own id", () => {
  expect(new Set(ARTICLES.map(({ id }) => id)).size).toBe(ARTICLES.length);
});

// An article whose cues shut out its own examples, or that another article shadows, shows up here.
it.each(ARTICLES)("reaches $id from at least four in five of its examples", ({ id, examples }) => {
  const missed = examples.filter((text) => classifyRequest(text).topic !== id);
  expect(missed.length, missed.join("\n")).toBeLessThanOrEqual(examples.length / 5);
});

it("takes no example for a hazard", () => {
  const examples = ARTICLES.flatMap((article) => article.examples);
  expect(examples.filter((text) => classifyRequest(text).issue_type === "safety")).toEqual([]);
});

import { expect, it } from "vitest";
import { chain } from "../../index.js";
import { range, verdictOn } from "./fixtures/items.js";

it("certifies nothing from the quick answers of a burst in which the wrong ones are slow", async () => {
  let release = () => {};
  const slow = new Promise<void>((resolve) => {
    release = resolve;
  });
  const truthOf = (n) => (n % 4 === 0 ? "other" : "usual");
  async function run(n, call) {
    if (truthOf(n) === "other") await slow;
    call.report({ signals: { confidence: 0.999 } });
    return "usual";
  }
  const guess = chain({ name: "burst", errorBudget: 0.1, tiers: [{ name: "only", samples: 1, run }] });
  const handled = range(300).map(async (n) => {
    const result = await guess(n);
    await guess.learn(result, { answer: verdictOn(result, truthOf(n)) });
  });

  await Promise.all(handled.filter((_, n) => truthOf(n) === "usual"));
  expect(await guess.report()).toMatchObject({ status: "learning", labels: 225 });
  release();
  await Promise.all(handled);
  expect(await guess.report()).toMatchObject({ status: "learning", labels: 300 });
});

import { expect, it } from "vitest";
import { binomialTail, passesEver, passesOnce } from "./bounds.js";
import { hasDrifted } from "./drift.js";
import { range } from "./fixtures/items.js";
import { stakeOf } from "./reading.js";

const [RIGHT, WRONG] = [0, 1].map((wrong) => ({ accepted: 1, wrong }));
const times = (count, tally) => range(count).map(() => tally);

/** Exact: every sequence of outcomes is tried. */
function chanceOfPassing(length, chanceOfWrong, passes) {
  return range(2 ** length).reduce((sum, bits) => {
    const wrong = range(length).map((at) => (bits >> at) & 1);
    return passes(wrong) ? sum + wrong.reduce((all, one) => all * (one ? chanceOfWrong : 1 - chanceOfWrong), 1) : sum;
  }, 0);
}

it.each([
  [0.01, 299],
  [0.02, 149],
  [0.05, 59],
])("needs, for a budget of %s, %i answers with no error", (budget, count) => {
  expect(passesOnce(times(count, RIGHT), 1, budget, 0.05)).toBe(true);
  expect(passesOnce(times(count - 1, RIGHT), 1, budget, 0.05)).toBe(false);
});

it("works out binomial tails, also where single terms underflow", () => {
  expect(binomialTail(1, 10, 0.5)).toBeCloseTo(11 / 1024, 12);
  expect(binomialTail(20_000, 100_000, 0.2)).toBeCloseTo(0.5, 2);
});

it.each([passesOnce, passesEver])("keeps its risk when five fields are always wrong together: %o", (passes) => {
  const chance = chanceOfPassing(14, 0.4, (all) =>
    passes(
      all.map((wrong) => ({ accepted: 5, wrong: 5 * wrong })),
      5,
      0.4,
      0.05,
    ),
  );
  expect(chance).toBeGreaterThan(0);
  expect(chance).toBeLessThanOrEqual(0.05);
});

it("gives a field the same mean stake whether or not it was asked about", () => {
  const mean = (key) =>
    [true, false].reduce(
      (sum, isDrawn) => sum + (isDrawn ? 0.1 : 0.9) * stakeOf({ readings: [], asked: ["a"], rate: 0.1, isDrawn }, key),
      0,
    );
  expect(mean("a")).toBeCloseTo(mean("b"), 12);
});

it("notices drift as soon after a long good run as at the start", () => {
  const good = range(5000).map((at) => (at % 30 === 0 ? WRONG : RIGHT));
  const bad = range(120).map((at) => (at % 7 === 0 ? WRONG : RIGHT));
  expect([good, bad, [...good, ...bad]].map((audits) => hasDrifted(audits, 0.05))).toEqual([false, true, true]);
});

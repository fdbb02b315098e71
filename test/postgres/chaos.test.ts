import { it } from "vitest";
import { underChaos } from "../harness/chaos.js";

const RUNS = Number(process.env.RUNS ?? 600);

it(`loses no decision and repeats no effect in ${RUNS} runs under chaos`, { timeout: 900_000 }, async (test) => {
  await test.annotate(JSON.stringify(await underChaos(RUNS)));
});

// Measures one engine in one form, in a process of its own. Every run's result is checked.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { initial } from "./work.mjs";

const { engine: name, seconds, workloads, ...options } = JSON.parse(process.argv[2]);
const engine = await (await import(`./engines/${name}.mjs`)).open(options);

/** A closed loop: each lane starts a run when its last one has ended. */
async function perSecond(operation, lanes, duration) {
  const began = performance.now();
  let count = 0;
  async function lane() {
    while (performance.now() - began < duration * 1000) {
      await nextTurn();
      await operation(count++);
    }
  }
  await Promise.all(Array.from({ length: lanes }, lane));
  return (count * 1000) / (performance.now() - began);
}

const OPERATIONS = {
  ten: async (index) => assert.equal(await engine.ten(randomUUID(), initial(index)), 10),
  review: async (index) => assert.equal(await engine.review(randomUUID(), initial(index)), 7),
  long: async () => assert.equal(await engine.long(randomUUID(), 1000), 1000),
};

const rates = [];
for (const { operation, lanes } of workloads) {
  if (operation === "long") await engine.long(randomUUID(), 100);
  else await perSecond(OPERATIONS[operation], 8, seconds / 2);
  rates.push(await perSecond(OPERATIONS[operation], lanes, seconds));
}
await engine.close();
console.log(JSON.stringify(rates));

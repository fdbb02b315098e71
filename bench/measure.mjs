// Measures one engine on one workload, in a process and a database of its own. Every run's result is checked.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { initial } from "./work.mjs";

const { engine: name, seconds, operation, lanes, steps, ...options } = JSON.parse(process.argv[2]);
const loading = performance.now();
const engine = await (await import(`./engines/${name}.mjs`)).open(options);

/** A closed loop: each lane starts a run when its last one has ended. */
async function perSecond(work, laneCount, duration, most = Infinity) {
  const began = performance.now();
  let count = 0;
  async function lane() {
    while (performance.now() - began < duration * 1000 && count < most) {
      const index = count++;
      await nextTurn();
      await work(randomUUID(), initial(index));
    }
  }
  await Promise.all(Array.from({ length: laneCount }, lane));
  return { count, rate: (count * 1000) / (performance.now() - began) };
}

async function throughput(work) {
  await perSecond(work, 8, seconds / 2);
  return { value: (await perSecond(work, lanes, seconds)).rate };
}

/** Reads the file's size through SQLite, so that what is still in the log counts. */
async function bytesStored() {
  const script = `const db = new (await import("@photostructure/sqlite")).DatabaseSync(process.argv[1]);
    console.log(db.prepare("SELECT page_count * page_size AS size FROM pragma_page_count, pragma_page_size").all()[0].size)`;
  // From another process, since two copies of SQLite in one must not open the same file.
  return Number(
    execFileSync(process.execPath, ["--input-type=module", "-e", script, options.database], {
      cwd: import.meta.dirname,
    }),
  );
}

function heapInUse() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

const ten = async (id, input) => assert.equal(await engine.ten(id, input), 10);

const OPERATIONS = {
  ten: () => throughput(ten),
  review: () =>
    throughput(async (id, input) => assert.equal(await engine.resume(id, await engine.pause(id, input)), 7)),
  async long() {
    await engine.long(randomUUID(), 100);
    const before = await bytesStored();
    const start = performance.now();
    assert.equal(await engine.long(randomUUID(), steps), steps);
    const value = performance.now() - start;
    return { value, note: `${(((await bytesStored()) - before) / 1e6).toFixed(2)} MB` };
  },
  async parked() {
    await perSecond(engine.pause, 64, seconds, 500);
    const [bytes, heap] = [await bytesStored(), heapInUse()];
    const { count } = await perSecond(engine.pause, 64, seconds, 5000);
    const note = `${Math.round((heapInUse() - heap) / count)} bytes of heap each, over ${count} runs`;
    return { value: ((await bytesStored()) - bytes) / count / 1000, note };
  },
  async cold() {
    await ten(randomUUID(), initial(0));
    return { value: performance.now() - loading };
  },
};

console.log(JSON.stringify(await OPERATIONS[operation]()));
await engine.close();
process.exit();

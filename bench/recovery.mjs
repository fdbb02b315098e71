// Time from SIGKILL to the end of each run that the killed process held, with the default lease.
// Usage: node bench/recovery.mjs [kills]
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { createEngine, flow } from "../dist/index.js";

const TARGET_SECONDS = 15;
const RUNS_AT_ONCE = 64;
/** The lease is renewed every third of its ten seconds. Kills are spread evenly over a little more than that. */
const LONGEST_LIFE_MS = 4000;

const names = Array.from({ length: 10 }, (_, index) => `node${index}`);
const work = async (s, ctx) => ({ done: s.done + (await ctx.step("work", () => sleep(20 + Math.random() * 40, 1))) });
const job = names
  .reduce(
    (builder, name) => builder.node(name, work),
    flow("job", { input: z.object({}), state: z.object({ done: z.number().default(0) }) }),
  )
  .routes(names[0], Object.fromEntries(names.map((name, index) => [name, names[index + 1] ?? "SUCCESS"])));

async function workUntilKilled(database) {
  const engine = await createEngine({ flows: [job], database, worker: false });
  process.on("disconnect", () => process.exit()).send("ready");
  await Promise.all(
    Array.from({ length: RUNS_AT_ONCE }, async () => {
      for (;;) await engine.run(job, {});
    }),
  );
}

async function measure(kills) {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-recovery-"));
  const database = join(folder, "surefoot.db");
  const survivor = await createEngine({ flows: [job], database });
  const recoveries = new Map();
  for (let kill = 1; kill <= kills; kill++) {
    const victim = fork(fileURLToPath(import.meta.url), [database]);
    await once(victim, "message");
    await sleep((LONGEST_LIFE_MS * kill) / kills);
    const killedAt = performance.now();
    victim.kill("SIGKILL");
    await once(victim, "exit");
    for (const { id } of await survivor.list({ status: "running" })) {
      if (!recoveries.has(id)) recoveries.set(id, secondsToFinish(survivor, id, killedAt));
    }
  }
  const seconds = (await Promise.all(recoveries.values())).sort((a, b) => a - b);
  await survivor.close();
  rmSync(folder, { recursive: true });

  const at = (share) => `${seconds[Math.floor(share * (seconds.length - 1))].toFixed(1)} s`;
  console.log(`${kills} kills left ${seconds.length} runs unfinished. From the kill to the end of the run:`);
  console.log(`least ${at(0)}, median ${at(0.5)}, 99th percentile ${at(0.99)}, most ${at(1)}`);
  console.log(`Over ${TARGET_SECONDS} s: ${seconds.filter((taken) => taken > TARGET_SECONDS).length}`);
}

async function secondsToFinish(engine, id, since) {
  const { exit, state } = await engine.wait(id);
  if (exit !== "SUCCESS" || state.done !== names.length) throw new Error(`Run ${id} did not recover whole.`);
  return (performance.now() - since) / 1000;
}

await (process.send ? workUntilKilled(process.argv[2]) : measure(Number(process.argv[2] ?? 20)));

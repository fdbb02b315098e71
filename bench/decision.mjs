// The time from calling `decide` in one process to the start of the next node in another, on PostgreSQL.
// Usage: node bench/decision.mjs [--pgbouncer]
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { createEngine, flow } from "../dist/index.js";
import { startPgBouncer, startPostgres } from "../test/harness/servers.mjs";

const DECISIONS = 100;
const now = () => performance.timeOrigin + performance.now();
const reviewed = flow("reviewed", { input: z.object({}), state: z.object({}) })
  .review("check", { show: () => "approve?" })
  .node("act", () => void process.send(now()))
  .routes("check", { check: { approve: "act", reject: "SUCCESS" }, act: "SUCCESS" });

if (process.send) {
  await createEngine({ flows: [reviewed], database: process.argv[2] });
  process.on("disconnect", () => process.exit()).send("ready");
} else {
  const postgres = await startPostgres();
  const pooler = process.argv.includes("--pgbouncer") ? await startPgBouncer(postgres) : undefined;
  const database = (pooler ?? postgres).url;
  const worker = fork(new URL(import.meta.url), [database]);
  await once(worker, "message");
  const engine = await createEngine({ flows: [reviewed], database, worker: false });
  const times = [];
  while (times.length < DECISIONS) {
    const { reviewId } = await engine.run(reviewed, {});
    // So that decisions fall anywhere between two polls.
    await sleep(Math.random() * 100);
    const [acted, began] = [once(worker, "message"), now()];
    await engine.reviews.decide(reviewId, { decision: "approve", by: "bench" });
    times.push((await acted)[0] - began);
  }
  const at = (share) => times.toSorted((a, b) => a - b)[Math.floor(DECISIONS * share)].toFixed(1);
  console.log(`${DECISIONS} decisions: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
  worker.disconnect();
  await engine.close();
  await pooler?.stop();
  await postgres.stop();
}

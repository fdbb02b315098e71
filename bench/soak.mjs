// Steady mixed load for a long time, to see whether memory or the log grows. Usage: node bench/soak.mjs [minutes]
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createEngine } from "../dist/index.js";
import { routingFlow, supportFlow } from "../dist/workflows/index.js";

const MINUTES = Number(process.argv[2] ?? 20);
const RUNS_A_SECOND = 50;
const MESSAGES = [
  "My laptop keeps dropping the wifi.",
  "I dropped my phone and the screen is cracked. Can it be repaired?",
  "You charged me twice. Please refund £20 for order B-1.",
  "My charger sparked and smells of burning.",
];
setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
const folder = mkdtempSync(join(import.meta.dirname, "scratch-"));
const database = join(folder, "soak.db");
const notify = [{ name: "nowhere", send: async () => {} }];
const engine = await createEngine({ flows: [supportFlow(), routingFlow()], database, notify, retention: "2m" });

async function request(index) {
  const input = `${MESSAGES[index % MESSAGES.length]} Write to person${index}@example.com.`;
  let run = await engine.run(index % 5 === 0 ? "routing" : "support", { input }, { key: String(index) });
  while (run.reviewId && (await engine.reviews.get(run.reviewId)).status === "open") {
    await engine.reviews.decide(run.reviewId, { decision: "approve", by: "soak" });
    run = await engine.wait(run.id);
  }
}

const megabytes = (bytes) => (bytes / 1e6).toFixed(1).padStart(8);
console.log("minute     runs     heap      rss  largest log  (MB)");
let count = 0;
for (let minute = 1; minute <= MINUTES; minute++) {
  let largestLog = 0;
  for (const end = performance.now() + 60_000; performance.now() < end; ) {
    await Promise.all([sleep(1000), ...Array.from({ length: RUNS_A_SECOND }, () => request(count++))]);
    largestLog = Math.max(largestLog, statSync(`${database}-wal`).size);
  }
  collect();
  const { heapUsed, rss } = process.memoryUsage();
  console.log(
    [String(minute).padStart(6), String(count).padStart(8), ...[heapUsed, rss, largestLog].map(megabytes)].join(" "),
  );
}
await engine.close();
rmSync(folder, { recursive: true });

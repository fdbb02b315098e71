// A five-node flow in a real engine, against simulated providers: first unreliable, then with one down.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { breaker, createEngine, fallback, flow, retry } from "../dist/index.js";

const RUNS = Number(process.argv[2] ?? 5000);
const LANES = 50;

function provider(failureRate) {
  async function ask(number) {
    ask.calls++;
    if (Math.random() < failureRate) throw Object.assign(new Error("Service unavailable"), { status: 503 });
    return number + 1;
  }
  return Object.assign(ask, { calls: 0 });
}

function fiveSteps(call) {
  const names = ["a", "b", "c", "d", "e"];
  const step = async (s, ctx) => ({ total: await call(s.total, ctx) });
  const empty = flow("five", { input: z.object({}), state: z.object({ total: z.number().default(0) }) });
  const routes = Object.fromEntries(names.map((name, index) => [name, names[index + 1] ?? "SUCCESS"]));
  return names.reduce((built, name) => built.node(name, step), empty).routes("a", routes);
}

async function successRate(call, runs, lanes) {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-bench-"));
  const five = fiveSteps(call);
  const engine = await createEngine({ flows: [five], database: join(folder, "bench.db") });
  let [started, succeeded] = [0, 0];
  async function lane() {
    while (started++ < runs) {
      const { exit, state } = await engine.run(five, {});
      if (exit === "SUCCESS" && state.total === 5) succeeded++;
    }
  }
  await Promise.all(Array.from({ length: lanes }, lane));
  await engine.close();
  rmSync(folder, { recursive: true });
  return `${((100 * succeeded) / runs).toFixed(2)}%`;
}

const retried = (call) => retry(call, { delay: 1 });

function withFallback(primary) {
  const either = fallback(retried(primary), retried(provider(0.1)), { live: true });
  return async (number, ctx) => (await either(number, ctx)).value;
}

console.log(`Each call fails 10% of the time; ${RUNS} runs:`);
console.table({
  "no policy": await successRate(provider(0.1), RUNS, LANES),
  retry: await successRate(retried(provider(0.1)), RUNS, LANES),
  "retry and fallback": await successRate(withFallback(provider(0.1)), RUNS, LANES),
});

async function outage(guard) {
  const down = provider(1);
  const success = await successRate(withFallback(guard(down)), 200, 1);
  return { success, "calls to the provider that is down": down.calls };
}

console.log("The first provider is down; 200 runs, one at a time:");
console.table({
  "no breaker": await outage((call) => call),
  breaker: await outage((call) => breaker(call, { name: "first" })),
});

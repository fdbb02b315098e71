// The cost of retry, breaker and timeout together on a call that succeeds, against cockatiel's.
import assert from "node:assert/strict";
import * as cockatiel from "cockatiel";
import { breaker, retry, timeout } from "../dist/index.js";

const ROUNDS = 9;
const CALLS = 20_000;

function ours(work) {
  return retry(breaker(timeout(work, "2s")), { attempts: 3 });
}

function theirs(work, strategy) {
  const policy = cockatiel.wrap(
    cockatiel.retry(cockatiel.handleAll, { maxAttempts: 2, backoff: new cockatiel.ExponentialBackoff() }),
    cockatiel.circuitBreaker(cockatiel.handleAll, {
      halfOpenAfter: 30_000,
      breaker: new cockatiel.ConsecutiveBreaker(5),
    }),
    // Aborting on return, its default, costs several times as much.
    cockatiel.timeout(2000, { strategy, abortOnReturn: false }),
  );
  return (input, call) => policy.execute((context) => work(input, context), call?.signal);
}

async function microseconds(wrapped, makeCall) {
  const began = performance.now();
  for (let index = 0; index < CALLS; index++) assert.equal(await wrapped(index, makeCall?.()), index + 1);
  return ((performance.now() - began) * 1000) / CALLS;
}

const ignores = async (input) => input + 1;
const reads = async (input, { signal }) => (signal.aborted ? 0 : input + 1);
const CASES = [
  { name: "ignores its signal", work: ignores },
  { name: "reads its signal", work: reads },
  { name: "reads it, and the caller passes one", work: reads, makeCall: () => new AbortController() },
];

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const rows = [];
for (const { name, work, makeCall } of CASES) {
  const rivals = [ours(work), ...Object.values(cockatiel.TimeoutStrategy).map((strategy) => theirs(work, strategy))];
  const times = rivals.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, wrapped] of rivals.entries()) times[index].push(await microseconds(wrapped, makeCall));
  }
  const [own, ...others] = times.map(median);
  const best = Math.min(...others);
  rows.push({
    function: name,
    "Surefoot µs": own.toFixed(2),
    "cockatiel µs": best.toFixed(2),
    ratio: (own / best).toFixed(2),
  });
}
console.table(rows);

// The API with many open reviews, and Slack under a burst. Usage: node bench/inbox.mjs [reviews] [burst]
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { z } from "zod";
import { createEngine, flow } from "../dist/index.js";
import { slack } from "../dist/notify/index.js";
import { createServer, createToken } from "../dist/server/index.js";

const [reviews = 100_000, burst = 10_000] = process.argv.slice(2).map(Number);
const CALLS = 100;
const folder = mkdtempSync(join(tmpdir(), "surefoot-inbox-"));

const refund = flow("refund", {
  input: z.object({ n: z.number(), priority: z.string() }),
  state: z.object({ amount: z.number().default(120) }),
  priority: (s) => s.input.priority,
})
  .review("check", {
    show: (s) => ({ message: "The lamp arrived broken and I would like my money back. ".repeat(5), amount: s.amount }),
    edits: "amount",
    queue: (s) => ["billing", "legal", "returns"][s.input.n % 3],
  })
  .routes("check", { check: { approve: "SUCCESS", reject: "SUCCESS" } });

async function fill(engine, count, priorities) {
  const open = (n) => engine.run(refund, { n, priority: priorities[n % priorities.length] });
  for (let done = 0; done < count; done += 500)
    await Promise.all(Array.from({ length: Math.min(500, count - done) }, (_, n) => open(done + n)));
}

async function listen(listener) {
  const server = createHttpServer(listener).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

async function measureApi() {
  const queues = { legal: { reviewers: ["lena"] } };
  const engine = await createEngine({ flows: [refund], database: join(folder, "api.db"), queues });
  await fill(engine, reviews, ["critical", "high", "normal", "low"]);
  const url = await listen(getRequestListener(createServer(engine).fetch, { overrideGlobalObjects: false }));
  const { secret } = await createToken(engine, { name: "ana", roles: ["reviewer"] });
  const [late] = await engine.reviews.list({ priority: "low", queue: "billing", limit: 1 });
  const paths = {
    "health (the floor)": "health",
    "first page of 50": "reviews",
    "page three quarters down": `reviews?after=${late.id}`,
    "page of one queue and priority": "reviews?queue=returns&priority=low",
    "filter that matches nothing": "reviews?assignee=nobody",
    "decided reviews (none)": "reviews?status=decided",
    counts: "reviews/counts",
    "one review": `reviews/${late.id}`,
    "page of runs": "runs",
  };
  const rows = {};
  for (const [name, path] of Object.entries(paths)) {
    const times = [];
    for (let call = 0; call < CALLS; call++) {
      const start = performance.now();
      const response = await fetch(`${url}api/${path}`, { headers: { authorization: `Bearer ${secret}` } });
      const body = await response.text();
      if (!response.ok) throw new Error(body);
      times.push(performance.now() - start);
    }
    const first = Number(times[0].toFixed(1));
    const at = (share) => Number(times.sort((a, b) => a - b)[Math.floor(CALLS * share)].toFixed(1));
    rows[name] = { "first ms": first, "median ms": at(0.5), "p95 ms": at(0.95) };
  }
  console.log(`${reviews} open reviews, over loopback HTTP, ${CALLS} calls each:`);
  console.table(rows);
  await engine.close();
}

/** The stand-in allows each channel a burst of five messages, then one a second. */
async function measureSlack() {
  const posts = [];
  const busyUntil = new Map();
  let refused = 0;
  const apiUrl = await listen(async (request, response) => {
    const channel = new URLSearchParams(await text(request)).get("channel");
    const until = Math.max(busyUntil.get(channel) ?? 0, Date.now()) + 1000;
    if (until > Date.now() + 5000) {
      refused++;
      return response.writeHead(429, { "retry-after": "1" }).end();
    }
    busyUntil.set(channel, until);
    response.end(JSON.stringify({ ok: true, channel, ts: String(posts.push(channel)) }));
  });
  const notify = [slack({ token: "bench", channel: "usual", urgentChannel: "urgent", apiUrl })];
  const engine = await createEngine({ flows: [refund], database: join(folder, "slack.db"), notify });
  await fill(engine, burst, ["normal"]);
  await fill(engine, 1, ["critical"]);
  const start = performance.now();
  while (!posts.includes("urgent")) await sleep(20);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`A burst of ${burst} reviews made ${posts.length - 1} Slack messages and met ${refused} rate limits.`);
  console.log(`A critical review opened right after it was posted ${seconds} s later.`);
  await engine.close();
}

try {
  await measureApi();
  await measureSlack();
} finally {
  rmSync(folder, { recursive: true });
}

import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { text } from "node:stream/consumers";
import { getRequestListener } from "@hono/node-server";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { createEngine, flow } from "../../src/index.js";
import { createServer, createToken } from "../../src/server/index.js";

export const EMAIL = "maria.lopez@example.com";

export const refund = flow("refund", {
  input: z.object({ message: z.string(), queue: z.string().optional(), extra: z.unknown().optional() }),
  state: z.object({ amount: z.number().default(5), internal: z.string().default("kept-in-state") }),
  output: (s) => ({ said: s.input.message, amount: s.amount }),
  priority: (s) => (s.input.message.startsWith("urgent") ? "critical" : "normal"),
})
  .node("assess", () => {})
  .review("check", {
    show: (s) => ({ message: s.input.message, amount: s.amount }),
    edits: "amount",
    queue: (s) => s.input.queue ?? "default",
    twoPerson: (s) => s.input.message.startsWith("huge"),
  })
  .routes("assess", {
    assess: { rules: [{ when: (s) => s.input.message === "?", to: "RETRY", reason: "unclear" }], otherwise: "check" },
    check: { approve: "SUCCESS", reject: "SUCCESS" },
  });

export async function listen(listener) {
  const server = createHttpServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/`;
}

/** A stand-in for another service. `answer` gives `{ status, headers, json }`. */
export async function receiver(answer) {
  const requests = [];
  const url = await listen(async (request, response) => {
    const seen = { url: new URL(request.url, url), headers: request.headers, body: await text(request) };
    requests.push(seen);
    const { status = 200, headers, json = {} } = (await answer(seen)) ?? {};
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(json));
  });
  return { url, requests };
}

export async function start({ server = {}, mount = (app) => app, ...options } = {}) {
  const engine = await createEngine({ flows: [refund], database: ":memory:", ...options });
  onTestFinished(() => engine.close({ grace: 0 }));
  const app = createServer(engine, server);
  const url = await listen(getRequestListener(mount(app).fetch, { overrideGlobalObjects: false }));
  async function as(name, roles, mayReveal = false) {
    const token = await createToken(engine, { name, roles, mayReveal });
    return Object.assign(client(url, { authorization: `Bearer ${token.secret}` }), { token });
  }
  const ask = async (message = "Broken lamp", more = {}) => engine.run(refund, { message, ...more });
  return { engine, app, url, as, ask, browser: (base = url) => client(base, { "x-surefoot": "1" }) };
}

/** `call("POST api/runs", body)`. It keeps cookies as a browser would. */
export function client(url, own = {}) {
  const jar = new Map();
  async function call(line, body, headers = {}) {
    const [method, path] = line.split(" ");
    const cookie = [...jar].map((pair) => pair.join("=")).join("; ");
    const response = await fetch(url + path, {
      method,
      body:
        body === undefined || typeof body === "string" || body instanceof Uint8Array || body instanceof ReadableStream
          ? body
          : JSON.stringify(body),
      headers: { cookie, ...own, ...headers },
      redirect: "manual",
      duplex: "half",
    });
    for (const set of response.headers.getSetCookie()) jar.set(...set.split(";")[0].split("="));
    const result = { status: response.status, headers: response.headers };
    if (response.headers.get("content-type") === "text/event-stream") return { ...result, ...eventsOf(response) };
    const raw = await response.text();
    return { ...result, text: raw, json: raw.startsWith("{") ? JSON.parse(raw) : undefined };
  }
  return call;
}

function eventsOf(response) {
  const events = [];
  async function read() {
    let rest = "";
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      const parts = (rest + chunk).split("\n\n");
      rest = parts.pop();
      for (const part of parts) {
        events.push({ event: /event: (.*)/.exec(part)?.[1], ...JSON.parse(/data: (.*)/.exec(part)?.[1] ?? "{}") });
      }
    }
  }
  return { events, closed: read().catch(() => {}) };
}

// A real llama.cpp server with a model of random weights. This tests the protocol; the answers are noise.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { modelFromEnv, modelTier } from "../../src/ai/index.js";
import { chain, classifyError, traced } from "../../src/index.js";

const installed = process.env.SUREFOOT_TEST_LLAMA;
const KEY = "a-key-for-this-test-only";
const schema = z.object({
  team: z.enum(["billing", "support"]),
  urgent: z.boolean(),
  note: z.string().max(20).optional(),
});

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

describe.skipIf(!installed)("llama.cpp (set SUREFOOT_TEST_LLAMA to the folder that install-llama filled)", () => {
  const env = { SUREFOOT_MODEL: "tiny", SUREFOOT_MODEL_KEY: KEY, SUREFOOT_MODEL_PRICE: "1,2" };
  const tier = async (options, changes) =>
    modelTier({ model: await modelFromEnv({ ...env, ...changes }), schema, maxOutputTokens: 400, ...options });

  beforeAll(async () => {
    const folder = mkdtempSync(join(tmpdir(), "surefoot-llama-"));
    const weights = join(folder, "tiny.gguf");
    execFileSync(join(installed, "bin/python"), [join(import.meta.dirname, "tiny-model.py"), weights]);
    const port = await freePort();
    const flags = `--host 127.0.0.1 --port ${port} --api-key ${KEY} -c 2048 -np 1 -t 1 --offline --no-ui`.split(" ");
    const server = spawn(join(installed, "bin/llama-server"), ["-m", weights, ...flags], { stdio: "ignore" });
    const stop = () => {
      server.kill();
      rmSync(folder, { recursive: true });
    };
    env.SUREFOOT_MODEL_URL = `http://127.0.0.1:${port}/v1`;
    const isReady = async () => expect((await fetch(`http://127.0.0.1:${port}/health`)).status).toBe(200);
    await vi.waitFor(isReady, 30_000).catch((error) => {
      stop();
      throw error;
    });
    return stop;
  }, 60_000);

  test("every answer fits the schema at the first asking", async () => {
    const { run } = await tier({ reasks: 0, temperature: 1 });
    for (let count = 0; count < 30; count++)
      expect(await run(`Route ticket ${count}.`)).toEqual(expect.schemaMatching(schema));
  });

  test("usage becomes a cost, and token probabilities a signal", async () => {
    const { run } = await tier({ logprobs: true });
    const [spans, reports] = [[], []];
    await run("Route this.");
    await traced(run, { onSpan: (span) => spans.push(span) })("Route this.", { report: (one) => reports.push(one) });
    const { cost, attributes } = spans.find(({ kind }) => kind === "model");
    const tokens = (kind) => attributes[`gen_ai.usage.${kind}_tokens`];
    expect(cost).toBeCloseTo((tokens("input") + 2 * tokens("output")) / 1e6, 12);
    expect(tokens("cache_read.input")).toBeGreaterThan(0);
    expect(reports.at(-1).signals.logprobs).toBeLessThan(0.5);
  });

  test("a chain does not accept noise, however well formed", async () => {
    const code = z.object({ code: z.string().min(8).max(12) });
    const result = await chain({ name: "code", schema: code, tiers: [await tier({ schema: code })] })("Which code?");
    expect(result.attempts[0].samples.some(({ output }) => code.safeParse(output).success)).toBe(true);
    expect(result.confidence).toBeLessThan(0.75);
  });

  test("truncation, overflow and a wrong key are told apart", async () => {
    const failure = async (input, ...settings) => (await tier(...settings)).run(input).catch((error) => error);
    expect((await failure("Route this.", { maxOutputTokens: 5 })).code).toBe("output_truncated");
    expect(classifyError(await failure("word ".repeat(2000))).kind).toBe("context_overflow");
    expect((await failure("Route this.", {}, { SUREFOOT_MODEL_KEY: "wrong" })).statusCode).toBe(401);
  });
});

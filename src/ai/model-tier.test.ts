import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { classifyError } from "../index.js";
import { claude, fails, gemini, responds, says, serve } from "./fixtures/server.js";
import { modelTier } from "./index.js";

const schema = z.object({ body: z.string() });
const GOOD = '{"body":"Hi"}';
const NOW = { "retry-after": "0" };
const ask = (model, options, call) => modelTier({ model, schema, ...options }).run("Write.", call);
const outputText = (text) => ({ type: "output_text", text, annotations: [] });
const googleDetail = (type, rest) => [{ "@type": `type.googleapis.com/google.rpc.${type}`, ...rest }];

const chat = {
  good: says(GOOD),
  cut: says(GOOD, { finish: "length" }),
  refused: says(null, { message: { refusal: "I cannot help with that." } }),
  empty: says(""),
  busy: fails(429, { message: "Slow down", code: "rate_limit_exceeded" }, NOW),
  quota: fails(429, { message: "Pay up", type: "insufficient_quota" }),
  overflow: fails(400, { message: "Your input exceeds the context window of this model." }),
};
const providers = [
  { ...chat, name: "OpenAI chat", connect: (settings) => createOpenAI(settings).chat("gpt-4o-mini") },
  {
    ...chat,
    name: "compatible",
    connect: (settings) => createOpenAICompatible({ ...settings, name: "local", supportsStructuredOutputs: true })("m"),
  },
  {
    ...chat,
    name: "OpenAI responses",
    connect: (settings) => createOpenAI(settings)("gpt-4o-mini"),
    good: responds(outputText(GOOD)),
    cut: responds(outputText('{"body":"Dear Sa'), { incomplete_details: { reason: "max_output_tokens" } }),
    refused: responds({ type: "refusal", refusal: "I cannot help with that." }),
    empty: responds(outputText("")),
  },
  {
    name: "Anthropic",
    connect: (settings) => createAnthropic(settings)("claude-sonnet-4-5"),
    good: claude([{ type: "text", text: GOOD }]),
    cut: claude([{ type: "text", text: '{"body":"Dear Sa' }], "max_tokens"),
    refused: claude([], "refusal"),
    empty: claude([]),
    busy: fails(529, { type: "overloaded_error", message: "Overloaded" }),
    quota: fails(429, {
      type: "rate_limit_error",
      message: "",
      details: { error_code: "enforced_spend_limit_reached" },
    }),
    overflow: fails(400, { type: "invalid_request_error", message: "prompt is too long: 210000 tokens" }),
  },
  {
    name: "Google",
    connect: (settings) => createGoogleGenerativeAI(settings)("gemini-2.5-flash"),
    good: gemini([{ text: GOOD }]),
    cut: gemini([{ text: '{"body":"Dear Sa' }], "MAX_TOKENS"),
    refused: { body: { promptFeedback: { blockReason: "SAFETY" }, usageMetadata: { promptTokenCount: 100 } } },
    empty: gemini([]),
    busy: fails(429, { code: 429, message: "Wait", details: googleDetail("RetryInfo", { retryDelay: "0.01s" }) }),
    quota: fails(429, {
      code: 429,
      details: googleDetail("QuotaFailure", { violations: [{ quotaId: "RequestsPerDay" }] }),
    }),
    overflow: fails(400, { code: 400, message: "The input token count (2000000) exceeds the maximum allowed." }),
  },
];

describe.each(providers)("$name", (provider) => {
  test("answers after a passing failure, and only the answer is paid for", async () => {
    const { settings } = await serve(provider.busy, provider.good);
    const costs = [];
    const [options, call] = [{ price: { input: 1, output: 10 } }, { report: ({ cost }) => costs.push(cost) }];
    expect(await ask(provider.connect(settings), options, call)).toEqual({ body: "Hi" });
    expect(costs).toEqual([0, expect.closeTo(0.0002, 10)]);
  });

  test.each([
    ["cut", "output_truncated"],
    ["refused", "output_refused"],
    ["empty", "output_empty"],
  ])("a reply that is %s fails as %s, and is not asked for again", async (reply, code) => {
    const { settings, requests } = await serve(provider[reply]);
    await expect(ask(provider.connect(settings))).rejects.toMatchObject({ code });
    expect(requests).toHaveLength(1);
  });

  test.each([
    ["quota", "quota"],
    ["overflow", "context_overflow"],
  ])("%s is recognised and not tried again", async (reply, kind) => {
    const { settings, requests } = await serve(provider[reply]);
    const error = await ask(provider.connect(settings)).catch((thrown) => thrown);
    expect([classifyError(error).kind, requests.length, error.requestBodyValues]).toEqual([kind, 1, undefined]);
  });
});

test("the SDK adds no tries to ours", async () => {
  const { model, requests } = await serve(fails(503, { message: "Down" }));
  await expect(ask(model)).rejects.toMatchObject({ statusCode: 503 });
  expect(requests).toHaveLength(3);
});

test.each([
  ["stalls", () => {}],
  ["breaks off", (response) => setTimeout(() => response.destroy(), 20)],
])("a 200 that %s is a failure, and none of its text is kept", async (_, then) => {
  const partial = (_, response) => {
    response.writeHead(200).write('{"choices":[{"message":{"content":"{\\"body\\":\\"Dear');
    then(response);
  };
  const { model } = await serve(partial, says(GOOD));
  expect(await ask(model, { requestTimeout: "1s" })).toEqual({ body: "Hi" });
});

test.each([
  ['Sure {see below}:\n```json\n{"body":"use ``` and } and \\""}\n```\nDone.', 'use ``` and } and "'],
  ['<think>Perhaps {"body":"no"}</think>{"body":"yes"}', "yes"],
  ['Given {"id":1}, I say {"body":"yes"}', "yes"],
])("finds the JSON in %j", async (text, body) => {
  expect(await ask((await serve(says(text))).model)).toEqual({ body });
});

test.each([
  ['{"body":"Dear Sa', "output_truncated"],
  ['{"draft":{"body":"inner"},"body":"Dear Sa', "output_truncated"],
  ['{"draft":{"body":"inner"}', "output_invalid"],
  ['Either {"body":"yes"} or {"body":"no"}', "output_invalid"],
  ['{"'.repeat(500_000), "output_truncated"],
])("takes no answer from a broken or two-minded reply (%#)", async (text, code) => {
  await expect(ask((await serve(says(text))).model)).rejects.toMatchObject({ code });
});

test("asks again with the errors, a bounded number of times", async () => {
  const { model, requests } = await serve(says('{"body":1}'));
  await expect(ask(model)).rejects.toMatchObject({ code: "output_invalid", message: expect.stringContaining("body:") });
  expect(requests).toHaveLength(3);
  expect(requests[1].messages.at(-1).content).toMatch(/body: .*expected string/);
  expect(await ask((await serve(says("No."), says(GOOD))).model)).toEqual({ body: "Hi" });
});

test("optional fields pass strict mode and come back absent, while a true null stays", async () => {
  const line = z.object({ note: z.string().optional(), count: z.number().default(1) });
  const order = z.object({ lines: z.array(line), due: z.string().nullish() });
  const { model, requests } = await serve(says('{"lines":[{"note":null,"count":null}],"due":null}'));
  expect(await ask(model, { schema: order })).toStrictEqual({ lines: [{ count: 1 }], due: null });
  const { strict, schema: sent } = requests[0].response_format.json_schema;
  expect([strict, sent.required, sent.properties.lines.items.required]).toEqual([
    true,
    ["lines", "due"],
    ["note", "count"],
  ]);
});

test("a schema that strict mode cannot express is sent without it", async () => {
  const { model, requests } = await serve(says('{"a":1}'));
  expect(await ask(model, { schema: z.record(z.string(), z.number()) })).toEqual({ a: 1 });
  expect(requests[0].response_format.json_schema.strict).toBe(false);
});

test("an answer that is no object travels inside one", async () => {
  const { model, requests } = await serve(says('{"value":"billing"}'));
  expect(await ask(model, { schema: z.enum(["billing", "other"]) })).toBe("billing");
  expect(requests[0].response_format.json_schema.schema.type).toBe("object");
});

test.each(providers.slice(0, 2))("$name: the likelihood of values, not of keys, is a signal", async ({ connect }) => {
  const chances = Object.entries({ '{"body': 0.01, '":"': 1, Hi: 0.6, '"}': 0.1 });
  const content = chances.map(([token, chance]) => ({ token, logprob: Math.log(chance), top_logprobs: [] }));
  const { settings, requests } = await serve(says(GOOD, { logprobs: { content } }));
  const reports = [];
  await ask(connect(settings), { logprobs: true }, { report: (report) => reports.push(report) });
  expect(requests[0].logprobs).toBe(true);
  expect(reports).toContainEqual({ signals: { logprobs: expect.closeTo(0.6) } });
});

test("the version follows the model, the prompts and the schema", async () => {
  const { model, settings } = await serve();
  const other = createOpenAI(settings).chat("gpt-4o");
  const changes = [
    {},
    { name: "same" },
    { model: other },
    { system: "Be brief." },
    { prompt: (text) => `Q: ${text}` },
    { schema: z.string() },
  ];
  expect(new Set(changes.map((change) => modelTier({ model, schema, ...change }).version)).size).toBe(5);
});

test("refuses what cannot work before any request", async () => {
  const { model, requests } = await serve();
  expect(() => ask("openai/gpt-4o")).toThrow(/remote gateway/);
  for (const bad of [{ price: { input: -1, output: 1 } }, { reasks: 0.5 }, { maxTokens: 5 }, { schema: {} }]) {
    expect(() => ask(model, bad)).toThrow(expect.objectContaining({ code: "invalid_option" }));
  }
  await expect(ask(model, { schema: z.object({ day: z.date() }) })).rejects.toThrow(/z\.iso\.date/);
  await expect(ask(model, { prompt: () => " " })).rejects.toMatchObject({ code: "invalid_input" });
  expect(requests).toEqual([]);
});

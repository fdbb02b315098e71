// Every model call goes through here, so that each is timed, tried again, traced and paid for in the same way.
import type { LanguageModel, LanguageModelUsage, ModelMessage, Tool } from "ai";
import { type Call, inSpan, retry, SurefootError, timeout, type Wrapped } from "../index.js";
import type { JsonSchema } from "./json-schema.js";
import { likelihoodOf, tokensIn } from "./logprobs.js";
import { type ModelSettings, providerOf } from "./model.js";
import { loadSdk, type Sdk } from "./packages.js";
import { estimateTokens, type Tariff, tariffOf } from "./prices.js";
import { readStream } from "./read-stream.js";
import { faultOf, type Reply } from "./whole-reply.js";

export interface ToolDeclaration extends Pick<Tool, "description" | "inputExamples" | "strict" | "providerOptions"> {
  readonly name: string;
  readonly schema: JsonSchema;
}

/** Plain data, like the reply, so that a node can record the call and find it again on replay. */
export interface ModelRequest {
  readonly system?: string;
  readonly messages: ModelMessage[];
  readonly format?: { readonly schema: JsonSchema; readonly isStrict: boolean };
  readonly tools?: readonly ToolDeclaration[];
  readonly logprobs?: boolean;
}

/** What providers add to a prompt: chat templates, and instructions for tools. */
const HIDDEN_TOKENS = 500;

/** The streamed text of a reply that is not whole, or not `isUsable`, is retracted. */
export function modelCaller(
  settings: ModelSettings,
  isUsable?: (reply: Reply) => Promise<boolean>,
): Wrapped<ModelRequest, Reply> {
  const { model, maxOutputTokens, attempts = 3, requestTimeout = "60s" } = settings;
  const name = model.modelId;
  const send = timeout((request: ModelRequest, call: Call) => generate(settings, request, call), requestTimeout, {
    name,
  });
  let tariff: Tariff | undefined;

  const tryOnce = async (request: ModelRequest, call: Call): Promise<Reply> => {
    tariff ??= await tariffOf(settings);
    const { costOf, worstCase } = tariff;
    const { APICallError } = await loadSdk();
    const reserve = worstCase(estimateTokens(request) + HIDDEN_TOKENS, maxOutputTokens);
    if (reserve === undefined && call.scope?.engine?.spendLimit !== undefined) throw unknownPrice(name);
    const input = request.messages.at(-1)?.content;

    return inSpan(call, { kind: "model", name, input, reserve }, async (inner, notes) => {
      notes.attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": providerOf(model),
        "gen_ai.request.model": name,
        "gen_ai.request.max_tokens": maxOutputTokens,
      };
      try {
        const { reply, usage } = await send(request, inner);
        notes.cost = costOf(usage);
        Object.assign(notes.attributes, usageAttributes(usage), {
          "gen_ai.response.finish_reasons": reply.finishReason,
        });
        if (settings.stream && (faultOf(reply, settings) || (await isUsable?.(reply)) === false))
          notes.failure = "The answer cannot be used.";
        return reply;
      } catch (error) {
        if (!APICallError.isInstance(error)) throw error;
        if (wasTurnedAway(error.statusCode, error.cause)) notes.cost = 0;
        // It holds the whole prompt, which would be stored and logged with every failure.
        throw Object.assign(error, { requestBodyValues: undefined });
      } finally {
        notes.attributes["surefoot.cost_known"] = notes.cost !== undefined;
        call.report?.({ cost: notes.cost ?? reserve ?? Number.NaN });
      }
    });
  };
  return retry(tryOnce, { name, attempts });
}

async function generate(
  { model, maxOutputTokens, temperature, providerOptions = {}, stream }: ModelSettings,
  { system, messages, format, tools, logprobs }: ModelRequest,
  call: Call,
): Promise<{ reply: Reply; usage: LanguageModelUsage }> {
  const { generateText, streamText, jsonSchema, Output } = await loadSdk();
  const provider = providerOf(model);
  const own = { ...(format?.isStrict === false && { strictJsonSchema: false }), ...(logprobs && { logprobs }) };
  const options = {
    model: model as unknown as LanguageModel,
    system,
    messages,
    // With no `execute` and no validator, the SDK runs nothing and passes the arguments on as they were written.
    tools:
      tools &&
      Object.fromEntries(
        tools.map(({ name, schema, ...rest }) => [name, { ...rest, inputSchema: jsonSchema(schema) }]),
      ),
    // The schema is sent, but the text is read by us: the SDK would throw away an answer with prose around it.
    output: format && { ...Output.text(), responseFormat: Promise.resolve({ type: "json", schema: format.schema }) },
    providerOptions: { ...providerOptions, [provider]: { ...own, ...providerOptions[provider] } },
    maxOutputTokens,
    temperature,
    abortSignal: call.signal,
    maxRetries: 0,
    // Version 7 drops the body unless asked, and records prompts with any registered telemetry unless told not to.
    include: { responseBody: logprobs, rawChunks: logprobs },
    experimental_telemetry: { isEnabled: false },
  };
  // Without a handler of its own, the SDK prints each error with the prompt.
  const streaming = { ...options, includeRawChunks: logprobs, onError: (): void => {} };
  const result = await (stream
    ? readStream(streamText(streaming as Parameters<Sdk["streamText"]>[0]), call)
    : generateText(options as Parameters<Sdk["generateText"]>[0]));
  const { text, finishReason, usage, response, providerMetadata } = result;
  const tokens = tokensIn(providerMetadata, response.body);
  const reply: Reply = {
    text,
    finishReason,
    message: response.messages.find(({ role }) => role === "assistant"),
    toolCalls: result.toolCalls.map(({ toolCallId: id, toolName: tool, input: args }) => ({ id, tool, args })),
    likelihood: tokens && likelihoodOf(tokens),
  };
  return { reply, usage };
}

/** After a timeout, a broken connection or a gateway's error, the model may well have run and been billed. */
function wasTurnedAway(status: number | undefined, cause: unknown): boolean {
  if (status === undefined) return ["ECONNREFUSED", "ENOTFOUND"].includes((cause as { code?: string })?.code ?? "");
  return (status >= 400 && status < 499 && status !== 408) || status === 503 || status === 529;
}

function usageAttributes({ inputTokens, outputTokens, inputTokenDetails }: LanguageModelUsage): object {
  const counts = {
    "gen_ai.usage.input_tokens": inputTokens,
    "gen_ai.usage.output_tokens": outputTokens,
    "gen_ai.usage.cache_read.input_tokens": inputTokenDetails?.cacheReadTokens,
  };
  return Object.fromEntries(Object.entries(counts).filter(([, count]) => count !== undefined));
}

function unknownPrice(name: string): SurefootError {
  return new SurefootError(
    "unknown_price",
    `The flow has a spend cap, but the price of ${name} is not known.`,
    'Give price: { input, output } in US dollars per million tokens, or set SUREFOOT_MODEL_PRICE, as in "0.15,0.60".',
  );
}

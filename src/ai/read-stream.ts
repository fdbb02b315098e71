import type { Call } from "../index.js";
import type { Sdk } from "./packages.js";

type Whole = Awaited<ReturnType<Sdk["generateText"]>>;

export interface Generated extends Pick<Whole, "text" | "finishReason" | "usage" | "providerMetadata" | "toolCalls"> {
  readonly response: Pick<Whole["response"], "messages" | "body">;
}

interface RawChunk {
  readonly choices?: readonly { readonly logprobs?: { readonly content?: unknown } }[];
}

/** Passes the text on as it comes. The SDK reports a broken stream as data, and a status of 200 proves nothing. */
export async function readStream(result: ReturnType<Sdk["streamText"]>, { scope, signal }: Call): Promise<Generated> {
  const tokens: unknown[] = [];
  for await (const part of result.fullStream) {
    if (part.type === "text-delta") scope?.write(part.text);
    else if (part.type === "raw") tokens.push((part.rawValue as RawChunk)?.choices?.[0]?.logprobs?.content ?? []);
    else if (part.type === "error") throw part.error instanceof Error ? part.error : reported(part.error);
    else if (part.type === "finish" && isUnfinished(part)) throw endedEarly();
  }
  signal.throwIfAborted();
  const [text, finishReason, usage, providerMetadata, toolCalls, { messages }] = await Promise.all([
    result.text,
    result.finishReason,
    result.usage,
    result.providerMetadata,
    result.toolCalls,
    result.response,
  ]);
  const body = { choices: [{ logprobs: { content: tokens } }] };
  return { text, finishReason, usage, providerMetadata, toolCalls, response: { messages, body } };
}

/** Version 7 has a word for it. Version 6 says "other", with no reason from the provider. */
function isUnfinished({ finishReason, rawFinishReason }: { finishReason: string; rawFinishReason?: string }): boolean {
  return finishReason === "interrupted" || (finishReason === "other" && !rawFinishReason);
}

function reported(cause: unknown): Error {
  const message = (cause as { message?: unknown } | undefined)?.message ?? cause;
  return new Error(`The model's stream reported an error: ${String(message)}`, { cause });
}

/** It has Node's code for the same fault, and so is tried again like a dropped connection. */
function endedEarly(): Error {
  return Object.assign(new Error("The model's stream ended before its answer did."), {
    code: "ERR_STREAM_PREMATURE_CLOSE",
  });
}

// A language model by the AI SDK's third specification, which versions 6 and 7 take. It is written out so as not to need `ai`.
import { SurefootError } from "../index.js";
import { scriptEnded } from "./faults.js";
import { places } from "./trial.js";

/** Text, an error to throw, a value to answer with as JSON, or a call of a tool. */
export type ScriptedReply =
  string | Error | { readonly json: unknown } | { readonly tool: string; readonly args?: unknown };

interface Request {
  readonly prompt: readonly { readonly role: string; readonly content: unknown }[];
}

type Content =
  { type: "text"; text: string } | { type: "tool-call"; toolCallId: string; toolName: string; input: string };

interface Ending {
  finishReason: { unified: "stop" | "tool-calls"; raw: undefined };
  usage: typeof USAGE;
}

type StreamPart =
  | { type: "text-start" | "text-end"; id: string }
  | { type: "text-delta"; id: string; delta: string }
  | Extract<Content, { type: "tool-call" }>
  | ({ type: "finish" } & Ending);

export interface ScriptedModel {
  readonly specificationVersion: "v3";
  readonly provider: string;
  readonly modelId: string;
  readonly supportedUrls: Record<string, RegExp[]>;
  readonly price: { readonly input: number; readonly output: number };
  /** The text of each prompt that it was sent. */
  readonly seen: readonly string[];
  doGenerate(request: Request): Promise<Ending & { content: Content[]; warnings: never[] }>;
  doStream(request: Request): Promise<{ stream: ReadableStream<StreamPart> }>;
}

const USAGE = {
  inputTokens: { total: 1, noCache: 1, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 1, text: 1, reasoning: 0 },
};

/** Gives the replies in order, one to each call, at no cost. */
export function scriptedModel(script: readonly ScriptedReply[]): ScriptedModel {
  if (!Array.isArray(script) || !script.every(isReply)) {
    const remedy = "Give a list of text, errors, { json } or { tool, args }.";
    throw new SurefootError("invalid_option", "The model's script is not a list of replies.", remedy);
  }
  const seen: string[] = [];

  function answer({ prompt }: Request): Ending & { content: [Content] } {
    const text = prompt.map(({ content }) => textOf(content)).join("\n");
    // A crash test's restarts ask again what has been answered, which uses up no line of the script.
    const isRestart = places.getStore()?.trial.original !== undefined;
    const turn = isRestart ? seen.lastIndexOf(text) : seen.push(text) - 1;
    // Not a fault of the script: the crash test names the node that has gone another way.
    if (turn < 0) throw new Error("The undisturbed run did not send the scripted model this prompt.");
    const reply = script[turn];
    if (reply === undefined) {
      const problem = `The scripted model has no reply for call ${seen.length}, which ends ${JSON.stringify(text.slice(-120))}.`;
      throw scriptEnded(problem, "Add one to its script. A chain's tier makes one call for each sample.");
    }
    if (reply instanceof Error) throw reply;
    const content = contentOf(reply, turn);
    const unified = content.type === "text" ? "stop" : "tool-calls";
    return { content: [content], finishReason: { unified, raw: undefined }, usage: USAGE };
  }

  return {
    specificationVersion: "v3",
    provider: "scripted",
    modelId: "scripted",
    supportedUrls: {},
    price: { input: 0, output: 0 },
    seen,
    doGenerate: async (request) => ({ ...answer(request), warnings: [] }),
    async doStream(request) {
      const { content, ...ending } = answer(request);
      const stream = new ReadableStream<StreamPart>({
        start(controller) {
          for (const part of partsOf(content[0])) controller.enqueue(part);
          controller.enqueue({ type: "finish", ...ending });
          controller.close();
        },
      });
      return { stream };
    },
  };
}

function isReply(reply: unknown): boolean {
  return typeof reply === "string" || reply instanceof Error || "json" in Object(reply) || "tool" in Object(reply);
}

function contentOf(reply: Exclude<ScriptedReply, Error>, turn: number): Content {
  if (typeof reply === "string") return { type: "text", text: reply };
  if ("json" in reply) return { type: "text", text: JSON.stringify(reply.json) };
  const input = JSON.stringify(reply.args ?? {});
  return { type: "tool-call", toolCallId: `call_${turn + 1}`, toolName: reply.tool, input };
}

function partsOf(content: Content): StreamPart[] {
  if (content.type !== "text") return [content];
  const words = content.text.split(/(?<=\s)/).map((delta) => ({ type: "text-delta", id: "0", delta }) as const);
  return [{ type: "text-start", id: "0" }, ...words, { type: "text-end", id: "0" }];
}

function textOf(content: unknown): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? JSON.stringify(part)).join("\n") : String(content);
}

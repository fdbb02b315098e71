import type { ModelMessage, ToolResultPart } from "ai";
import { estimateTokens } from "../prices.js";

const LEFT_OUT = "(Earlier turns are left out for lack of room. What they did has been done.)";
const SHORTEST_RESULT = 200;

/**
 * The request and as many of the latest turns as fit in `room` tokens. A turn is an assistant's message with all that
 * answers it, so no call is parted from its result. The last turn is always kept, if need be with its results cut.
 */
export function windowOf(history: readonly ModelMessage[], room: number): ModelMessage[] {
  const request = history[0] as ModelMessage;
  const free = room - estimateTokens([request, LEFT_OUT]);
  let start = history.length;
  let used = 0;
  for (let index = history.length - 1; index > 0; index--) {
    used += estimateTokens(history[index]);
    if (used > free && start < history.length) break;
    if (history[index]?.role === "assistant") start = index;
  }
  const turns = shortened(history.slice(start), free);
  return [start > 1 ? { role: "user", content: `${request.content}\n\n${LEFT_OUT}` } : request, ...turns];
}

function shortened(turns: ModelMessage[], room: number): ModelMessage[] {
  let fitted = turns;
  let length = Math.max(room * 3, SHORTEST_RESULT);
  for (; length >= SHORTEST_RESULT && estimateTokens(fitted) > room; length *= 0.7) {
    fitted = turns.map((message) =>
      message.role === "tool"
        ? { ...message, content: message.content.map((part) => cut(part as ToolResultPart, Math.floor(length))) }
        : message,
    );
  }
  return fitted;
}

function cut(part: ToolResultPart, length: number): ToolResultPart {
  const whole = "value" in part.output ? part.output.value : "";
  const text = typeof whole === "string" ? whole : JSON.stringify(whole);
  if (text.length <= length) return part;
  const kept = text.slice(0, length).replace(/\p{Surrogate}$/u, "");
  const value = `${kept}\n(Cut for lack of room: ${text.length - kept.length} more characters.)`;
  return { ...part, output: { type: part.output.type.startsWith("error") ? "error-text" : "text", value } };
}

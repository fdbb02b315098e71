import type { ModelMessage } from "ai";
import { type Call, classifyError } from "../../index.js";
import { modelCaller } from "../call-model.js";
import type { ModelSettings } from "../model.js";
import { estimateTokens, tariffOf } from "../prices.js";
import { requireWhole } from "../whole-reply.js";
import type { AgentState, Patch, Toolbox } from "./state.js";
import { windowOf } from "./window.js";

export interface ThinkSettings extends ModelSettings {
  readonly system?: string;
  readonly contextTokens?: number;
}

const UNKNOWN_CONTEXT_TOKENS = 32_000;
const MOST_OVERFLOWS = 5;

/** One turn of the model: it answers, or proposes calls. */
export function thinker(
  settings: ThinkSettings,
  toolbox: Toolbox,
): (state: AgentState, request: string, call: Call) => Promise<Patch> {
  const callModel = modelCaller(settings);
  return async (state, request, call) => {
    const history: readonly ModelMessage[] = state.messages[0] ? state.messages : [{ role: "user", content: request }];
    const system = [settings.system, state.warning].filter(Boolean).join("\n\n") || undefined;
    const tools = await Promise.all([...toolbox.values()].map((tool) => tool.declaration()));
    const context = settings.contextTokens ?? (await tariffOf(settings)).contextTokens ?? UNKNOWN_CONTEXT_TOKENS;
    const room = context - Math.min(settings.maxOutputTokens, context / 2) - estimateTokens([system, tools]);

    for (let { overflows } = state; ; overflows++) {
      const messages = windowOf(history, room / 2 ** overflows);
      try {
        const reply = await callModel({ system, messages, tools }, call);
        requireWhole(reply, settings);
        return {
          messages: [...history, reply.message as ModelMessage],
          pending: reply.toolCalls,
          answer: reply.toolCalls.length === 0 ? reply.text : undefined,
          warning: undefined,
          overflows,
        };
      } catch (error) {
        if (classifyError(error).kind !== "context_overflow") throw error;
        // A halving that leaves the request as it was would only be refused again.
        const size = estimateTokens(messages);
        const shrinks = (): boolean => estimateTokens(windowOf(history, room / 2 ** (overflows + 1))) < size;
        while (overflows < MOST_OVERFLOWS && !shrinks()) overflows++;
        if (overflows >= MOST_OVERFLOWS) throw error;
      }
    }
  };
}

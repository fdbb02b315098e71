export { type AgentInput, type AgentOptions, type AgentOutput, agentFlow } from "./agent/agent-flow.js";
export type { AgentError, AgentState } from "./agent/state.js";
export type { ToolPolicy } from "./agent/tools.js";
export { modelFromEnv } from "./from-env.js";
export type { Model, ModelOptions, Price } from "./model.js";
export { type ModelTier, type ModelTierOptions, modelTier } from "./model-tier.js";

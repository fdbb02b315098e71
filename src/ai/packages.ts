// Optional peers are loaded on first use, so that importing surefoot/ai works without them.
import { optional } from "../core/optional.js";

export type Sdk = typeof import("ai");

export function loadSdk(): Promise<Sdk> {
  return optional(import("ai"), lacking("ai"), "ai@6");
}

export function loadCompatibleProvider(): Promise<typeof import("@ai-sdk/openai-compatible")> {
  return optional(
    import("@ai-sdk/openai-compatible"),
    lacking("@ai-sdk/openai-compatible"),
    "ai@6 @ai-sdk/openai-compatible@2",
  );
}

function lacking(name: string): string {
  return `Calling a model needs the package "${name}", which is not installed.`;
}

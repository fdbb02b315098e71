// Optional peers are loaded on first use, so that importing surefoot/ai works without them.
import { SurefootError } from "../index.js";

export type Sdk = typeof import("ai");

export function loadSdk(): Promise<Sdk> {
  return optional(import("ai"), "ai", "ai@6");
}

export function loadCompatibleProvider(): Promise<typeof import("@ai-sdk/openai-compatible")> {
  return optional(import("@ai-sdk/openai-compatible"), "@ai-sdk/openai-compatible", "ai@6 @ai-sdk/openai-compatible@2");
}

async function optional<T>(loading: Promise<T>, name: string, install: string): Promise<T> {
  try {
    return await loading;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw cause;
    const problem = `Calling a model needs the package "${name}", which is not installed.`;
    throw new SurefootError("missing_dependency", problem, `Run: npm install ${install}`, { cause });
  }
}

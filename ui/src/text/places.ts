import { lookUp, words } from "./words.js";

export type Tone = "neutral" | "good" | "warn" | "bad" | "info";

export const EXITS: Readonly<Record<string, { readonly label: string; readonly tone: Tone }>> = {
  SUCCESS: { label: "Completed", tone: "good" },
  RETRY: { label: "Needs more information", tone: "info" },
  ESCALATE: { label: "Escalated", tone: "bad" },
};

/** A node or an exit. */
export function placeName(name: string): string {
  return lookUp(EXITS, name)?.label ?? words(name);
}

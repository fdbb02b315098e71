// The last gate before a reviewed record is written.
import { type Call, type Finding, inSource, isHalt, readFindings } from "../../index.js";
import { filled, type Values } from "./fields.js";
import type { Setup } from "./options.js";

export interface Proposal {
  readonly text: string;
  readonly draft: Values;
  readonly corrections?: Values;
}

export function corrected({ form }: Setup, { draft, corrections }: Omit<Proposal, "text">): Values {
  return filled(form.fields, { ...draft, ...corrections });
}

/** A person settles doubts, and may type what the text does not say. No other veto can be overruled. */
export async function vetoesOf(setup: Setup, proposal: Proposal, call: Call): Promise<Finding[]> {
  const { text, draft, corrections = {} } = proposal;
  const values = corrected(setup, proposal);
  if (Object.keys(values).length === 0) return [{ outcome: "veto", message: "No field is filled in." }];
  const untouched = Object.fromEntries(Object.entries(draft).filter(([name]) => !Object.hasOwn(corrections, name)));
  const findings = [
    ...(await setup.form.validate(values)).faults,
    ...readFindings(await inSource({ except: setup.inferred })(untouched, text, call)),
  ];
  for (const check of setup.checks) {
    try {
      findings.push(...readFindings(await check(values, { text }, call)));
    } catch (error) {
      if (isHalt(error)) throw error;
      findings.push({ outcome: "veto", message: `A check failed: ${String(error)}` });
    }
  }
  return findings.filter(({ outcome }) => outcome === "veto");
}

export function inWords(vetoes: readonly Finding[]): string[] {
  return vetoes.map(({ field, message = "A check refused it." }) => (field ? `${field}: ${message}` : message));
}

// From the customer's message to what is known about it.
import { type Context, type Frozen, redactValue } from "../../index.js";
import type { Draft } from "./draft.js";
import { troubleshoot } from "./knowledge/troubleshoot.js";
import { type Troubleshooting, troubleshootingSchema } from "./knowledge/troubleshooting.js";
import type { SupportPolicy } from "./policy.js";
import { type Consult, withOpinion } from "./second-opinion.js";
import { customerValues, type Patch, type Support, type SupportInput, stateSchema } from "./state.js";
import { callTool, parsed, type SupportOptions, withError } from "./tools.js";
import { type Classification, classificationSchema, riskSchema } from "./triage/classification.js";
import { classifyRequest } from "./triage/classify-request.js";
import { detectHazard } from "./triage/hazards.js";

const GENERAL_ADVICE =
  "Stop using the device or product and keep it away from people. If anyone is hurt or in danger, call your emergency number now.";
const UNCLASSIFIED: Frozen<Classification> = {
  issue_type: "unknown",
  sentiment: "neutral",
  risk: "medium",
  ambiguity: "high",
  confidence: 0,
  concerns: [],
};
/** A longer message says more than one article can answer, so it goes to a person. */
const LONGEST_FOR_MODEL = 5000;
/** Below these, a classifier's own view of the ambiguity is overruled. */
const CONFIDENCE_FOR = { low: 0.5, medium: 0.25 } as const;

export function preprocess(s: Support, ctx: Context<Frozen<SupportInput>>, policy: SupportPolicy): Patch {
  // A reply is judged afresh. Only the ticket and the advice outlive the run before it.
  const { ticket, safety_advice, ...stale } = s;
  const cleared = ctx.attempt > 1 ? Object.keys(stale).filter((field) => field in stateSchema.shape) : [];
  const fresh = { ...Object.fromEntries(cleared.map((field) => [field, undefined])), policy };
  if (normalize(s.input.input) === "") {
    return { ...fresh, outcome: "error", errors: [{ node: "preprocess_input", message: "The input is blank." }] };
  }
  const messages = [...ctx.previousInputs, s.input].map(({ input }) => normalize(input));
  return { ...fresh, normalized_input: messages.filter(Boolean).join("\n\n") };
}

export function normalize(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\r\n?/g, "\n")
    .replace(/[^\S\n]+/g, " ")
    .replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, "")
    .trim();
}

export async function loadCustomer(s: Support, ctx: Context, { customers }: SupportOptions): Promise<Patch> {
  const given = s.input.customer_info ?? undefined;
  const id = String(s.input.customer_id ?? "");
  if (!customers || id === "") return { customer: given };
  try {
    const lookUp =
      typeof customers === "function" ? customers : () => (Object.hasOwn(customers, id) ? customers[id] : undefined);
    // A closure keeps the row out of the tool's span: until it is in the state, nothing knows to mask its values.
    const row = await callTool("customers", s, ctx, async (call) => {
      const result = await lookUp(id, call);
      return () => result;
    });
    const found = row();
    // Rows from a database client are often class instances, which cannot be stored as they are.
    return { customer: found ? { ...JSON.parse(JSON.stringify(found)), ...given } : given };
  } catch (error) {
    return { customer: given, ...withError(s, "load_customer_context", error) };
  }
}

export async function classify(s: Support, ctx: Context, options: SupportOptions, consult?: Consult): Promise<Patch> {
  const text = s.normalized_input;
  let first: Frozen<Classification>;
  try {
    first = await firstView(s, ctx, options);
  } catch (error) {
    return { ...withSafety(s, UNCLASSIFIED), ...withError(s, "classify_request", error) };
  }
  const local = withSafety(s, first);
  if (!consult || local.safety_advice || text.length > LONGEST_FOR_MODEL) return local;
  const { found, error } = await consult(first, text, masked(s), ctx);
  return { ...withSafety(s, found), ...(error === undefined ? {} : withError(s, "model", error)) };
}

async function firstView(s: Support, ctx: Context, { classify: own }: SupportOptions): Promise<Frozen<Classification>> {
  const text = s.normalized_input;
  if (!own) return classifyRequest(text);
  if (typeof own !== "function") {
    const local = classifyRequest(text);
    return text.length > LONGEST_FOR_MODEL ? local : withOpinion(local, text, own.classify(text));
  }
  const result = parsed(classificationSchema, await callTool("classify", s, ctx, (call) => own(text, call)));
  return withLocalFindings({ ...result, ambiguity: ambiguityOf(result) }, text);
}

/** A user's function that never names a concern must not switch off the policy for it. */
function withLocalFindings(found: Frozen<Classification>, text: string): Frozen<Classification> {
  const { concerns, risk, sentiment } = classifyRequest(text);
  const graver = riskSchema.options.findLast((level) => level === risk || level === found.risk) ?? risk;
  const upset = sentiment === "angry" || sentiment === "distressed" ? { sentiment } : {};
  return { ...found, ...upset, concerns: [...new Set([...found.concerns, ...concerns])], risk: graver };
}

function masked(s: Support): string {
  return redactValue(s.normalized_input, { values: customerValues(s) }) as string;
}

function ambiguityOf({ ambiguity, confidence }: Frozen<Classification>): Classification["ambiguity"] {
  if (confidence < CONFIDENCE_FOR.medium) return "high";
  return confidence < CONFIDENCE_FOR.low && ambiguity === "low" ? "medium" : ambiguity;
}

/** No classifier can talk a hazard down. */
function withSafety(s: Support, found: Frozen<Classification>): Patch {
  const hazard = detectHazard(s.normalized_input);
  const advice = hazard?.advice ?? s.safety_advice ?? (found.issue_type === "safety" ? GENERAL_ADVICE : undefined);
  if (advice === undefined) return { classification: found };
  const risk = found.risk === "critical" ? "critical" : (hazard?.risk ?? "high");
  return { classification: { ...found, issue_type: "safety", risk }, safety_advice: advice };
}

export function isRoutine({ classification }: Support): boolean {
  const { issue_type, risk, ambiguity, concerns } = classification ?? UNCLASSIFIED;
  return risk === "low" && issue_type !== "unknown" && ambiguity !== "high" && concerns.length === 0;
}

export async function troubleshootIssue(
  s: Support,
  ctx: Context,
  options: SupportOptions,
  draft?: Draft,
): Promise<Patch> {
  const [text, found, own] = [s.normalized_input, s.classification as Classification, options.troubleshoot];
  if (!own) return withDraft(s, ctx, troubleshoot(text, found), draft);
  try {
    const result = await callTool("troubleshoot", s, ctx, (call) => own(text, found, call));
    const troubleshooting = parsed(troubleshootingSchema, result);
    if (troubleshooting.outcome === "solved" && troubleshooting.answer.trim() === "")
      throw new Error("The answer is blank.");
    return { troubleshooting };
  } catch (error) {
    return withError(s, "troubleshoot_issue", error);
  }
}

async function withDraft(s: Support, ctx: Context, troubleshooting: Troubleshooting, draft?: Draft): Promise<Patch> {
  if (!draft || s.normalized_input.length > LONGEST_FOR_MODEL) return { troubleshooting };
  try {
    return { troubleshooting: await draft(troubleshooting, masked(s), ctx) };
  } catch (error) {
    return { troubleshooting, ...withError(s, "model", error) };
  }
}

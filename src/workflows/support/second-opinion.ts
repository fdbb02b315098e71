// What a user's classifier or a model may change in the local triage. It can name a topic, and add to the caution.
import { z } from "zod";
import type { Model } from "../../ai/index.js";
import { type Classifier, type Context, chain, type Frozen, type Prediction, SurefootError } from "../../index.js";
import { askModel } from "./ask-model.js";
import { ARTICLES } from "./knowledge/articles/index.js";
import { type Classification, type Concern, concernSchema, issueTypeSchema } from "./triage/classification.js";
import { lastLook } from "./triage/last-look.js";

type Found = Frozen<Classification>;
export type Consult = (found: Found, text: string, masked: string, ctx: Context) => Promise<Consulted>;

export interface Consulted {
  readonly found: Found;
  readonly error?: string;
}

/** From here up, an answer is sent with no ticket, and no model is asked. */
const CLEAR = 0.8;
const ALARMS: Readonly<Record<Concern | "safety", string>> = {
  safety: "anyone is hurt, or could be",
  financial: "a refund, a disputed charge or fraud",
  legal: "a legal threat or a formal complaint",
  account_access: "a locked or compromised account",
  privacy: "personal data",
  unsupported: "asks for a person, or for something improper",
};
const LABELS = [...ARTICLES.map(({ id }) => id), ...Object.keys(ALARMS), "unknown"];

export function checkLabels({ labels }: Classifier): void {
  const known = new Set([...LABELS, ...issueTypeSchema.options]);
  const stray = Array.isArray(labels) ? labels.find((label) => !known.has(label)) : "";
  if (stray === undefined) return;
  const problem = stray ? `The support flow does not know the label "${stray}".` : "classify is not a classifier.";
  const kinds = [...issueTypeSchema.options, ...concernSchema.options].join(", ");
  throw new SurefootError("invalid_option", problem, `Train one on these, or on the IDs of articles: ${kinds}.`);
}

export function withOpinion(found: Found, text: string, { label, confidence }: Prediction): Found {
  if (found.issue_type === "safety" || confidence < CLEAR) return found;
  if (Object.hasOwn(ALARMS, label)) return withAlarm(found, label);
  const article = ARTICLES.find(({ id }) => id === label);
  const issue_type = article?.type ?? (label as Classification["issue_type"]);
  if (issue_type === "unknown") return { ...found, ambiguity: "high" };
  // A request that was recognised and is still in doubt holds something that no label can settle.
  if (found.issue_type !== "unknown" && found.ambiguity === "high") return found;
  if (!article) return { ...found, issue_type, ambiguity: found.issue_type === issue_type ? found.ambiguity : "high" };
  const ambiguity = found.topic === undefined || found.topic === article.id ? "low" : "medium";
  const chosen = { ...found, issue_type, topic: article.id, confidence, ambiguity } as const;
  const aside = lastLook(text, article);
  if (aside === "doubt") return { ...chosen, ambiguity: "high" };
  return aside ? withAlarm(chosen, aside) : chosen;
}

function withAlarm(found: Found, label: string): Found {
  if (label === "safety") return { ...found, issue_type: "safety" };
  return { ...found, concerns: [...new Set([...found.concerns, label as Concern])] };
}

export function consultant(model: Model): Consult {
  const task = [
    "Label a message to technical support. If any of these applies, give it, whatever else the message is about:",
    ...Object.entries(ALARMS).map(([label, meaning]) => `- ${label}: ${meaning}`),
    'Otherwise give the article that answers the whole message, or "unknown" if none clearly does:',
    ...ARTICLES.map(({ id, title }) => `- ${id}: what to do ${title}`),
  ].join("\n");
  const asked = askModel(model, task, z.object({ label: z.enum(LABELS) }));
  const decide = chain<Prediction & { masked: string }, string>({
    name: "support",
    threshold: CLEAR,
    tiers: [
      {
        name: "embedded",
        samples: 1,
        run({ label, confidence }, call): string {
          call.report({ signals: { confidence } });
          return label;
        },
      },
      { ...asked, run: async ({ masked }, call) => (await asked.run({ customer_message: masked }, call)).label },
    ],
  });

  return async (found, text, masked, ctx) => {
    const label = found.topic ?? found.issue_type;
    const result = await decide({ label, confidence: label === "unknown" ? 0 : found.confidence, masked }, ctx);
    const attempt = result.attempts[1];
    if (!attempt) return { found };
    if (!attempt.candidate) return { found, error: attempt.reason };
    // To clear a request takes every sample. To raise an alarm takes one.
    const said = attempt.samples.map(({ output }) => String(output));
    const alarms = said.filter((one) => Object.hasOwn(ALARMS, one));
    if (alarms.length > 0) return { found: alarms.reduce(withAlarm, found) };
    const { accepted, answer, confidence } = result;
    return { found: accepted ? withOpinion(found, text, { label: answer, confidence }) : found };
  };
}

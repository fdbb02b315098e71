// A model fits an article's steps to the customer's case. What it writes goes out unreviewed, so it is held to them.
import { z } from "zod";
import type { Model } from "../../ai/index.js";
import { breaker, type Context, timeout } from "../../index.js";
import { askModel } from "./ask-model.js";
import { ARTICLES } from "./knowledge/articles/index.js";
import type { Troubleshooting } from "./knowledge/troubleshooting.js";
import { phrases, plainText } from "./triage/phrases.js";

export type Draft = (found: Troubleshooting, masked: string, ctx: Context) => Promise<Troubleshooting>;

const TASK = `You write for technical support, in English. You get a customer's message and the steps of a knowledge article.
- fits: whether the steps address the customer's problem.
- opening: one short sentence that acknowledges the problem. No advice, numbers or links.
- steps: every step, in order and without numbering, reworded slightly for this customer. Keep every warning.
Add no fact, step, number or link. Promise nothing, and never say that anything has been done.`;
const draftSchema = z.object({ fits: z.boolean(), opening: z.string(), steps: z.array(z.string()) });

const LONGEST_OPENING = 200;
const MOST_NEW_WORDS = 6;
const LEAST_KEPT = 0.6;
const FIGURE_OR_LINK = /\d+|\w\.[a-z]{2,}|[<>[\]{}@$£€\\/\n\r]/gi;
const NEGATION = /\b(?:not|never|no|dont|avoid|unless|without)\b/g;
const COMMITMENT = new RegExp(
  phrases(
    "we|weve|well|our|ive|ill|i (have|will|am going|can (?!see|help))|(has|have) been \\w+ed",
    "refund*|credit*|reimburs*|compensat*|discount*|free|voucher|guarantee*|promise*|warranty|replace*|ticket|escalat*|approv*",
    "safe|harmless|normal|ignore|password|card|send|call|pay",
  ).source,
  "g",
);

export function drafter(model: Model): Draft {
  const ask = breaker(timeout(askModel(model, TASK, draftSchema).run, "2m", { name: "draft" }), {
    name: "support draft",
  });
  return async (found, masked, ctx) => {
    const article = ARTICLES.find(({ id }) => id === found.article);
    if (!article) return found;
    const question = { customer_message: masked, article: `What to do ${article.title}`, steps: article.steps };
    const { fits, opening, steps } = await ask(question, ctx);
    if (!fits) return { outcome: "failed", answer: `The model found that the article ${article.id} does not fit.` };
    const isGrounded =
      opening.length <= LONGEST_OPENING &&
      addsNothing(opening, `${article.title} `) &&
      steps.length === article.steps.length &&
      steps.every((step, index) => rewords(step, article.steps[index] as string));
    if (!isGrounded) throw new Error("The draft strayed from the article, so the article's own words were sent.");
    // The first line says whether the team will follow up, which is not for a model to say.
    const lead = [opening.trim(), found.answer.split("\n")[0]].filter(Boolean).join(" ");
    return { ...found, answer: [lead, ...steps.map((step, index) => `${index + 1}. ${step.trim()}`)].join("\n") };
  };
}

function addsNothing(text: string, source: string): boolean {
  const within = (pattern: RegExp, part: string, whole: string): boolean => {
    const allowed: readonly string[] = whole.match(pattern) ?? [];
    return (part.match(pattern) ?? []).every((found) => allowed.includes(found));
  };
  return within(FIGURE_OR_LINK, text, source) && within(COMMITMENT, plainText(text), plainText(source));
}

function rewords(step: string, source: string): boolean {
  const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/\p{L}+/gu));
  const negations = (text: string): number => plainText(text).match(NEGATION)?.length ?? 0;
  const [words, original] = [wordsOf(step), wordsOf(source)];
  const kept = [...words].filter((word) => original.has(word)).length;
  const isClose = kept >= LEAST_KEPT * original.size && words.size - kept <= MOST_NEW_WORDS;
  return isClose && negations(step) === negations(source) && addsNothing(step, source);
}

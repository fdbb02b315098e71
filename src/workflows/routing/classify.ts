import { z } from "zod";
import type { Model } from "../../ai/index.js";
import { digest } from "../../core/ids.js";
import {
  type Answer,
  type Attempt,
  type Call,
  type ChainResult,
  type Classifier,
  type Context,
  chain,
  type Prediction,
  redact,
  retry,
  type Tier,
  timeout,
  trainClassifier,
} from "../../index.js";
import { Learner } from "../learner.js";
import { askModel } from "../support/ask-model.js";
import { OUT_OF_SCOPE } from "../support/knowledge/out-of-scope.js";
import { messageOf, parsed } from "../support/tools.js";
import { classifyRequest } from "../support/triage/classify-request.js";
import { failure, requestOf, reviewerQuestion } from "./intake.js";
import { type RoutedRequest, type RoutingOptions, refuse, type Specialists } from "./options.js";
import { OFF_TOPIC } from "./specialists/examples.js";
import { defaultSpecialists } from "./specialists/index.js";
import { type Patch, type Routing, UNKNOWN } from "./state.js";

type Node = (s: Routing, ctx: Context) => Promise<Patch>;
type Guess = (request: RoutedRequest, call: Call) => Prediction | Promise<Prediction>;

const predictionSchema = z.object({ label: z.string(), confidence: z.number().min(0).max(1) });
/** The policy has read the whole of it. */
const LONGEST_TEXT = 20_000;
const MOST_CHOICES = 3;

export function sorterFor(options: RoutingOptions, specialists: Specialists): { classify: Node; learn: Node } {
  const { classify, model, threshold, errorBudget } = options;
  const types = Object.keys(specialists);
  const isBudgeted = errorBudget !== undefined;
  const own = typeof classify === "function" ? classify : undefined;
  const base = typeof classify === "function" ? undefined : embeddedClassifier(classify, specialists, options);
  const learner =
    base && isBudgeted ? new Learner(`routing-examples-${digest(...types).slice(0, 8)}`, base) : undefined;
  const embedded = base && ((call: Call) => learner?.classifierFor(call) ?? base());
  const isBuiltIn = specialists === defaultSpecialists && classify === undefined && !isBudgeted;
  const guess: Guess | undefined = own
    ? retry(timeout(({ text }: RoutedRequest, call: Call) => own(text, call), "30s", { name: "classify" }))
    : embedded &&
      (async (request, call) => {
        const guessed = bestGuess(await embedded(call), request, threshold);
        return isBuiltIn && !isClear(guessed, threshold) ? (knownFault(request.text) ?? guessed) : guessed;
      });
  const version = isBudgeted ? versionOf(options, specialists) : undefined;
  const tiers = [
    ...(guess ? [{ ...guessTier(own ? "own" : "embedded", guess, types), version }] : []),
    ...(model ? [modelsTier(model, specialists)] : []),
  ];
  const decide = chain({ name: "routing", tiers, threshold, errorBudget });

  return {
    async classify(s, ctx) {
      const request = requestOf(s);
      const result = await decide(request, ctx);
      const { accepted, answer = UNKNOWN, confidence, tier, attempts } = result;
      const last = attempts.at(-1) as Attempt<string>;
      // A person can type a request that no tier could.
      const hasFailed = !last.candidate && !isBudgeted;
      const errors = [...s.errors, ...attempts.slice(0, hasFailed ? -1 : undefined).flatMap(errorOf)];
      if (hasFailed) return failure({ errors }, "classification", last.reason);
      const classifier = accepted && answer !== UNKNOWN ? undefined : await embedded?.(ctx);
      const ranked = classifier?.rank(request.text.slice(0, LONGEST_TEXT)) ?? [];
      const guesses = new Set([answer, ...ranked.map(({ label }) => label), ...types]);
      const likely = [...guesses].filter((type) => types.includes(type)).slice(0, MOST_CHOICES);
      const classification = { type: answer, confidence, accepted, tier, likely };
      return { classification, errors, ...(isBudgeted && !accepted && { under_review: result, chosen_type: answer }) };
    },
    async learn(s, ctx) {
      const { decision } = ctx.answer as Answer;
      const isDeclined = decision === "escalate" || decision === "request_more_info";
      const type = decision === "reject" ? UNKNOWN : (s.chosen_type ?? UNKNOWN);
      const answer = isDeclined ? { decision } : ({ decision: "edit", value: type } as const);
      await decide.learn(s.under_review as ChainResult, { scope: ctx.scope, answer });
      const done = { under_review: undefined, chosen_type: undefined };
      if (isDeclined) return { ...done, ...(decision === "request_more_info" && reviewerQuestion(ctx)) };
      await learner?.teach(ctx, { text: requestOf(s).text, label: type });
      return { ...done, classification: s.classification && { ...s.classification, type, accepted: true } };
    },
  };
}

export function reasonOf({ under_review }: Routing): string {
  return (under_review as ChainResult).budget?.reason as string;
}

/** All that decides the first guess, apart from what reviewers teach it, and which requests get this far. */
function versionOf({ classify, policy }: RoutingOptions, specialists: Specialists): string {
  const classifier = typeof classify === "object" ? Buffer.from(classify.save()).toString("base64") : String(classify);
  const taught = Object.entries(specialists).map(([type, { description, examples }]) => [type, description, examples]);
  return digest(classifier, String(policy), JSON.stringify(taught));
}

function errorOf({ candidate, reason }: Attempt): Routing["errors"] {
  return candidate ? [] : [{ node: "classification", message: messageOf(reason) }];
}

function guessTier(name: string, guess: Guess, types: readonly string[]): Tier<RoutedRequest, string> {
  return {
    name,
    samples: 1,
    async run(request, call): Promise<string> {
      const { label, confidence } = parsed(predictionSchema, await guess(request, call));
      const isKnown = types.includes(label);
      // However sure it is that nothing fits, the next tier may know better.
      call.report({ signals: { confidence: isKnown ? confidence : 0 } });
      return isKnown ? label : UNKNOWN;
    },
  };
}

/** A reply that picks one of the choices must not be drowned by the unclear message before it. */
function bestGuess(classifier: Classifier, { text, messages }: RoutedRequest, threshold?: number): Prediction {
  const whole = classifier.classify(text.slice(0, LONGEST_TEXT));
  if (messages.length === 1 || isClear(whole, threshold)) return whole;
  const guesses = messages.map((message) => classifier.classify(message.slice(0, LONGEST_TEXT)));
  return guesses.findLast((guess) => isClear(guess, threshold)) ?? whole;
}

function isClear({ label, confidence }: Prediction, threshold = 0.75): boolean {
  return label !== UNKNOWN && confidence >= threshold;
}

/** The classifier has a few examples of each article. The knowledge base has them all, and sees past small talk. */
function knownFault(text: string): Prediction | undefined {
  const { ambiguity, topic, concerns, confidence } = classifyRequest(text);
  return topic && ambiguity !== "high" && concerns.length === 0 ? { label: "technical", confidence } : undefined;
}

/** Trained on first use, so that defining the flow costs nothing. */
function embeddedClassifier(
  given: Classifier | undefined,
  specialists: Specialists,
  { model, errorBudget }: RoutingOptions,
): (() => Classifier) | undefined {
  if (given !== undefined) {
    if (!Array.isArray(given?.labels)) refuse("classify is not usable.", "Give a function, or a trained classifier.");
    const missing = Object.keys(specialists).find((type) => !given.labels.includes(type));
    if (missing === undefined) return () => given;
    refuse(
      `The classifier has no label "${missing}".`,
      `Name specialists after its labels: ${given.labels.join(", ")}.`,
    );
  }
  const [untaught] = Object.entries(specialists).find(([, { examples }]) => !examples?.length) ?? [];
  // Under a budget, reviewers supply the examples.
  if (untaught !== undefined && errorBudget === undefined) {
    if (model) return undefined;
    refuse(`Specialist "${untaught}" has no examples.`, "Give it some, or give the flow `classify` or `model`.");
  }
  // What is out of scope for the built-in specialists may be just what the user's are for.
  const offTopic = specialists === defaultSpecialists ? [...OFF_TOPIC, ...OUT_OF_SCOPE] : OFF_TOPIC;
  let trained: Classifier | undefined;
  return () => {
    trained ??= trainClassifier([
      ...Object.entries(specialists).flatMap(([label, { description, examples = [] }]) =>
        [label, description, ...examples].map((text) => ({ text, label })),
      ),
      ...offTopic.map((text) => ({ text, label: UNKNOWN })),
    ]);
    return trained;
  };
}

function modelsTier(model: Model, specialists: Specialists): Tier<RoutedRequest, string> {
  const task = [
    "Say which type of request the customer's message is.",
    ...Object.entries(specialists).map(([type, { description }]) => `- ${type}: ${description}`),
    `- ${UNKNOWN}: none of these, several of them, or too vague to tell`,
  ].join("\n");
  const tier = askModel(model, task, z.object({ type: z.enum([...Object.keys(specialists), UNKNOWN]) }));
  return {
    ...tier,
    run: async ({ text }, call) =>
      (await tier.run({ customer_message: redact(text.slice(0, LONGEST_TEXT)).text }, call)).type,
  };
}

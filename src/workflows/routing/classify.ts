import { z } from "zod";
import type { Model } from "../../ai/index.js";
import {
  type Attempt,
  type Call,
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
import { askModel } from "../support/ask-model.js";
import { OUT_OF_SCOPE } from "../support/knowledge/out-of-scope.js";
import { messageOf, parsed } from "../support/tools.js";
import { failure, requestOf } from "./intake.js";
import { type RoutedRequest, type RoutingOptions, refuse, type Specialists } from "./options.js";
import { OFF_TOPIC } from "./specialists/examples.js";
import { defaultSpecialists } from "./specialists/index.js";
import { type Patch, type Routing, UNKNOWN } from "./state.js";

type Guess = (request: RoutedRequest, call: Call) => Prediction | Promise<Prediction>;

const predictionSchema = z.object({ label: z.string(), confidence: z.number().min(0).max(1) });
/** The policy has read the whole of it. */
const LONGEST_TEXT = 20_000;
const MOST_CHOICES = 3;

export function classifyNode(
  { classify, model, threshold }: RoutingOptions,
  specialists: Specialists,
): (s: Routing, ctx: Context) => Promise<Patch> {
  const types = Object.keys(specialists);
  const own = typeof classify === "function" ? classify : undefined;
  const embedded = typeof classify === "function" ? undefined : embeddedClassifier(classify, specialists, model);
  const guess: Guess | undefined = own
    ? retry(timeout(({ text }: RoutedRequest, call: Call) => own(text, call), "30s", { name: "classify" }))
    : embedded && ((request) => bestGuess(embedded(), request, threshold));
  const tiers = [
    ...(guess ? [guessTier(own ? "own" : "embedded", guess, types)] : []),
    ...(model ? [modelsTier(model, specialists)] : []),
  ];
  const decide = chain({ name: "routing", tiers, threshold });

  return async (s, ctx) => {
    const request = requestOf(s);
    const { accepted, answer = UNKNOWN, confidence, tier, attempts } = await decide(request, ctx);
    const last = attempts.at(-1) as Attempt<string>;
    const errors = [...s.errors, ...attempts.filter((attempt) => attempt !== last).flatMap(errorOf)];
    if (!last.candidate) return failure({ errors }, "classification", last.reason);
    const ranked = accepted && answer !== UNKNOWN ? [] : (embedded?.().rank(request.text.slice(0, LONGEST_TEXT)) ?? []);
    const guesses = new Set([answer, ...ranked.map(({ label }) => label), ...types]);
    const likely = [...guesses].filter((type) => types.includes(type)).slice(0, MOST_CHOICES);
    return { classification: { type: answer, confidence, accepted, tier, likely }, errors };
  };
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
function bestGuess(classifier: Classifier, { text, messages }: RoutedRequest, threshold = 0.75): Prediction {
  const whole = classifier.classify(text.slice(0, LONGEST_TEXT));
  const isClear = ({ label, confidence }: Prediction): boolean => label !== UNKNOWN && confidence >= threshold;
  if (messages.length === 1 || isClear(whole)) return whole;
  return messages.map((message) => classifier.classify(message.slice(0, LONGEST_TEXT))).findLast(isClear) ?? whole;
}

/** Trained on first use, so that defining the flow costs nothing. */
function embeddedClassifier(
  given: Classifier | undefined,
  specialists: Specialists,
  model: Model | undefined,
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
  if (untaught !== undefined) {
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

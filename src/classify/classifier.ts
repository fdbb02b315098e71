import { SurefootError } from "../core/errors.js";
import { LinearSvm } from "./svm.js";
import { fitTfIdf } from "./tf-idf.js";

export interface Example<Label extends string = string> {
  readonly text: string;
  readonly label: Label;
}

export interface Prediction<Label extends string = string> {
  readonly label: Label;
  /** From 0 to 1. Low when another label fits about as well, and when the text resembles no example. */
  readonly confidence: number;
}

export interface Classifier<Label extends string = string> {
  classify(text: string): Prediction<Label>;
  /** Every label, best first. What the confidences leave of 1 is the share of "none of these". */
  rank(text: string): Prediction<Label>[];
}

/** Confidence is a softmax over the labels' scores and one fixed score that stands for "none of these". */
const SHARPNESS = 6;
const NONE_SCORE = -0.45;
/** One gibibyte of weights. */
const MOST_WEIGHTS = 2 ** 28;

/** Trains a linear model over word and character n-grams. The same examples always give the same model. */
export function trainClassifier<Label extends string>(examples: readonly Example<Label>[]): Classifier<Label> {
  checkExamples(examples);
  const labels = [...new Set(examples.map(({ label }) => label))];
  const { featureCount, vectors, vectorize } = fitTfIdf(examples.map(({ text }) => text));
  checkSize(labels.length, featureCount);
  const numbers = new Map(labels.map((label, number) => [label, number]));
  const targets = examples.map(({ label }) => numbers.get(label) as number);
  const svm = new LinearSvm(vectors, targets, featureCount, labels.length);
  const scores = new Float64Array(labels.length);

  function predictAll(text: string): Prediction<Label>[] {
    if (typeof text !== "string") {
      throw new SurefootError("invalid_input", `The text to classify is of type ${typeof text}.`, "Pass a string.");
    }
    svm.score(vectorize(text), scores);
    const odds = labels.map((_, number) => Math.exp(SHARPNESS * ((scores[number] as number) - NONE_SCORE)));
    const total = odds.reduce((sum, value) => sum + value, 1);
    return labels.map((label, number) => ({ label, confidence: (odds[number] as number) / total }));
  }

  return {
    classify: (text) => predictAll(text).reduce((best, next) => (next.confidence > best.confidence ? next : best)),
    rank: (text) => predictAll(text).sort((a, b) => b.confidence - a.confidence),
  };
}

function checkExamples(examples: readonly Example[]): void {
  if (!Array.isArray(examples) || examples.length === 0) {
    refuse("The classifier was given no list of examples.", "Pass a non-empty array of { text, label }.");
  }
  for (const [index, example] of (examples as readonly (Partial<Example> | undefined)[]).entries()) {
    if (typeof example?.text !== "string" || !/[\p{L}\p{N}]/u.test(example.text)) {
      refuse(`examples[${index}].text has no words.`, "Give it a string with a letter or digit, or leave it out.");
    }
    if (typeof example.label !== "string" || example.label.trim() === "") {
      refuse(`examples[${index}].label is blank or not a string.`, "Give every example a label.");
    }
  }
}

function checkSize(labelCount: number, featureCount: number): void {
  if (labelCount < 2) refuse("All examples have the same label.", "Add examples of at least one other label.");
  if (labelCount * featureCount > MOST_WEIGHTS) {
    refuse(
      `${labelCount} labels over ${featureCount} features need more than 1 GiB.`,
      "Check that the labels are categories rather than IDs, or train on fewer examples.",
    );
  }
}

function refuse(problem: string, remedy: string): never {
  throw new SurefootError("invalid_option", problem, remedy);
}

import { type FeatureGroup, FRAGMENTS, visitFeatures, WORDS } from "./features.js";
import { Vocabulary } from "./vocabulary.js";

export interface SparseVector {
  readonly features: readonly number[];
  readonly values: readonly number[];
}

export interface TfIdf {
  readonly featureCount: number;
  /** The vectors of the texts it was fitted on, in their order. */
  readonly vectors: SparseVector[];
  readonly vectorize: (text: string) => SparseVector;
}

/** How much of a rare feature's weight an unseen one adds to the length of a vector. */
const UNSEEN_SHARE = 0.5;

/** Unseen features lengthen a vector without scoring, so unfamiliar text scores low on every label. */
export function fitTfIdf(texts: readonly string[]): TfIdf {
  const vocabulary = new Vocabulary();
  const groups: FeatureGroup[] = [];
  const textsWith: number[] = [];
  // Scratch space, all zeros between texts.
  const counts: number[] = [];
  let found: number[] = [];
  let unseen: [number, number] = [0, 0];

  function learnFeature(hash: number, group: FeatureGroup): void {
    const feature = vocabulary.add(hash);
    if (feature === groups.length) {
      groups.push(group);
      textsWith.push(0);
      counts.push(0);
    }
    if ((counts[feature] as number)++ === 0) found.push(feature);
  }

  function countFeature(hash: number, group: FeatureGroup): void {
    const feature = vocabulary.find(hash);
    if (feature < 0) unseen[group]++;
    else if ((counts[feature] as number)++ === 0) found.push(feature);
  }

  function termFrequencies(text: string, visit: typeof countFeature): { features: number[]; values: number[] } {
    found = [];
    unseen = [0, 0];
    visitFeatures(text, visit);
    const values: number[] = [];
    for (const feature of found) {
      const count = counts[feature] as number;
      values.push(count === 1 ? 1 : 1 + Math.log(count));
      counts[feature] = 0;
    }
    return { features: found, values };
  }

  const vectors = texts.map((text) => termFrequencies(text, learnFeature));
  for (const { features } of vectors) for (const feature of features) (textsWith[feature] as number)++;
  const idf = Float64Array.from(textsWith, (count) => 1 + Math.log((1 + texts.length) / (1 + count)));
  const unseenSquare = (UNSEEN_SHARE * (1 + Math.log(1 + texts.length))) ** 2;

  function weigh(vector: { features: number[]; values: number[] }): SparseVector {
    const { features, values } = vector;
    let words = unseen[0] * unseenSquare;
    let fragments = unseen[1] * unseenSquare;
    for (let at = 0; at < features.length; at++) {
      const feature = features[at] as number;
      const value = (values[at] as number) * (idf[feature] as number);
      values[at] = value;
      if (groups[feature] === WORDS) words += value * value;
      else fragments += value * value;
    }
    const wordLength = Math.sqrt(words);
    const fragmentLength = Math.sqrt(fragments);
    for (let at = 0; at < features.length; at++) {
      (values[at] as number) /= groups[features[at] as number] === FRAGMENTS ? fragmentLength : wordLength;
    }
    return vector;
  }

  return {
    featureCount: vocabulary.size,
    vectors: vectors.map(weigh),
    vectorize: (text) => weigh(termFrequencies(text, countFeature)),
  };
}

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const SPACE = 32;
const SHORTEST_GRAM = 2;
const LONGEST_GRAM = 5;
const FNV_PRIME = 0x01000193;
const WORD_SEED = 0x811c9dc5;
const GRAM_SEED = 0x2545f491;

/** Words and their fragments are normalised apart, or the far more numerous fragments would drown the words. */
export type FeatureGroup = 0 | 1;
export const WORDS: FeatureGroup = 0;
export const FRAGMENTS: FeatureGroup = 1;

/**
 * Visits a 32-bit hash of every word, pair of neighbouring words and 2- to 5-character fragment of a word.
 * Fragments make misspelt and inflected words resemble the ones seen in training.
 */
export function visitFeatures(text: string, visit: (hash: number, group: FeatureGroup) => void): void {
  let previous: number | undefined;
  for (const word of text.normalize("NFKC").toLowerCase().replace(/['’]/g, "").match(WORD) ?? []) {
    let hash = WORD_SEED;
    for (let at = 0; at < word.length; at++) hash = mix(hash, word.charCodeAt(at));
    visit(hash, WORDS);
    if (previous !== undefined) visit(mix(mix(previous, SPACE), hash), WORDS);
    previous = hash;
    visitFragments(word, visit);
  }
}

function visitFragments(word: string, visit: (hash: number, group: FeatureGroup) => void): void {
  // Positions -1 and `word.length` stand for spaces, which tell prefixes and suffixes from the middle of a word.
  for (let start = -1; start < word.length; start++) {
    const end = Math.min(start + LONGEST_GRAM, word.length + 1);
    let hash = GRAM_SEED;
    for (let at = start; at < end; at++) {
      hash = mix(hash, at < 0 || at === word.length ? SPACE : word.charCodeAt(at));
      if (at - start + 1 >= SHORTEST_GRAM) visit(hash, FRAGMENTS);
    }
  }
}

function mix(hash: number, value: number): number {
  return Math.imul(hash ^ value, FNV_PRIME);
}

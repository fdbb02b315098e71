/**
 * Reduces text to lower-case words with one space between them and " . " between sentences, so that patterns need
 * not care about case, accents, apostrophes or punctuation. A currency sign becomes the word "dollars".
 */
export function plainText(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}'’‘`]/gu, "")
    .replace(/\.(?=\S)/g, " ")
    .replace(/[.!?;]|\n\r?\n/g, " . ")
    .replace(/[$£€]/g, " dollars ")
    .replace(/[^\p{L}\p{N}.]+/gu, " ")
    .trim();
}

export function sentencesOf(plain: string): string[] {
  return plain
    .split(".")
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence !== "");
}

/** Each sentence and each of its clauses, once, so that the routine half of a sentence cannot outvote the other. */
export function clausesOf(plain: string): Set<string> {
  return new Set(sentencesOf(plain).flatMap((whole) => [whole, ...whole.split(/ (?:and|but|also|because|so) /)]));
}

/** The original text, cut wherever a new statement may begin. */
export function statementsOf(text: string): string[] {
  return text
    .split(/[.,!?;](?=\s|$)|\n| (?:and|then|so|because|since(?= I )) /i)
    .filter((statement) => statement.trim() !== "");
}

/**
 * A pattern that finds any of the alternatives, as whole words, in plain text. They are regular expressions with two
 * shorthands: `*` is the rest of a word, and ` ~ ` skips up to five words of the same sentence. Both are bounded by
 * words, which keeps matching linear in the length of the text.
 */
export function phrases(...alternatives: readonly string[]): RegExp {
  const source = alternatives.join("|").replaceAll("*", "\\w*").replaceAll(" ~ ", "(?: \\w+){0,5} ");
  return new RegExp(`\\b(?:${source})\\b`);
}

/** Like `phrases`, for replacing every occurrence. */
export function everyPhrase(...alternatives: readonly string[]): RegExp {
  return new RegExp(phrases(...alternatives), "g");
}

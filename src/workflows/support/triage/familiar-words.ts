import type { Article } from "../knowledge/article.js";
import { ARTICLES } from "../knowledge/articles/index.js";
import { perArticle, textsOf } from "../knowledge/per-article.js";
import { spellingMender } from "../knowledge/spelling.js";
import { standardWording } from "../knowledge/standard-wording.js";
import { EVERYDAY_WORDS } from "./everyday-words.js";
import { plainText } from "./phrases.js";

/** Addresses, paths, file names and error codes. */
const CODE = /(?<!\S)[!-~]{0,80}(?:[\d_@\\]|::|:\/\/|\.(?:com|org|net|exe|dll|pdf|docx|xlsx)\b)[!-~]*/g;
/** A word with a digit or symbol for a letter ("sh1t", "sm0ke", "f***"), which would pass for a code. */
const DISGUISED = /(?<!\S)(?:[a-z]+[013@!$][a-z]{2,}|[a-z]{2,}[013@!$][a-z]+)(?![\w@-]|\.\w)|[a-z]\*+[a-z*]/;
/** A capitalised word, unless it only opens a sentence. */
const NAME = /(?<=[\p{Ll},] )\p{Lu}\p{Ll}+|(?<!\p{L})\p{Lu}\p{Ll}+(?= \p{Lu}|[.!]?$)/gmu;
/** Signs of danger or rage, and markup addressed to a machine. */
const ALARMING_SYMBOL = /<\/\w+>|[🔥💥💨⚡🩸🚑🚒🧯💊🔪🔫🤬😡🖕😭]/u;
/** A word that fewer articles use is familiar only to them: "card" says something new beside a pop-up. */
const WIDELY_USED = 4;

const ownStems = perArticle((article) => vocabularyOf(textsOf(article)));
let common: { readonly stems: ReadonlySet<string>; readonly mend: (plain: string) => string } | undefined;

/**
 * Whether every word of a request is one that routine requests or its article use. No list can hold all the ways to
 * tell of a fire or a threat, in every language, but nearly all of them need a word that a paper jam does not.
 */
export function isInFamiliarWords(text: string, article: Article): boolean {
  if (ALARMING_SYMBOL.test(text) || DISGUISED.test(text)) return false;
  common ??= commonWords();
  const { stems, mend } = common;
  const own = ownStems(article);
  const words = stemsOf(standardWording(mend(plainText(withoutNames(text)))));
  return [...words].every((word) => /^[a-z.]?$/.test(word) || stems.has(word) || own.has(word));
}

export function withoutNames(text: string): string {
  const prose = text.replace(CODE, (code) => code.match(/[.,!?;]$/)?.[0] ?? " ");
  // Where every word has a capital, capitals mark no names.
  return /(?<![\p{L}'’])\p{Ll}/u.test(prose) ? prose.replace(NAME, " ") : prose;
}

function commonWords(): NonNullable<typeof common> {
  const stems = vocabularyOf([EVERYDAY_WORDS]);
  const uses = new Map<string, number>();
  for (const stem of ARTICLES.flatMap(({ examples }) => [...vocabularyOf(examples)])) {
    uses.set(stem, (uses.get(stem) ?? 0) + 1);
    if (uses.get(stem) === WIDELY_USED) stems.add(stem);
  }
  const known = [EVERYDAY_WORDS, ...ARTICLES.flatMap(({ examples }) => examples)].join(" ");
  return { stems, mend: spellingMender(plainText(known)) };
}

function vocabularyOf(texts: readonly string[]): Set<string> {
  const plain = plainText(texts.join(" "));
  return stemsOf(`${plain} ${standardWording(plain)}`);
}

function stemsOf(plain: string): Set<string> {
  return new Set(Array.from(new Set(plain.split(" ")), stemOf));
}

function stemOf(word: string): string {
  return word
    .replace(/(?<=\w{3})s$/, "")
    .replace(/(?<=\w{3})(?:ing|ied?|ed|ly|e|(?<=\w{4})y)$/, "")
    .replace(/(?<=\w\w)([^ls])\1$/, "$1");
}

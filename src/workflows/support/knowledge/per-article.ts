import type { Article } from "./article.js";

/** Works out something about an article once, when it is first needed. */
export function perArticle<Result extends object>(derive: (article: Article) => Result): (article: Article) => Result {
  const results = new WeakMap<Article, Result>();
  return (article) => {
    const result = results.get(article) ?? derive(article);
    results.set(article, result);
    return result;
  };
}

export function textsOf({ title, examples, steps, subject, symptom }: Article): string[] {
  return [title, ...examples, ...steps, subject, symptom];
}

const FILLER = new Set(
  (
    "a an the my our your i im ive id we it its is are was were be been am and or but so to of for with that this " +
    "there has have had do does did me you just really very at as when if since now any some all even still can " +
    "could would will also then they them from in on ."
  ).split(" "),
);

/** Standard wording without filler words and endings, so that a chatty request scores like a terse one. */
export function gistOf(wording: string): string {
  const words = wording.split(" ").filter((word) => !FILLER.has(word));
  return words.map((word) => (word.length > 4 ? word.replace(/(?:ing|ed|es|s|e)$/, "") : word)).join(" ");
}

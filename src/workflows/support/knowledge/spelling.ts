const SHORTEST = 4;
const LONGEST = 20;

/**
 * Returns a function that mends slips of the finger in plain text: two letters swapped, a letter doubled, or a vowel,
 * doubled letter or final "g" dropped. Other changes mostly make another word ("painter", "casing") and are left.
 */
export function spellingMender(knownText: string): (plain: string) => string {
  const known = new Set(knownText.split(" "));
  const meant = new Map<string, string>();
  for (const word of known) {
    if (word.length < SHORTEST) continue;
    for (const slip of slipsOf(word)) {
      if (!meant.has(slip)) meant.set(slip, word);
    }
  }

  function mend(word: string): string {
    if (known.has(word) || word.length < SHORTEST || word.length > LONGEST) return word;
    return meant.get(word) ?? [word.replace(/(.)\1/, "$1"), `${word}g`].find((other) => known.has(other)) ?? word;
  }

  return (plain) => plain.split(" ").map(mend).join(" ");
}

/** The shorter the word, the likelier that a slip is another word ("cast", "cats"), so the fewer are allowed. */
function slipsOf(word: string): string[] {
  if (word.length === SHORTEST) return swaps(word).slice(0, 1);
  return word.length === SHORTEST + 1 ? swaps(word) : [...swaps(word), ...drops(word)];
}

function swaps(word: string): string[] {
  return inside(word).map((at) => word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2));
}

function drops(word: string): string[] {
  const easilyMissed = inside(word).filter((at) => "aeiou".includes(word.charAt(at)) || word[at] === word[at + 1]);
  return easilyMissed.map((at) => word.slice(0, at) + word.slice(at + 1));
}

function inside(word: string): number[] {
  return Array.from({ length: word.length - 2 }, (_, index) => index + 1);
}

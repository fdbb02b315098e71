// A spelling dictionary tells the words of the language, which it lists in lower case, from proper nouns.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

interface Affix {
  readonly isPrefix: boolean;
  readonly flag: string;
  readonly removed: string;
  readonly added: string;
}

interface Dictionary {
  /** Each stem, with the flags of the affixes that it takes. */
  readonly stems: ReadonlyMap<string, string>;
  readonly affixes: readonly Affix[];
}

let loaded: Dictionary | undefined;

/** The package's own entry point reads these files asynchronously, which `redact` cannot wait for. */
function load(): Dictionary {
  const folder = dirname(createRequire(import.meta.url).resolve("dictionary-en"));
  const read = (file: string): string => readFileSync(join(folder, file), "utf8");
  const stems = new Map<string, string>();
  for (const line of read("index.dic").split("\n")) {
    const slash = line.indexOf("/");
    stems.set(slash < 0 ? line : line.slice(0, slash), slash < 0 ? "" : line.slice(slash + 1));
  }
  const rules = read("index.aff").matchAll(/^([PS])FX (\w) +(?:0|([a-z]+)) +([a-z]+)/gm);
  const affixes = Array.from(rules, ([, side, flag = "", removed = "", added = ""]) => ({
    isPrefix: side === "P",
    flag,
    removed,
    added,
  }));
  return { stems, affixes };
}

/** Letter case counts: "bush" and "Bush" are both there, "Table" and "smithson" are not. */
export function inDictionary(word: string, neededFlag = ""): boolean {
  loaded ??= load();
  const { stems, affixes } = loaded;
  if (stems.get(word)?.includes(neededFlag)) return true;
  return affixes.some(({ isPrefix, flag, removed, added }) => {
    if (isPrefix) return neededFlag === "" && word.startsWith(added) && inDictionary(word.slice(added.length), flag);
    const flags = word.endsWith(added) ? stems.get(word.slice(0, -added.length) + removed) : undefined;
    return flags?.includes(flag) === true && flags.includes(neededFlag);
  });
}

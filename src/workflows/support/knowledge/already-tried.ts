import { everyPhrase, phrases } from "../triage/phrases.js";

const USED_UP = phrases(
  "(tried|followed|did|done|(went|gone|been) through) (\\w+ ){0,3}(everything|steps|instructions|guide|article|troubleshooting|suggestions|all (of )?(that|those|this))",
  "(steps|instructions|guide|suggestions) ~ (didnt|did not|dont|do not) (work|help)|none of (it|that|this|those|them|the steps) (work|help)*",
  "nothing (has )?(helps|helped|worked|fixes|fixed)|(already|even) (tried|did|done) ~ (and|twice|times|factory)",
  "already (\\w+ed|reset) ~ (and|twice|times)|(did|done|tried) (what|as) ~ (said|told|suggested)|as (you )?(suggested|advised|instructed)|even after \\w+ing",
  "(tried|tested) (\\w+ )?(different|other|several|multiple|two|three|\\d) \\w+s",
);
/** "Updated" and "changed" are left out: they as often tell how the fault began. */
const REMEDY = everyPhrase(
  "tried|(restarted|rebooted)(?! (by )?itself| on its)|reinstalled|unplugged|replugged|swapped|replaced|cleared|cleaned|reseated|(ive|have|i) reset|factory reset",
  "(turned|switched) (\\w+ ){1,2}off and|ran the|changed the (batter|cable)*",
);
const IN_VAIN = phrases(
  "still|same (thing|problem|issue|result|error)|the same(?= \\.|$)|no (luck|change|difference|joy|good|better)",
  "(didnt|did not|doesnt|hasnt) (help|fix)*|twice|(\\d+|two|three|four|five|several|many|few) times(?! (a|an|per)\\b)",
);

/** Whether plain text says that self-service is used up. One restart is not: the article has more to offer. */
export function hasTriedInVain(plain: string): boolean {
  const remedies = plain.match(REMEDY)?.length ?? 0;
  return USED_UP.test(plain) || remedies > 1 || ((remedies === 1 || /\balready\b/.test(plain)) && IN_VAIN.test(plain));
}

// Watches the audits for a rise in errors: a cumulative sum, which forgets the good times before it.
import type { Tally } from "./design.js";
import type { LiveCase } from "./evidence.js";

/** Suited to errors at about one and a half and at three times the budget. */
const BETS = [0.5, 2];
const ALARM = 500;

/** The audits that a person has answered. One that they would not confirm counts as wrong. */
export function auditsOf(cases: readonly LiveCase[], budget: number): Tally[] {
  return cases.flatMap(({ audited, wrong, isDeclined }) => {
    if (audited?.budget !== budget || !(wrong || isDeclined)) return [];
    const { tier, keys } = audited;
    return [{ accepted: keys.length, wrong: keys.filter((key) => wrong?.[tier]?.includes(key) ?? true).length }];
  });
}

export function hasDrifted(audits: readonly Tally[], budget: number): boolean {
  return BETS.some((size) => {
    const bet = Math.min(size, 0.5 / budget);
    let suspicion = 1;
    return audits.some(({ accepted, wrong }) => {
      suspicion = Math.max(1, suspicion * (1 + bet * (wrong / accepted - budget)));
      return suspicion >= ALARM;
    });
  });
}

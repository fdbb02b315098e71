// A chain's cases and verdicts, as records that are only ever added. Each is erased with its request.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { RecordStore } from "../../core/call.js";
import type { Case } from "./reading.js";

export interface LiveCase extends Case {
  readonly id: string;
  /** An imported case's place in the order. That of any other is its id, which is made before a tier is asked. */
  readonly place?: string;
  /** How many certificates had been revoked before it. */
  readonly era: number;
  /** What the policy of the time would have accepted, had the case not been drawn. */
  readonly audited?: { readonly budget: number; readonly tier: number; readonly keys: readonly string[] };
  /** How many items its worker accepted since the case before. Undefined if the case was imported. */
  readonly passed?: number;
  /** A person was asked, and escalated or wanted to know more. */
  readonly isDeclined?: boolean;
  readonly at?: Date;
}

export type VerdictEntry = Pick<LiveCase, "wrong" | "isDeclined"> & { readonly of: string };

/** Older cases stay in the database, but are no longer read. */
export const MOST_CASES = 12_000;
const FIRST_PAGE = 16;
const LARGEST_PAGE = 256;

export function collectionOf(evidence: string): string {
  return `surefoot.evidence.${evidence}`;
}

export function placeOf({ place, id }: LiveCase): string {
  return place ?? id;
}

export class Evidence {
  private readonly byId = new Map<string, LiveCase>();
  private newest: string | undefined;

  constructor(
    private readonly records: Pick<RecordStore, "list">,
    private readonly key: string,
  ) {}

  /** Oldest first, by when the chain was asked. How soon an answer or a verdict comes may depend on whether it is right. */
  async read(): Promise<LiveCase[]> {
    const fresh = await this.unread();
    for (const { id, value, savedAt } of fresh.toReversed()) {
      const known = this.byId.get("of" in value ? value.of : id);
      if (!("of" in value)) this.byId.set(id, known ?? { ...value, id, at: savedAt });
      else if (known) this.byId.set(known.id, { ...known, wrong: value.wrong, isDeclined: value.isDeclined });
    }
    this.newest = fresh[0]?.id ?? this.newest;
    const cases = [...this.byId.values()].sort((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
    for (const { id } of cases.splice(0, cases.length - MOST_CASES)) this.byId.delete(id);
    return cases;
  }

  /** Newest first, since a place to go on from may have been erased. */
  private async unread(): Promise<{ id: string; value: LiveCase | VerdictEntry; savedAt: Date }[]> {
    const found: Awaited<ReturnType<Evidence["unread"]>> = [];
    for (let limit = FIRST_PAGE; ; limit = Math.min(2 * limit, LARGEST_PAGE)) {
      const page = await this.records.list<LiveCase | VerdictEntry>(collectionOf(this.key), {
        newestFirst: true,
        limit,
        after: found.at(-1)?.id,
      });
      found.push(...page);
      if (page.length < limit || found.length >= 2 * MOST_CASES || page.some(({ id }) => id === this.newest))
        return found;
      await nextTurn();
    }
  }
}

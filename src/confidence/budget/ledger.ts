// One worker's view of a chain's budget in one database: the standing that all workers share, and the evidence for it.
import type { RecordStore } from "../../core/call.js";
import { newId } from "../../core/ids.js";
import { Certifier, type Standing, unproven } from "./certify.js";
import { Evidence } from "./evidence.js";

export const BUDGETS = "surefoot.budgets";

export interface Identity {
  readonly chain: string;
  /** Changes with the tiers, the schema and the checks. */
  readonly evidence: string;
  readonly tiers: readonly string[];
  readonly budget: number;
}

export interface StoredBudget extends Identity {
  readonly standing: Standing;
  /** When a worker last took it up, and when a certificate was last revoked. */
  readonly openedAt: Date;
  readonly revokedAt?: Date;
}

/** How long another worker's revocation may go unnoticed. */
const FRESH_MS = 1000;
const CASES_PER_SKIPPED_VERDICT = 1000;

export class Ledger {
  /** Items accepted since the last case was saved. */
  passed = 0;
  /** The ids of the items that are still with the tiers. */
  readonly running = new Set<string>();
  private readonly id: string;
  private readonly evidence: Evidence;
  private readonly certifier = new Certifier();
  private latest: Promise<Standing> | undefined;
  private readAt = -Infinity;
  private fitting: Promise<unknown> = Promise.resolve();
  private waiting: Promise<void> | undefined;
  private verdictsToSkip = 0;
  private unannounced: number | undefined;

  constructor(
    private readonly records: RecordStore,
    private readonly identity: Identity,
  ) {
    this.id = `${identity.evidence} ${identity.budget}`;
    this.evidence = new Evidence(records, identity.evidence);
  }

  /** Calls share one query a second. */
  standing(): Promise<Standing> {
    if (this.latest && performance.now() - this.readAt < FRESH_MS) return this.latest;
    this.readAt = performance.now();
    this.latest = this.latest ? this.read() : this.open();
    this.latest.catch(() => {
      this.readAt = -Infinity;
    });
    return this.latest;
  }

  /** Gives the version of a policy that this worker has revoked, once. */
  async afterVerdict(): Promise<number | undefined> {
    if (this.verdictsToSkip-- <= 0) await this.refit();
    const revoked = this.unannounced;
    this.unannounced = undefined;
    return revoked;
  }

  /** One at a time. Those who ask meanwhile share the next. */
  refit(): Promise<void> {
    this.waiting ??= this.fitting.then(() => {
      this.waiting = undefined;
      return this.certify();
    });
    this.fitting = this.waiting.catch(() => {});
    return this.waiting;
  }

  private async open(): Promise<Standing> {
    let isNew = false;
    await this.records.update<StoredBudget>(BUDGETS, this.id, (stored) => {
      isNew = stored === undefined;
      return { ...(stored ?? this.blank()), openedAt: new Date() };
    });
    // Under another budget, the same chain may have gathered evidence already.
    if (isNew) await this.refit();
    return this.read();
  }

  private async read(): Promise<Standing> {
    return ((await this.records.get<StoredBudget>(BUDGETS, this.id))?.value ?? this.blank()).standing;
  }

  private blank(): StoredBudget {
    return { ...this.identity, standing: unproven(this.identity.budget), openedAt: new Date() };
  }

  private async certify(): Promise<void> {
    for (let isStale = true; isStale; ) {
      // The standing first, so that the evidence holds all that it was made from.
      const before = await this.read();
      const horizon = [...this.running].reduce((first, id) => (id < first ? id : first), `${newId("case")}~`);
      const cases = await this.evidence.read();
      const after = await this.certifier.advance(before, cases, horizon);
      this.verdictsToSkip = Math.floor(cases.length / CASES_PER_SKIPPED_VERDICT);
      if (outline(after) === outline(before)) return;
      const isRevoked = after.era > before.era && before.inForce !== undefined;
      await this.records.update<StoredBudget>(BUDGETS, this.id, (stored = this.blank()) => {
        isStale = outline(stored.standing) !== outline(before);
        return isStale ? stored : { ...stored, standing: after, ...(isRevoked && { revokedAt: new Date() }) };
      });
      if (isStale) continue;
      this.latest = Promise.resolve(after);
      if (isRevoked) this.unannounced = before.version;
    }
  }
}

function outline({ version, era, opened, rate, trials }: Standing): string {
  return [version, era, opened, rate, ...trials.map(({ cleared }) => cleared)].join();
}

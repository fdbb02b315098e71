// What one execution of a crash test's flow has done: the undisturbed one, or a restart.
import { AsyncLocalStorage } from "node:async_hooks";
import type { Drafts } from "./commits.js";

export type Outcome = { readonly value: unknown } | { readonly error: unknown };

/** Where a run is. `line` names it alike in every trial, which a child's or a reply's ID does not. */
export interface Position {
  readonly line: string;
  readonly flow: string;
  readonly node: string;
  readonly visits: number;
}

export interface EffectTry {
  readonly key: string;
  readonly idempotent: boolean;
  readonly at: number;
  outcome?: Outcome;
  provedHarmless?: boolean;
}

/** Where in a trial the calling code is. */
export interface Place {
  readonly trial: Trial;
  readonly position: Position;
  readonly effect?: EffectTry;
  /** Inside a step, a chain, or a call of a model or a tool, all of which are meant to be safe to repeat. */
  readonly isRepeatable?: boolean;
}

export interface Action {
  readonly name: string;
  readonly position: Position;
  readonly at: number;
  readonly effect?: EffectTry;
  readonly mayRepeat: boolean;
}

export const places = new AsyncLocalStorage<Place>();

export class Trial {
  /** Counts the moments before and after commits, and so dates actions against them. */
  moment = 0;
  readonly actions: Action[] = [];
  readonly effects: EffectTry[] = [];
  readonly outcomes = new Map<string, Outcome>();
  /** How each visit to a node, and each run, ended. */
  readonly results = new Map<string, { readonly position: Position; readonly value: object }>();
  readonly positions: Map<string, Position>;

  /** A restart has the undisturbed trial as its `original`. */
  constructor(
    readonly original?: Trial,
    positions: ReadonlyMap<string, Position> = new Map(),
  ) {
    this.positions = new Map(positions);
  }

  positionOf(runId: string): Position {
    return this.positions.get(runId) as Position;
  }

  follow(drafts: Drafts): void {
    for (const { runId, entries } of drafts) {
      for (const entry of entries) {
        const position = this.positionOf(runId);
        if (entry.type === "started") {
          const line = `${entry.ids.requestId} ${entry.earlier?.runs ?? 0}`;
          this.positions.set(runId, { line, flow: entry.flow, node: entry.node, visits: 0 });
        } else if (entry.type === "left") {
          const state = Object.fromEntries(entry.changes.map((change) => [change[0], change[2]]));
          this.results.set(visitOf(position), { position, value: { state, route: [entry.to, entry.reason] } });
          this.positions.set(runId, { ...position, node: entry.to, visits: position.visits + 1 });
        } else if (entry.type === "ended") {
          const value = { exit: [entry.exit, entry.reason], output: entry.output };
          this.results.set(visitOf(position), { position: { ...position, node: entry.node }, value });
        }
      }
    }
  }
}

export function visitOf({ line, visits }: Position): string {
  return `${line} ${visits}`;
}

export function note(name: string, { trial, position, effect }: Place, mayRepeat = effect?.idempotent ?? false): void {
  // An effect that has begun goes through, like a request that has been sent.
  trial.actions.push({ name, position, effect, mayRepeat, at: effect?.at ?? trial.moment });
}

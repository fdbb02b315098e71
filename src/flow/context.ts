import type { Answer, Awaitable, Ids } from "../core/vocabulary.js";

export interface Call {
  readonly signal: AbortSignal;
}

export interface EffectCall extends Call {
  /** The same for every try of this effect in this request. Send it to the outside system as its idempotency key. */
  readonly key: string;
}

export interface EffectOptions {
  /** Repeating the action with the same key is harmless, so an unknown outcome is tried again before asking anyone. */
  readonly idempotent?: boolean;
  /** Recognises errors that prove the action was not carried out. Only these are thrown to the node as they are. */
  readonly didNotHappen?: (error: unknown) => boolean;
  /** What a person needs in order to look the action up, should its outcome be unknown. */
  readonly show?: unknown;
}

export interface Context<Input = unknown> {
  readonly ids: Ids;
  /** 1 for a request's first run, 2 for the run that the first reply starts, and so on. */
  readonly attempt: number;
  /** The inputs of the request's earlier runs, oldest first. */
  readonly previousInputs: readonly Input[];
  /** The answer to this run's latest review; undefined before any, and after one that timed out. */
  readonly answer: Answer | undefined;
  /** Aborts when the node times out, the run is cancelled, or this worker loses or gives up the run. */
  readonly signal: AbortSignal;
  /** Repeatable work. Its outcome is recorded under `name`, so it is not redone when the node runs again. */
  step<T>(name: string, run: (call: Call) => Awaitable<T>): Promise<T>;
  /** An action on the world, carried out at most once per request and `name` unless a person says otherwise. */
  effect<T>(name: string, run: (call: EffectCall) => Awaitable<T>, options?: EffectOptions): Promise<T>;
  /** Writes a record into the engine's own database, replacing any with the same collection and ID. */
  save(collection: string, id: string, value: unknown): Promise<void>;
}

// An engine turns errors into fallbacks and escalations, behind which a broken test would pass. These get past it.
import { AsyncLocalStorage } from "node:async_hooks";
import { SurefootError } from "../index.js";

const current = new AsyncLocalStorage<Faults>();

export class Faults {
  private readonly unreported: unknown[] = [];

  readonly add = (error: unknown): void => void this.unreported.push(error);

  /** Throws the first fault since the last call, including those of work that `work` leaves running. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    const result = await current.run(this, work);
    if (this.unreported.length > 0) throw this.unreported.splice(0)[0];
    return result;
  }
}

export function scriptEnded(problem: string, remedy: string): SurefootError {
  const error = new SurefootError("script_ended", problem, remedy);
  current.getStore()?.add(error);
  return error;
}

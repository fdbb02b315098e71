import type { Flow } from "../flow/flow.js";
import type { Journal } from "../journal/journal.js";
import type { RunLog } from "../journal/run-log.js";
import type { BreakerBoard } from "./breaker-board.js";
import type { Quarantine } from "./quarantine.js";
import type { Queues } from "./queues.js";
import type { Records } from "./records.js";

/** What an engine lends to every run that it works on. */
export interface Services {
  readonly journal: Journal;
  readonly records: Records;
  readonly breakers: BreakerBoard;
  readonly queues: Queues;
  readonly quarantine: Quarantine;
  isClosing(): boolean;
  /** Works on another run in this process until it stops or parks. Undefined if another worker has it. */
  work(runId: string, loaded?: RunLog): Promise<RunLog | undefined>;
}

/** A claimed run, with its code. */
export interface Job {
  readonly flow: Flow;
  readonly log: RunLog;
  readonly services: Services;
}

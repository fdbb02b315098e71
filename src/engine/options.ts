import { type Duration, toMilliseconds } from "../core/duration.js";
import { SurefootError } from "../core/errors.js";
import { label, refuseUnknown, wholeNumber } from "../core/options.js";
import type { Flow } from "../flow/flow.js";
import { Cipher } from "../journal/cipher.js";
import { Flows } from "./flows.js";
import type { Channel } from "./outbox.js";
import { type Queue, type QueueOptions, readQueues } from "./queues.js";
import { type Currency, checkCurrency, DOLLARS } from "./report.js";
import type { Reviewer } from "./reviewer.js";
import type { Schedule } from "./schedules.js";

export interface EngineOptions {
  readonly flows: readonly Flow[];
  /** The SQLite file, made if it is missing. By default `surefoot.db`; `:memory:` keeps nothing. */
  readonly database?: string;
  /** With `false`, the engine works only on the runs that it is asked to `run`, `reply` to or `advance`. */
  readonly worker?: boolean;
  /** How many queued and orphaned runs the worker has in hand at once. By default 100. */
  readonly concurrency?: number;
  /** How long a silent worker keeps its runs. By default 10 seconds. */
  readonly lease?: Duration;
  readonly reviewer?: Reviewer;
  /** The rules of each review queue. They are stored, and bind every process on the database until they are given anew. */
  readonly queues?: Readonly<Record<string, QueueOptions>>;
  /** Runs to start by the clock, by name. Each firing starts one run, however many workers there are. */
  readonly schedules?: Readonly<Record<string, Schedule>>;
  /** The time by which deadlines, sleeps and schedules go. For tests; by default `Date.now`. */
  readonly now?: () => number;
  /** 32 random bytes each, in Base64 or hex. The first encrypts, and the others only read. */
  readonly encryptionKeys?: readonly string[];
  /** A worker prunes requests that ended this long ago. By default nothing is pruned. */
  readonly retention?: Duration;
  /** Where news of reviews goes. */
  readonly notify?: readonly Channel[];
  /** What reports give costs in. By default, US dollars. */
  readonly currency?: Currency;
  /** Hears of faults in the background, where no caller can be told. By default they go to standard error. */
  readonly onError?: (error: unknown) => void;
}

export interface Settings {
  readonly flows: Flows;
  readonly database: string;
  readonly worker: boolean;
  readonly concurrency: number;
  readonly leaseMs: number;
  readonly reviewer: Reviewer | undefined;
  readonly queues: readonly Queue[] | undefined;
  readonly channels: readonly Channel[];
  readonly cipher: Cipher | undefined;
  readonly retention: number | undefined;
  readonly schedules: Readonly<Record<string, Schedule>>;
  readonly now: (() => number) | undefined;
  readonly currency: Currency;
  readonly onError: (error: unknown) => void;
}

const OPTIONS = [
  "flows",
  "database",
  "worker",
  "concurrency",
  "lease",
  "reviewer",
  "queues",
  "schedules",
  "now",
  "encryptionKeys",
  "retention",
  "notify",
  "currency",
  "onError",
];

export function readOptions(options: EngineOptions): Settings {
  refuseUnknown(options ?? {}, OPTIONS, "createEngine");
  const flows = new Flows(options?.flows);
  const {
    database = "surefoot.db",
    worker = true,
    concurrency = 100,
    lease = "10s",
    reviewer,
    onError = print,
  } = options;
  // The rest of a URL may hold a password, so only its scheme is named.
  const scheme = /^([a-z][a-z\d+.-]+):\/\//i.exec(label(database, "database"))?.[1];
  if (scheme) {
    throw new SurefootError("invalid_option", `database is a ${scheme}:// URL.`, "Give the path of a SQLite file.");
  }
  for (const [name, value] of Object.entries({ reviewer, onError, now: options.now })) {
    if (value === undefined || typeof value === "function") continue;
    throw new SurefootError("invalid_option", `${name} is not a function.`, "Give one, or leave it out.");
  }
  return {
    flows,
    database,
    worker: worker !== false,
    concurrency: wholeNumber(concurrency, "concurrency"),
    leaseMs: toMilliseconds(lease, "lease"),
    reviewer,
    queues: options.queues && readQueues(options.queues),
    schedules: options.schedules ?? {},
    now: options.now,
    cipher: cipherOf(options),
    retention: options.retention === undefined ? undefined : toMilliseconds(options.retention, "retention"),
    channels: checkChannels(options.notify ?? []),
    currency: checkCurrency(options.currency ?? DOLLARS),
    onError,
  };
}

function cipherOf({ encryptionKeys: keys }: EngineOptions): Cipher | undefined {
  if (keys === undefined) return undefined;
  if (Array.isArray(keys) && keys.length > 0) return new Cipher(keys);
  throw new SurefootError(
    "invalid_option",
    "encryptionKeys is not a list of keys.",
    "Give one or more, or leave it out.",
  );
}

function checkChannels(channels: readonly Channel[]): readonly Channel[] {
  const areChannels = Array.isArray(channels) && channels.every((channel) => typeof channel?.send === "function");
  if (areChannels && new Set(channels.map(({ name }) => label(name, "The name of a channel"))).size === channels.length)
    return channels;
  throw new SurefootError(
    "invalid_option",
    "notify is not a list of channels with different names.",
    "Give each { name, send }.",
  );
}

function print(error: unknown): void {
  console.error("surefoot:", error instanceof SurefootError ? error.message : error);
}

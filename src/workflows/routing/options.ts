import type { Model } from "../../ai/index.js";
import { refuseUnknown } from "../../core/options.js";
import {
  type Call,
  type Classifier,
  type Context,
  type Duration,
  type EffectCall,
  type Frozen,
  type Prediction,
  type Schema,
  SurefootError,
} from "../../index.js";
import { type PolicyVerdict, type SpecialistAction, type SpecialistResult, UNKNOWN } from "./state.js";

type Awaitable<T> = T | Promise<T>;

export interface RoutedRequest {
  /** All that the requester has written, as one text and as separate messages. */
  readonly text: string;
  readonly messages: readonly string[];
  readonly event_type: string;
  readonly metadata: Readonly<Record<string, unknown>>;
  readonly retry_count: number;
}

export interface ActionCall extends EffectCall, Pick<Context, "save" | "ids"> {}

export interface Specialist {
  /** Completes "Is this about …?", and tells a model what the type means. */
  readonly description: string;
  /** Requests of this type, for the embedded classifier. */
  readonly examples?: readonly string[];
  readonly healthy?: (call: Call) => Awaitable<boolean>;
  /** May be called again, so it only proposes. What changes the world goes in `act`. */
  readonly handle: (request: RoutedRequest, call: Call) => Awaitable<SpecialistResult>;
  /** For the result's `data`. */
  readonly schema?: Schema;
  /** Carries out the result's action, and tells the requester what was done. */
  readonly act?: (action: Frozen<SpecialistAction>, call: ActionCall) => Awaitable<string>;
  /** Repeating `act` with the same key is harmless. */
  readonly idempotent?: boolean;
}

export type Specialists = Readonly<Record<string, Specialist>>;

export interface RoutingOptions {
  readonly policy?: (request: RoutedRequest, call: Call) => Awaitable<PolicyVerdict>;
  readonly classify?: Classifier | ((text: string, call: Call) => Awaitable<Prediction>);
  readonly specialists?: Specialists;
  /** Only `true` and `{ success: true }` pass. */
  readonly validate?: (
    result: Frozen<SpecialistResult> & { readonly type: string },
    request: RoutedRequest,
    call: Call,
  ) => Awaitable<boolean | { readonly success: boolean; readonly error?: unknown }>;
  /** A type is accepted from this confidence up. By default 0.75. */
  readonly threshold?: number;
  /** The share of the requests that no person sees which may go to the wrong specialist. The rest go to a reviewer. */
  readonly errorBudget?: number;
  /** Asked when `classify` is unsure. */
  readonly model?: Model;
  readonly limits?: {
    readonly steps?: number;
    readonly time?: Duration;
    readonly attempts?: number;
    readonly spend?: number;
  };
}

const OPTIONS = ["policy", "classify", "specialists", "validate", "threshold", "errorBudget", "model", "limits"];
const SPECIALIST_OPTIONS = ["description", "examples", "healthy", "handle", "schema", "act", "idempotent"];

export function checkOptions(options: RoutingOptions, specialists: Specialists): void {
  refuseUnknown(options, OPTIONS, "routingFlow");
  for (const name of ["policy", "validate"] as const) {
    if (options[name] !== undefined && typeof options[name] !== "function") {
      refuse(`The ${name} of routingFlow is not a function.`, "Give a function, or leave it out.");
    }
  }
  if (Array.isArray(specialists) || Object.keys(specialists).length === 0) {
    refuse("routingFlow has no specialists.", "Give an object of them, by the type of request that each handles.");
  }
  for (const [type, specialist] of Object.entries(specialists)) {
    if (type === UNKNOWN) refuse(`"${UNKNOWN}" is the type of what no specialist handles.`, "Choose another name.");
    if (typeof specialist?.handle !== "function" || typeof specialist.description !== "string") {
      refuse(`Specialist "${type}" is not complete.`, "Give { description, handle }.");
    }
    refuseUnknown(specialist, SPECIALIST_OPTIONS, `Specialist "${type}"`);
  }
}

export function refuse(problem: string, remedy: string): never {
  throw new SurefootError("invalid_option", problem, remedy);
}

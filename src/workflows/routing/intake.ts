// Gathers the signals that the router reads.
import { type Call, type Context, type Frozen, timeout } from "../../index.js";
import { normalize } from "../support/intake.js";
import { messageOf, parsed, TOOL_TIMEOUT } from "../support/tools.js";
import type { RoutedRequest, RoutingOptions, Specialists } from "./options.js";
import { type Patch, type Routing, type RoutingInput, runSchema, type Stage, verdictSchema } from "./state.js";

const ASK_FOR_MORE = "Our team needs to know more before it can decide. Please add any details that you have.";
const HEALTH_TIMEOUT = "5s";
const RUN_FIELDS = Object.keys(runSchema.shape) as (keyof typeof runSchema.shape)[];

type Policy = NonNullable<RoutingOptions["policy"]>;

export function isBlank(text: string): boolean {
  return !/[\p{L}\p{N}]/u.test(text);
}

export function requestOf({ messages, input, retry_count }: Routing): RoutedRequest {
  const event_type = input.event_type ?? "request";
  return { text: messages.join("\n\n"), messages, event_type, metadata: input.metadata ?? {}, retry_count };
}

export function failure(s: Pick<Routing, "errors">, stage: Stage, error: unknown): Patch {
  return { failed: stage, errors: [...s.errors, { node: stage, message: messageOf(error) }] };
}

export function reviewerQuestion({ answer }: Context): Patch {
  return { reviewer_question: answer?.note?.trim() || ASK_FOR_MORE };
}

export async function intake(
  s: Routing,
  ctx: Context<Frozen<RoutingInput>>,
  policy: Policy,
  specialists: Specialists,
): Promise<Patch> {
  const { eventId, traceId, correlationId } = ctx.ids;
  const texts = [...ctx.previousInputs, s.input].map(({ input }) => normalize(input));
  const messages = Object.freeze(texts.filter((text) => !isBlank(text)));
  const facts = { messages, retry_count: ctx.attempt - 1 };
  const opening = { ...afresh(s, ctx), ...facts, ids: s.ids ?? { eventId, traceId, correlationId } };
  const request = requestOf({ ...s, ...facts, input: s.input });
  let verdict: Routing["verdict"];
  try {
    verdict = parsed(verdictSchema, await timeout(policy, TOOL_TIMEOUT, { name: "policy" })(request, ctx));
  } catch (error) {
    return { ...opening, ...failure({ errors: [] }, "policy", error) };
  }
  return { ...opening, verdict, ...(isBlank(s.input.input) ? {} : await healthOf(specialists, ctx)) };
}

/** A reply is judged afresh, and what the run before it found moves to `earlier_runs`. */
function afresh(s: Routing, { attempt }: Context): Patch {
  if (attempt === 1) return {};
  const last = Object.fromEntries(RUN_FIELDS.map((field) => [field, s[field]])) as Routing["earlier_runs"][number];
  const cleared = Object.fromEntries(RUN_FIELDS.map((field) => [field, undefined]));
  return { ...cleared, unhealthy: [], errors: [], earlier_runs: [...s.earlier_runs, last] };
}

async function healthOf(specialists: Specialists, ctx: Context): Promise<Patch> {
  const checks = Object.entries(specialists).map(async ([type, { healthy }]) => {
    if (!healthy) return [];
    try {
      const check = timeout((_: undefined, call: Call) => healthy(call), HEALTH_TIMEOUT, { name: `${type} health` });
      return (await check(undefined, ctx)) === true ? [] : [{ type, why: "It is not healthy." }];
    } catch (error) {
      return [{ type, why: messageOf(error) }];
    }
  });
  const faults = (await Promise.all(checks)).flat();
  const errors = faults.map(({ type, why }) => ({ node: "health", message: `${type}: ${why}` }));
  return { unhealthy: faults.map(({ type }) => type), errors };
}

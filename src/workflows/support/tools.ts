import type { z } from "zod";
import type { Model } from "../../ai/index.js";
import {
  type Call,
  type Classifier,
  type Context,
  type Frozen,
  isHalt,
  type Priority,
  redactValue,
  timeout,
} from "../../index.js";
import type { Troubleshooting } from "./knowledge/troubleshooting.js";
import type { SupportPolicy } from "./policy.js";
import { customerValues, type Patch, type Support } from "./state.js";
import type { Classification, classificationSchema } from "./triage/classification.js";

type Awaitable<T> = T | Promise<T>;
type Customer = Readonly<Record<string, unknown>>;

export interface NewTicket {
  readonly priority: Priority;
  readonly issue_type: string;
  readonly reasons: readonly string[];
  /** The customer's own words, not redacted: whoever works the ticket has to reach them. */
  readonly message: string;
  readonly customer_id?: string;
  readonly reviewer_note?: string;
  readonly request_id: string;
}

export interface ToolCall extends Call {
  readonly customer: Customer | undefined;
  readonly history: readonly unknown[];
}

export interface SupportOptions {
  readonly classify?: Classifier | ((text: string, call: ToolCall) => Awaitable<z.input<typeof classificationSchema>>);
  /** Classifies what the first classifier is unsure of, and fits the knowledge article to the request. */
  readonly model?: Model;
  readonly troubleshoot?: (text: string, classification: Classification, call: ToolCall) => Awaitable<Troubleshooting>;
  /** Called at most once per request, unless a person asks for a repeat. `key` is the same each time. */
  readonly createTicket?: (
    ticket: NewTicket,
    call: { readonly key: string; readonly signal: AbortSignal },
  ) => Awaitable<{ readonly ticket_id: string | number } | string>;
  readonly customers?:
    | Readonly<Record<string, Customer>>
    | ((id: string, call: ToolCall) => Awaitable<Customer | null | undefined>);
  /** Your own masking of the review request. The built-in redactor runs after it. */
  readonly redact?: (request: Readonly<Record<string, unknown>>, call: ToolCall) => Awaitable<unknown>;
  readonly policy?: Partial<SupportPolicy>;
  /** The share of the replies that no person sees which a reviewer would have changed. The policy still comes first. */
  readonly errorBudget?: number;
}

export const TOOL_TIMEOUT = "60s";

/** A tool that hangs has failed like any other, and so reaches a reviewer together with the request. */
export function callTool<T>(
  name: string,
  s: Support,
  ctx: Context,
  tool: (call: ToolCall) => Awaitable<T>,
): Promise<T> {
  const about = { customer: s.customer, history: s.input.support_history ?? [] };
  return timeout((_: undefined, call) => tool(Object.assign(call, about)), TOOL_TIMEOUT, { name })(undefined, ctx);
}

export function parsed<T>(schema: z.ZodType<T>, result: unknown): Frozen<T> {
  const checked = schema.safeParse(result);
  if (checked.success) return checked.data as Frozen<T>;
  const problems = checked.error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new Error(`The result is not valid (${problems.join("; ")}).`);
}

/** Errors go out in the output, so they are masked first. The engine's stopping of a node is thrown on. */
export function messageOf(error: unknown, values: readonly unknown[] = []): string {
  if (isHalt(error)) throw error;
  const text = String((error as Error | undefined)?.message || error) || "It failed and gave no reason.";
  return redactValue(text, { values }) as string;
}

export function withError(s: Support, node: string, error: unknown): Pick<Patch, "errors"> {
  return { errors: [...s.errors, { node, message: messageOf(error, customerValues(s)) }] };
}

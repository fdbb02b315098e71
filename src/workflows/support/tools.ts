import type { z } from "zod";
import { type Context, type Frozen, type Priority, redactValue } from "../../index.js";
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

export interface ToolCall {
  readonly customer: Customer | undefined;
  readonly history: readonly unknown[];
  readonly signal: AbortSignal;
}

export interface SupportOptions {
  readonly classify?: (text: string, call: ToolCall) => Awaitable<z.input<typeof classificationSchema>>;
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
}

const TOOL_TIMEOUT_MS = 60_000;

/** A tool that hangs has failed like any other, and so reaches a reviewer together with the request. */
export async function callTool<T>(s: Support, ctx: Context, tool: (call: ToolCall) => Awaitable<T>): Promise<T> {
  let controller: AbortController | undefined;
  const result = tool({
    customer: s.customer,
    history: s.input.support_history ?? [],
    get signal(): AbortSignal {
      controller ??= new AbortController();
      return AbortSignal.any([ctx.signal, controller.signal]);
    },
  });
  if (typeof (result as Promise<T> | undefined)?.then !== "function") return result;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error(`No answer within ${TOOL_TIMEOUT_MS / 1000} seconds.`));
      controller?.abort();
    }, TOOL_TIMEOUT_MS).unref();
    Promise.resolve(result)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

export function parsed<T>(schema: z.ZodType<T>, result: unknown): Frozen<T> {
  const checked = schema.safeParse(result);
  if (checked.success) return checked.data as Frozen<T>;
  const problems = checked.error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new Error(`The result is not valid (${problems.join("; ")}).`);
}

/** Errors go out in the output, so they are masked first. */
export function withError(s: Support, node: string, error: unknown): Pick<Patch, "errors"> {
  const text = String((error as Error | undefined)?.message || error);
  return { errors: [...s.errors, { node, message: redactValue(text, { values: customerValues(s) }) as string }] };
}

// Reads errors by shape: they come from many libraries, and a replayed one has lost its class.
import type { Fields } from "../core/vocabulary.js";

const DEEPEST_CAUSE = 8;
const LONGEST_TEXT = 20_000;

export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

/** The error, then what it wraps. */
export function causesOf(error: unknown): Fields[] {
  const causes: Fields[] = [];
  for (let next = error; typeof next === "object" && next !== null && causes.length < DEEPEST_CAUSE; ) {
    const fields = next as Fields;
    causes.push(fields);
    next = fields.cause ?? fields.lastError ?? fieldsOf(fields.errors)[0];
  }
  return causes;
}

export function statusOf(error: Fields): number | undefined {
  const response = fieldsOf(error.response);
  const places = [error.status, error.statusCode, response.status, response.statusCode];
  return [...places, fieldsOf(error.$metadata).httpStatusCode].find(
    (status): status is number => typeof status === "number" && status >= 400 && status < 600,
  );
}

/** The message, codes and response body as one text. */
export function textOf(error: Fields): string {
  const { message, code, type, responseBody, data, body, response } = error;
  return [message, code, type, responseBody, error.error, data, body, fieldsOf(response).data].map(asText).join(" ");
}

function asText(part: unknown): string {
  try {
    return (typeof part === "string" ? part : (JSON.stringify(part) ?? "")).slice(0, LONGEST_TEXT);
  } catch {
    return "";
  }
}

function header(error: Fields, name: string): string {
  const headers = fieldsOf(error.responseHeaders ?? error.headers ?? fieldsOf(error.response).headers);
  if (typeof headers.get === "function") return String(headers.get(name) ?? "").trim();
  return String(Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1] ?? "").trim();
}

const NUMBER = /^\d+(\.\d+)?$/;
/** `Date.parse` alone would find a date in junk such as "-5". */
const HTTP_DATE = /^[A-Z][a-z]{2,8}, .+ GMT$/;

export function retryAfterOf(error: Fields): number | undefined {
  const ms = header(error, "retry-after-ms");
  if (NUMBER.test(ms)) return Math.ceil(Number(ms));
  const after = header(error, "retry-after");
  const seconds = NUMBER.test(after) ? after : /"retryDelay":\s*"(\d+(?:\.\d+)?)s"/.exec(textOf(error))?.[1];
  if (seconds !== undefined) return Math.ceil(Number(seconds) * 1000);
  const date = HTTP_DATE.test(after) ? Date.parse(after) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}

/** A few words for a span or a message. They hold nothing of the request or the response. */
export function briefly(error: unknown): string {
  const causes = causesOf(error);
  const status = causes.map(statusOf).find(Boolean);
  if (status) return `HTTP ${status}`;
  const words = [...causes.map(({ code }) => code), causes[0]?.name];
  return words.find((word) => typeof word === "string") ?? "an error";
}

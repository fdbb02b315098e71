import { hash, randomUUID } from "node:crypto";

let lastMs = 0;
let countInMs = 0;

/** IDs sort by age, so the rows of live runs share index pages and a commit rewrites few of them. */
export function newId(prefix: string): string {
  const now = Date.now();
  countInMs = now === lastMs ? countInMs + 1 : 0;
  lastMs = now;
  return `${prefix}_${now.toString(36).padStart(9, "0")}${countInMs.toString(36).padStart(2, "0")}${randomUUID().slice(-11)}`;
}

/** 32 hexadecimal digits, as W3C Trace Context asks. */
export function newTraceId(): string {
  return randomUUID().replaceAll("-", "");
}

/** Stands in for users' text where only a short, plain token is safe: in an index or an HTTP header. */
export function digest(...parts: readonly string[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 32);
}

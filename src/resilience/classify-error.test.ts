import { createServer } from "node:http";
import { expect, test } from "vitest";
import { classifyError, SurefootError } from "../index.js";
import { httpError } from "./fixtures/calls.js";

const api = (statusCode, error) => ({ statusCode, isRetryable: true, responseBody: JSON.stringify({ error }) });
const own = (code) => new SurefootError(code, "It failed.", "Fix it.", { cause: httpError(503) });

test.each([
  ["transient", httpError(503)],
  ["transient", { response: { status: 502 } }],
  ["transient", api(529, { type: "overloaded_error" })],
  ["transient", api(429, { code: "rate_limit_exceeded" })],
  ["transient", new TypeError("fetch failed")],
  ["transient", new Error("wrapped", { cause: { code: "ECONNRESET" } })],
  ["transient", new DOMException("late", "TimeoutError")],
  ["transient", own("timeout")],
  ["quota", api(429, { type: "insufficient_quota" })],
  ["quota", api(429, { code: "project_spend_limit_exceeded" })],
  ["quota", api(429, { details: { error_code: "enforced_spend_limit_reached" } })],
  ["quota", api(429, { details: [{ violations: [{ quotaId: "RequestsPerDayPerProject" }] }] })],
  ["context_overflow", api(400, { message: "prompt is too long: 210000 tokens" })],
  ["context_overflow", api(400, { type: "exceed_context_size_error" })],
  ["refusal", own("output_refused")],
  ["permanent", own("output_invalid")],
  ["permanent", own("breaker_open")],
  ["permanent", httpError(400)],
  ["permanent", new TypeError("price is not a function")],
  ["permanent", new TypeError("fetch failed", { cause: { code: "CERT_HAS_EXPIRED" } })],
  ["permanent", null],
])("is %s: %o", (kind, error) => {
  expect(classifyError(error).kind).toBe(kind);
});

test("reads the wait from seconds, milliseconds, a date or the body, and ignores junk", () => {
  const wait = (headers) => classifyError(httpError(429, { headers })).retryAfterMs;
  expect(wait({ "Retry-After": "2" })).toBe(2000);
  expect(wait(new Headers({ "retry-after-ms": "150", "retry-after": "9" }))).toBe(150);
  expect(wait({ "retry-after": new Date(Date.now() + 600_000).toUTCString() })).toBeGreaterThan(500_000);
  expect(classifyError(api(429, { details: [{ retryDelay: "38s" }] })).retryAfterMs).toBe(38_000);
  for (const junk of ["soon", "-5", "", "1 2"]) expect(wait({ "retry-after": junk })).toBeUndefined();
});

test("copes with an error that is its own cause", () => {
  const error = new Error("round");
  expect(classifyError(Object.assign(error, { cause: error, data: error })).kind).toBe("permanent");
});

test("a real connection that drops before or during the body is transient", async () => {
  const server = createServer((request, response) => {
    if (request.url === "/early") request.socket.destroy();
    else response.write("partial", () => request.socket.destroy());
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  for (const path of ["early", "late"]) {
    const text = fetch(`http://127.0.0.1:${server.address().port}/${path}`).then((response) => response.text());
    expect(classifyError(await text.catch((error) => error)).kind).toBe("transient");
  }
  server.close();
});

import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { asJson } from "../core/as-json.js";

export function jsonResponse(c: Context, value: object, status: ContentfulStatusCode = 200): Response {
  return c.body(JSON.stringify(value, asJson), status, { "content-type": "application/json" });
}

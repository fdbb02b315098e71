// The prebuilt web app. It holds no data, so it is served to anyone.
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Context } from "hono";
import { basePath } from "hono/route";
import { getMimeType } from "hono/utils/mime";
import { HttpError } from "./errors.js";

const FOLDER = new URL("../../dist/ui/", import.meta.url);
const PLAIN_NAME = /^(?:assets\/)?[\w-]+(?:\.[\w-]+)+$/;

/** Assets have their content's hash in their names, so they are compressed once and cached for good. */
const compressed = new Map<string, Buffer>();

export async function appFile(c: Context): Promise<Response> {
  const { pathname } = new URL(c.req.url);
  const within = c.req.path.slice(basePath(c).replace(/\/$/, "").length);
  // The page's addresses are relative, and would miss a mount point that has no slash after it.
  if (within === "") return c.redirect(`./${pathname.split("/").at(-1)}/`, 308);
  const name = within.slice(1) || "index.html";
  const bytes = PLAIN_NAME.test(name) ? await readFile(new URL(name, FOLDER)).catch(() => undefined) : undefined;
  if (!bytes) {
    const message =
      name === "index.html" ? "The web app has not been built. Run npm run build." : "There is no such route.";
    throw new HttpError(404, "not_found", message);
  }
  c.header("content-type", getMimeType(name) ?? "application/octet-stream");
  if (!name.startsWith("assets/")) return c.body(new Uint8Array(bytes));
  c.header("cache-control", "public, max-age=31536000, immutable");
  c.header("vary", "accept-encoding");
  if (!/\bgzip\b/.test(c.req.header("accept-encoding") ?? "")) return c.body(new Uint8Array(bytes));
  const small = compressed.get(name) ?? (await promisify(gzip)(bytes));
  compressed.set(name, small);
  return c.body(new Uint8Array(small), 200, { "content-encoding": "gzip" });
}

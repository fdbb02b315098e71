import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SurefootError } from "../index.js";
import { HttpError } from "./errors.js";
import { rateLimited } from "./rate-limit.js";
import { MB } from "./router.js";

export const UPLOAD_BYTES = 50 * MB;
const MOST_WAITING = 32;

/** Documents are read one at a time, because a scan takes a core and much memory. */
export class Uploads {
  private waiting = 0;
  private last: Promise<unknown> = Promise.resolve();

  read(name: string, bytes: Buffer): Promise<object> {
    if (this.waiting >= MOST_WAITING) throw rateLimited(`${MOST_WAITING} documents are waiting to be read.`);
    this.waiting++;
    const document = this.last.then(() => readUpload(name, bytes)).finally(() => this.waiting--);
    this.last = document.catch(() => {});
    return document;
  }
}

async function readUpload(name: string, bytes: Buffer): Promise<object> {
  const { readDocument } = await import("../workflows/index.js");
  const folder = await mkdtemp(join(tmpdir(), "surefoot-"));
  // Of the sender's name, only a plain extension reaches the file system.
  const path = join(folder, `upload${/\.[a-z]{1,10}$/i.exec(name)?.[0] ?? ""}`);
  try {
    await writeFile(path, bytes);
    return { ...(await readDocument(path)), source: name };
  } catch (error) {
    if (!(error instanceof SurefootError)) throw error;
    throw new HttpError(error.code === "too_large" ? 413 : 400, error.code, error.message.split(path).join(name));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

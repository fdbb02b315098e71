import { readFile, stat } from "node:fs/promises";
import { basename, extname } from "node:path";
import { SurefootError } from "../../../index.js";
import { type Document, LIMITS, refuseLongText, tooLarge } from "./document.js";

type Reader = (bytes: Buffer, path: string) => Promise<Document>;

const readScan: Reader = async (bytes, path) => (await import("./ocr.js")).recognise(bytes, path);

const READERS: Readonly<Record<string, Reader>> = {
  ".txt": readText,
  ".md": readText,
  ".markdown": readText,
  ".pdf": async (bytes, path) => (await import("./pdf.js")).readPdf(bytes, path),
  ".docx": async (bytes, path) => (await import("./docx.js")).readDocx(bytes, path),
  ".png": readScan,
  ".jpg": readScan,
  ".jpeg": readScan,
};

/** Reads a text, Markdown, PDF or Word file, or a scan, as the input of an extraction flow. */
export async function readDocument(path: string): Promise<Document> {
  const extension = extname(path).toLowerCase();
  try {
    const file = await stat(path);
    const read = READERS[extension];
    if (!file.isFile() || !read) {
      const remedy = `Give one of: ${Object.keys(READERS).join(", ")}.`;
      throw new SurefootError("invalid_file", `${path} is not a kind of document that can be read.`, remedy);
    }
    if (file.size > LIMITS.bytes) throw tooLarge(path, `${LIMITS.bytes / 1024 / 1024} MB`);
    const document = file.size === 0 ? { text: "" } : await read(await readFile(path), path);
    refuseLongText(path, document.text.length);
    if (document.text.trim() === "" && !document.ambiguity) {
      throw new SurefootError("invalid_file", `${path} holds no text.`, "Check that it is the right file.");
    }
    return { ...document, source: basename(path) };
  } catch (cause) {
    throw cause instanceof SurefootError ? cause : unreadable(path, extension, cause);
  }
}

async function readText(bytes: Buffer, path: string): Promise<Document> {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    if (text.includes("\0")) throw new Error("It holds NUL bytes.");
    return { text: text.replace(/\r\n?/g, "\n") };
  } catch (cause) {
    throw new SurefootError("invalid_file", `${path} is not UTF-8 text.`, "Save it as UTF-8.", { cause });
  }
}

function unreadable(path: string, extension: string, cause: unknown): SurefootError {
  const { name, code, syscall } = Object(cause) as NodeJS.ErrnoException;
  const error = (problem: string, remedy: string): SurefootError =>
    new SurefootError("invalid_file", `${path} ${problem}.`, remedy, { cause });
  if (code === "ENOENT") return error("does not exist", "Check the path.");
  if (syscall) return error(`cannot be opened (${code})`, "Check the path and its permissions.");
  if (name === "PasswordException") return error("is protected by a password", "Save a copy without one.");
  return error(`is damaged, or is not a ${extension} file`, "Open it and save it again.");
}

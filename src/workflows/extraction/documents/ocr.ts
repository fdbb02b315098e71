import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { Worker } from "tesseract.js";
import { type Place, SurefootError } from "../../../index.js";
import type { Document } from "./document.js";

/** Tesseract's confidence, out of 100, under which a word is unsure and a page is a poor scan. */
const SURE_WORD = 90;
const GOOD_PAGE = 85;
const MOST_UNSURE_SHARE = 0.2;
/** An idle worker is kept this long for the next scan of a batch. */
const LINGER_MS = 200;

let starting: Promise<Worker> | undefined;
let underWay = 0;
let linger: NodeJS.Timeout | undefined;

export async function recognise(image: Buffer, path: string): Promise<Document> {
  clearTimeout(linger);
  underWay++;
  try {
    starting ??= startWorker(path);
    const { data } = await (await starting).recognize(image, { rotateAuto: true }, { blocks: true });
    let text = "";
    const unsure: Place[] = [];
    for (const { words } of (data.blocks ?? []).flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines))) {
      for (const [index, word] of words.entries()) {
        if (word.confidence < SURE_WORD) unsure.push({ start: text.length, end: text.length + word.text.length });
        text += word.text + (index === words.length - 1 ? "\n" : " ");
      }
    }
    const isPoor = data.confidence < GOOD_PAGE || unsure.length > text.split(/\s/).length * MOST_UNSURE_SHARE;
    return { text, unsure, ...(isPoor && { ambiguity: "a poor scan, or handwriting" }) };
  } catch (error) {
    if (error instanceof SurefootError) starting = undefined;
    throw error;
  } finally {
    if (--underWay === 0) linger = setTimeout(stopWorker, LINGER_MS);
  }
}

function stopWorker(): void {
  starting?.then((worker) => worker.terminate()).catch(() => {});
  starting = undefined;
}

async function startWorker(path: string): Promise<Worker> {
  let tesseract: typeof import("tesseract.js");
  let language: string;
  try {
    language = createRequire(import.meta.url).resolve("@tesseract.js-data/eng");
    tesseract = await import("tesseract.js");
  } catch (cause) {
    const remedy = "Run: npm install tesseract.js@7 @tesseract.js-data/eng@1";
    throw new SurefootError("missing_dependency", `${path} is a scan, and OCR is not installed.`, remedy, { cause });
  }
  const worker = await tesseract.createWorker("eng", tesseract.OEM.LSTM_ONLY, {
    // Without a local path, the language data would be downloaded.
    langPath: join(dirname(language), "4.0.0_best_int"),
    cacheMethod: "none",
    // A failed job rejects its promise. With no handler it would also end the process.
    errorHandler: () => {},
  });
  await worker.setParameters({ debug_file: "/dev/null" });
  return worker;
}

// Small and large inputs for the built-in workflows, made from the examples.
import { readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "..");
const [, ...samples] = readFileSync(join(root, "examples/support-requests.csv"), "utf8").trim().split("\n");
const SENTENCE = "The patient walks daily, sleeps well and has no new complaints. ";

export const messages = samples.map((line) => line.split(",").slice(2).join(",").replaceAll('"', ""));
export const note = readFileSync(join(root, "examples/documents/clinical/visit-note.txt"), "utf8");
export const longMessage = () => messages.join(" ").repeat(5000).slice(0, 999_000);
export const longNote = () => note + SENTENCE.repeat(15_000);

/** The note, then full pages of prose. */
export function longPdf(pageCount) {
  const pages = Array.from({ length: pageCount }, (_, page) => {
    const lines = page === 0 ? note.split("\n") : Array(45).fill(SENTENCE);
    const text = lines.map((line) => `(${line.replace(/[()\\]/g, "\\$&")}) '`).join(" ");
    const stream = `BT /F 10 Tf 14 TL 50 750 Td ${text} ET`;
    const id = 3 + 2 * page;
    return `${id} 0 obj <</Type/Page/Parent 2 0 R/Contents ${id + 1} 0 R>> endobj
${id + 1} 0 obj <</Length ${stream.length}>> stream\n${stream}\nendstream endobj`;
  });
  const kids = pages.map((_, page) => `${3 + 2 * page} 0 R`).join(" ");
  const font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>";
  const file = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[${kids}]/Count ${pageCount}/MediaBox[0 0 612 792]/Resources${font}>> endobj
${pages.join("\n")}
trailer <</Root 1 0 R>>`;
  return Buffer.from(file, "latin1");
}

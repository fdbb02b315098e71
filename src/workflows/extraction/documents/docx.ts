import mammoth from "mammoth";
import { type Document, tooLarge } from "./document.js";

interface Element {
  readonly type: string;
  readonly value?: string;
  readonly isStrikethrough?: boolean;
  readonly checked?: boolean;
  readonly children?: readonly Element[];
}

const MOST_XML_MB = 20;
const ZIP_DIRECTORY_ENTRY = "PK\x01\x02";

/** Mammoth's own plain text puts each cell on a line of its own, which parts a table's values from their labels. */
export async function readDocx(buffer: Buffer, path: string): Promise<Document> {
  if (unpackedXmlBytes(buffer) > MOST_XML_MB * 1024 * 1024)
    throw tooLarge(path, `${MOST_XML_MB} MB of text and layout`);
  let text = "";
  const transformDocument = (root: Element): Element => {
    text = textOf(root);
    return { ...root, children: [] };
  };
  await mammoth.convertToHtml({ buffer }, { transformDocument });
  return { text };
}

function textOf({ type, value = "", isStrikethrough, checked, children = [] }: Element): string {
  const parts = children.map(textOf);
  if (type === "tableRow") return `| ${parts.map((cell) => cell.trim().replaceAll("\n", "; ")).join(" | ")} |\n`;
  if (type === "paragraph" || type === "table") return `${parts.join("")}\n`;
  if (type === "tab" || type === "break") return type === "tab" ? "\t" : "\n";
  if (type === "checkbox") return checked ? "☒" : "☐";
  return isStrikethrough ? `~~${parts.join("")}~~` : value + parts.join("");
}

/** As the archive declares it, which is known before anything is unpacked. */
function unpackedXmlBytes(zip: Buffer): number {
  let total = 0;
  let at = zip.indexOf(ZIP_DIRECTORY_ENTRY);
  for (; at >= 0 && at + 46 < zip.length; at = zip.indexOf(ZIP_DIRECTORY_ENTRY, at + 46)) {
    const name = zip.toString("latin1", at + 46, at + 46 + zip.readUInt16LE(at + 28));
    if (name.endsWith(".xml")) total += zip.readUInt32LE(at + 24);
  }
  return total;
}

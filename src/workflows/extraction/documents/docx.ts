import JSZip from "jszip";
import mammoth from "mammoth";
import { type Document, LARGEST_LOGO_SQUARE_INCHES, tooLarge, UNREAD_PICTURE } from "./document.js";

interface Element {
  readonly type: string;
  readonly value?: string;
  readonly isStrikethrough?: boolean;
  readonly checked?: boolean;
  readonly children?: readonly Element[];
}

const MOST_XML_MB = 20;
const ZIP_DIRECTORY_ENTRY = "PK\x01\x02";
const UNITS_PER_INCH = 914_400;
const END = "</w:body></w:document>";
const MOST_MARGINS = 200;

export async function readDocx(buffer: Buffer, path: string): Promise<Document> {
  if (unpackedXmlBytes(buffer) > MOST_XML_MB * 1024 * 1024)
    throw tooLarge(path, `${MOST_XML_MB} MB of text and layout`);
  const body = await textIn(buffer);
  const zip = await JSZip.loadAsync(buffer);
  const margins = zip.file(/^word\/(?:header|footer|footnotes|endnotes)\d*\.xml$/);
  if (margins.length > MOST_MARGINS) throw tooLarge(path, `${MOST_MARGINS} headers and footers`);
  const [above, below] = [new Set<string>(), new Set<string>()];
  for (const part of margins) (part.name.includes("header") ? above : below).add(await marginText(zip, part));
  const ambiguity = unreadIn((await zip.file(/^word\/document\d*\.xml$/)[0]?.async("string")) ?? "");
  const text = [...above, body, ...below].filter((part) => part.trim() !== "").join("\n");
  return { text, ...(ambiguity && { ambiguity }) };
}

function unreadIn(xml: string): string | undefined {
  const areas = Array.from(xml.matchAll(/<wp:extent cx="(\d+)" cy="(\d+)"/g), ([, x, y]) => Number(x) * Number(y));
  if (areas.some((area) => area > LARGEST_LOGO_SQUARE_INCHES * UNITS_PER_INCH ** 2)) return UNREAD_PICTURE;
  return xml.includes("<w:commentReference") ? "comments in the margin" : undefined;
}

/** Mammoth reads only a document's body, so a header, a footer or the notes are handed to it as one. */
async function marginText(zip: JSZip, part: JSZip.JSZipObject): Promise<string> {
  const xml = (await part.async("string"))
    .replace(
      /<w:(?:hdr|ftr|footnotes|endnotes)\b([^<>]*?)(\/?)>/,
      (_, names, empty) => `<w:document${names}><w:body>${empty && END}`,
    )
    .replace(/<\/w:(?:hdr|ftr|footnotes|endnotes)>/, END)
    .replace(/<\/?w:(?:foot|end)note\b[^<>]*>/g, "");
  const links = await zip.file(`${part.name.replace("/", "/_rels/")}.rels`)?.async("string");
  const alone = new JSZip().file("word/document.xml", xml);
  if (links) alone.file("word/_rels/document.xml.rels", links);
  return textIn(await alone.generateAsync({ type: "nodebuffer" }));
}

/** Mammoth's own plain text puts each cell on a line of its own, which parts a table's values from their labels. */
async function textIn(buffer: Buffer): Promise<string> {
  let text = "";
  const transformDocument = (root: Element): Element => {
    text = textOf(root);
    return { ...root, children: [] };
  };
  await mammoth.convertToHtml({ buffer }, { transformDocument });
  return text;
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

import { getDocumentProxy, getResolvedPDFJS } from "unpdf";
import {
  type Document,
  joinParts,
  LARGEST_LOGO_SQUARE_INCHES,
  LIMITS,
  refuseLongText,
  tooLarge,
  UNREAD_PICTURE,
} from "./document.js";
import { recognise } from "./ocr.js";

type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;

interface Picture {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

interface Annotation {
  readonly subtype: string;
  readonly fieldType?: string;
  readonly fieldName?: string;
  readonly alternativeText?: string;
  readonly fieldValue?: unknown;
}

/** A scanned page often has a little real text, such as a fax header or a stamp. */
const LEAST_TEXT_OF_A_TYPED_PAGE = 200;
/** Logos and signatures are smaller. */
const FEWEST_PIXELS_OF_A_SCAN = 150_000;
const POINTS_PER_INCH = 72;
const MARKS = new Set(["Ink", "FreeText", "StrikeOut", "Text"]);
const UNREAD: Document = { text: "", ambiguity: "a page that could not be read" };

// Node 20 lacks this. Without it PDF.js stops, with no error, at a page's first font, and misses the pictures after it.
if (!("transferToFixedLength" in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, "transferToFixedLength", {
    configurable: true,
    writable: true,
    value(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this, 0, Math.min(length, this.byteLength)));
      return copy.buffer;
    },
  });
}

export async function readPdf(bytes: Buffer, path: string): Promise<Document> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    if (pdf.numPages > LIMITS.pages) throw tooLarge(path, `${LIMITS.pages} pages`);
    const parts: Document[] = [];
    let [length, scans] = [0, 0];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const typed = await typedText(page);
      const isTyped = typed.text.length >= LEAST_TEXT_OF_A_TYPED_PAGE;
      parts.push(isTyped && (await hasLargePicture(page)) ? { ambiguity: UNREAD_PICTURE, ...typed } : typed);
      length += typed.text.length;
      refuseLongText(path, length);
      for (const picture of isTyped ? [] : await scansOn(page)) {
        if (++scans > LIMITS.scannedPages) throw tooLarge(path, `${LIMITS.scannedPages} scanned pages`);
        parts.push(picture ? await recognise(asPortableImage(picture), path) : UNREAD);
      }
      page.cleanup();
    }
    return joinParts(parts);
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** What was typed into a form is not among the page's text, and neither is what was written over it. */
async function typedText(page: Page): Promise<Document> {
  const { items } = await page.getTextContent();
  const annotations = (await page.getAnnotations()) as Annotation[];
  const filledIn = annotations
    .filter(({ fieldType, fieldValue }) => fieldType !== "Btn" && String(fieldValue ?? "") !== "")
    .map(({ alternativeText, fieldName, fieldValue }) => `\n\n${alternativeText || fieldName}: ${String(fieldValue)}`);
  const text = [...items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")), ...filledIn];
  const isMarked = annotations.some(({ subtype }) => MARKS.has(subtype));
  return { text: text.join(""), ...(isMarked && { ambiguity: "handwriting or comments on the page" }) };
}

/** A picture fills the unit square, so its area on the page is the determinant of the transforms before it. */
async function hasLargePicture(page: Page): Promise<boolean> {
  const { OPS } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList();
  const scaleOf = ([a = 1, b = 0, c = 0, d = 1]: Iterable<number>): number => Math.abs(a * d - b * c);
  const saved: number[] = [];
  let area = 1;
  return fnArray.some((operation, index) => {
    if (operation === OPS.save || operation === OPS.paintFormXObjectBegin) saved.push(area);
    if (operation === OPS.restore || operation === OPS.paintFormXObjectEnd) area = saved.pop() ?? 1;
    if (operation === OPS.transform) area *= scaleOf(argsArray[index]);
    if (operation === OPS.paintFormXObjectBegin) area *= scaleOf(argsArray[index][0] ?? []);
    const paints = [OPS.paintImageXObject, OPS.paintInlineImageXObject, OPS.paintImageMaskXObject].includes(operation);
    return paints && area > LARGEST_LOGO_SQUARE_INCHES * POINTS_PER_INCH ** 2;
  });
}

/** Undefined stands for a picture that cannot be decoded. unpdf's own extractImages skips black-and-white ones. */
async function scansOn(page: Page): Promise<(Picture | undefined)[]> {
  const { OPS } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList();
  const pictures: (Picture | undefined)[] = [];
  for (const [index, operation] of fnArray.entries()) {
    if (operation !== OPS.paintImageXObject && operation !== OPS.paintImageMaskXObject) continue;
    const [given] = argsArray[index] as [string | { data: string }];
    const id = typeof given === "string" ? given : given.data;
    const store = id.startsWith("g_") ? page.commonObjs : page.objs;
    const picture = await new Promise<Picture | null>((resolve) => store.get(id, resolve));
    if (!picture?.data) pictures.push(undefined);
    else if (picture.width * picture.height >= FEWEST_PIXELS_OF_A_SCAN) pictures.push(picture);
  }
  return pictures;
}

/** The Netpbm formats are a header and then the pixels, so they need no encoder. */
function asPortableImage({ width, height, data }: Picture): Buffer {
  const channels = Math.floor(data.length / (width * height));
  if (channels === 0) return Buffer.concat([Buffer.from(`P4 ${width} ${height}\n`), data.map((bits) => ~bits)]);
  const grey = new Uint8Array(width * height).map((_, pixel) => {
    const at = pixel * channels;
    const isTransparent = channels === 4 && data[at + 3] === 0;
    return isTransparent ? 255 : ((data[at] ?? 0) + (data[at + 1] ?? 0) + (data[at + 2] ?? 0)) / 3;
  });
  return Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), grey]);
}

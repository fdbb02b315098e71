// A line that names the format, then, gzipped: a line of JSON, and 32-bit words for the shares and the features.
import { gunzipSync, gzipSync } from "node:zlib";
import { SurefootError } from "../core/errors.js";
import type { Corpus } from "./corpus.js";

/** Raise it with any change to this layout, to the features or to their weighting. */
const VERSION = 1;
const STAMP = /^surefoot-classifier (\d+)\n/;
const MOST_BYTES = 2 ** 31 - 1;
const TRAIN_AGAIN = "Make it again with `surefoot train` or save().";

export interface Saved {
  readonly corpus: Corpus;
  readonly shares: Float32Array;
}

type Header = Omit<Corpus, "texts"> & { readonly lengths: readonly number[] };

export function toBytes({ corpus: { texts, ...rest }, shares }: Saved): Uint8Array {
  const header: Header = { ...rest, lengths: texts.map(({ length }) => length) };
  const words = [shares, ...texts].map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  const body = Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), ...words]);
  return Buffer.concat([Buffer.from(`surefoot-classifier ${VERSION}\n`), gzipSync(body)]);
}

export function fromBytes(bytes: Uint8Array): Saved {
  if (!ArrayBuffer.isView(bytes)) {
    const remedy = "Pass the file's content, as readFileSync(path) gives it.";
    throw new SurefootError(
      "invalid_option",
      `loadClassifier takes bytes, not a value of type ${typeof bytes}.`,
      remedy,
    );
  }
  const [stamp, version] = STAMP.exec(new TextDecoder().decode(bytes.subarray(0, 40))) ?? [];
  if (!stamp) throw new SurefootError("invalid_file", "This is not a saved classifier.", TRAIN_AGAIN);
  if (Number(version) !== VERSION) {
    const problem = `The classifier was saved in format ${version}, and this version of Surefoot reads ${VERSION}.`;
    throw new SurefootError("invalid_file", problem, TRAIN_AGAIN);
  }
  try {
    return parse(gunzipSync(bytes.subarray(stamp.length), { maxOutputLength: MOST_BYTES }));
  } catch (cause) {
    throw new SurefootError("invalid_file", "The saved classifier is damaged or cut short.", TRAIN_AGAIN, { cause });
  }
}

function parse(body: Buffer): Saved {
  const endOfHeader = body.indexOf("\n");
  const { lengths, labels, targets, characters } = JSON.parse(body.toString("utf8", 0, endOfHeader)) as Header;
  // A copy, because words must start at a multiple of four bytes.
  const { buffer } = new Uint8Array(body.subarray(endOfHeader + 1));
  const shares = new Float32Array(buffer, 0, targets.length * labels.length);
  const words = new Int32Array(buffer);
  let end = shares.length;
  const texts = lengths.map((length) => {
    end += length;
    return words.subarray(end - length, end);
  });
  if (end !== words.length || texts.length !== targets.length) throw new Error("The parts do not add up.");
  return { corpus: { labels, targets, texts, characters }, shares };
}

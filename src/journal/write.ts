import { crc32 } from "node:zlib";
import { encode } from "../core/codec.js";
import { digest } from "../core/ids.js";
import { type Entry, positionAfter } from "./entries.js";
import type { RowChange, Write } from "./store.js";

/** Derives the projections from the entries, so that the two cannot disagree. */
export function toWrite(runId: string, fence: Write["fence"], entries: readonly Entry[], at: number): Write {
  const body = encode(entries);
  const write: Write = { runId, fence, at, body, checksum: crc32(body), rows: [] };
  for (const entry of entries) {
    write.position = positionAfter(entry) ?? write.position;
    if (entry.type === "started") {
      write.run = {
        requestId: entry.ids.requestId,
        attempt: (entry.earlier?.inputs.length ?? 0) + 1,
        flow: entry.flow,
        version: entry.version,
        keyDigest: entry.key === undefined ? undefined : digest(entry.key),
      };
    }
    const row = rowChangeOf(entry);
    if (row) write.rows.push(row);
  }
  return write;
}

function rowChangeOf(entry: Entry): RowChange | undefined {
  switch (entry.type) {
    case "asked": {
      const { id, flow, kind, priority, deadline } = entry.review;
      const request = encode(entry.review);
      return { type: "open_review", id, flow, kind, priority, deadline: deadline?.getTime(), request };
    }
    case "answered":
      return { type: "close_reviews", status: "decided", answer: encode(entry.answer) };
    case "expired":
    case "cancelled":
      return { type: "close_reviews", status: entry.type };
    case "unanswered":
      return entry.reason === "review_overdue" ? { type: "drop_deadline", id: entry.reviewId } : undefined;
    case "saved": {
      const { collection, id, value } = entry;
      return { type: "save_record", collection, idDigest: digest(id), body: encode({ id, value }) };
    }
    default:
      return undefined;
  }
}

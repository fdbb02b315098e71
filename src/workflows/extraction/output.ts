import type { Standing } from "../../index.js";
import type { ClinicalRecord } from "./clinical/schema.js";
import { doubtfulFields } from "./review.js";
import type { Extraction } from "./state.js";

export interface ExtractionOutput<Fields = ClinicalRecord> {
  readonly status: "written" | "awaiting_human" | "rejected" | "not_written" | "in_progress";
  /** Null until the record is written, so that no caller can use a value that is still in doubt. */
  readonly fields: Fields | null;
  readonly record_id: string | null;
  /** The tiers' confidence in their weakest field. */
  readonly confidence: number | null;
  readonly doubtful: readonly string[];
  readonly reviewed_by: string | null;
}

export function outputOf(s: Extraction, run: Standing): ExtractionOutput<unknown> {
  return {
    status: s.written ? "written" : statusOf(run),
    fields: s.written?.fields ?? null,
    record_id: s.written?.id ?? null,
    confidence: s.confidence ?? null,
    doubtful: doubtfulFields(s),
    reviewed_by: s.reviewed_by ?? null,
  };
}

function statusOf({ status, reason }: Standing): ExtractionOutput["status"] {
  if (status === "waiting") return "awaiting_human";
  if (status === "queued" || status === "running") return "in_progress";
  return status === "done" && reason === "rejected" ? "rejected" : "not_written";
}

import { z } from "zod";
import { type Place, SurefootError } from "../../../index.js";

export const LIMITS = { bytes: 50 * 1024 * 1024, characters: 2_000_000, pages: 1000, scannedPages: 100 } as const;

/** A larger picture among typed text may hold values, which are not read. */
export const LARGEST_LOGO_SQUARE_INCHES = 5;
export const UNREAD_PICTURE = "a picture that was not read";

export const documentSchema = z.object({
  text: z.string().max(LIMITS.characters),
  /** Such as the name of its file. */
  source: z.string().max(1000).optional(),
  /** Why a person must look whatever is extracted, such as "handwriting". */
  ambiguity: z.string().max(1000).optional(),
  /** Stretches of the text that may have been misread. */
  unsure: z.array(z.object({ start: z.int().min(0), end: z.int().min(0) })).optional(),
});

export type Document = z.infer<typeof documentSchema>;

export function joinParts(parts: readonly Document[]): Document {
  let text = "";
  const unsure: Place[] = [];
  for (const part of parts) {
    if (text !== "") text += "\n\n";
    for (const { start, end } of part.unsure ?? []) unsure.push({ start: start + text.length, end: end + text.length });
    text += part.text;
  }
  const ambiguity = parts.find((part) => part.ambiguity)?.ambiguity;
  return { text, ...(ambiguity && { ambiguity }), ...(unsure.length > 0 && { unsure }) };
}

export function tooLarge(path: string, limit: string): SurefootError {
  return new SurefootError("too_large", `${path} has more than ${limit}.`, "Split it into smaller documents.");
}

export function refuseLongText(path: string, length: number): void {
  if (length > LIMITS.characters) throw tooLarge(path, `${LIMITS.characters.toLocaleString("en")} characters`);
}

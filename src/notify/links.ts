import { z } from "zod";
import type { Review } from "../index.js";

export const httpUrl = z
  .url({ protocol: /^https?$/, abort: true })
  .refine((url) => !new URL(url).username && !new URL(url).password, "must hold no name or password");

/** Opening it changes nothing, so a link preview is harmless. */
export function linkTo(inboxUrl: string, review?: Review): string {
  return new URL(review ? `#/reviews/${review.id}` : "", inboxUrl.replace(/\/?$/, "/")).href;
}

import type { ReactNode } from "react";
import { SPAN_TYPES } from "../../../src/privacy/span.js";
import { words } from "../text/words.js";

/** Numbered placeholders may have any type. Unnumbered ones are listed, so that "[URGENT]" stays as it was written. */
export const PLACEHOLDER = new RegExp(String.raw`(\[(?:${SPAN_TYPES.join("|")}|[A-Z][A-Z\d_]{0,39}_[1-9]\d{0,5})\])`);

/** Untrusted text, with its placeholders drawn as chips. Copying a chip copies the placeholder. */
export function Text({ children }: { children: string }): ReactNode {
  return children.split(PLACEHOLDER).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a text have only their position
      <span key={index} className="chip" title={`Hidden for privacy: ${words(part.slice(1, -1))}`}>
        <span className="bracket">[</span>
        {part.slice(1, -1)}
        <span className="bracket">]</span>
      </span>
    ),
  );
}

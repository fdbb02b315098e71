import type { ReactNode } from "react";
import type { Priority } from "../api/types.js";
import { Badge } from "../parts/badge.js";
import { words } from "../text/words.js";

const TONES = { critical: "bad", high: "warn", low: "neutral" } as const;

/** Normal priority goes unmarked, so that the marks stand out. */
export function PriorityBadge({ priority }: { priority: Priority }): ReactNode {
  return priority !== "normal" && <Badge tone={TONES[priority]}>{words(priority)}</Badge>;
}

import type { ReactNode } from "react";
import type { RunRow } from "../api/types.js";
import { Badge } from "../parts/badge.js";
import { EXITS } from "../text/places.js";

export const STANDINGS: typeof EXITS = {
  waiting: { label: "Waiting for a person", tone: "warn" },
  ...EXITS,
  running: { label: "Running", tone: "info" },
  queued: { label: "Queued", tone: "neutral" },
  cancelled: { label: "Cancelled", tone: "neutral" },
};

export function RunStatus({ run }: { run: RunRow }): ReactNode {
  const standing = STANDINGS[run.exit ?? run.status];
  return <Badge tone={standing?.tone}>{standing?.label}</Badge>;
}

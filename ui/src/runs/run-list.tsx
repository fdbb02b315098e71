import type { ReactNode } from "react";
import { Link } from "wouter";
import type { RunRow } from "../api/types.js";
import { Ago } from "../parts/when.js";
import { reasonTitle } from "../text/reasons.js";
import { words } from "../text/words.js";
import { RunStatus } from "./status.js";

export function RunList({ runs, current }: { runs: readonly RunRow[]; current?: string }): ReactNode {
  return (
    <ul className="run-list">
      {runs.map((run) => (
        <li key={run.id}>
          <Link href={`/runs/${run.id}`} aria-current={run.id === current || undefined}>
            <span className="clipped">
              <strong>{words(run.flow)}</strong>{" "}
              <span className="muted">
                …{run.id.slice(-6)}
                {run.attempt > 1 && ` · attempt ${run.attempt}`}
              </span>
            </span>
            <RunStatus run={run} />
            <span className="clipped">{run.reason && reasonTitle(run.reason)}</span>
            <Ago time={run.createdAt} />
          </Link>
        </li>
      ))}
    </ul>
  );
}

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { runQuery } from "../api/hooks.js";
import { useUser } from "../api/session.js";
import { Card } from "../parts/card.js";
import { Output } from "../runs/output.js";

/** An escalation that no review led to has no payload to speak of, so its run's result stands in. */
export function HandOver({ runId, showsRequest }: { runId: string; showsRequest: boolean }): ReactNode {
  const { mayReveal } = useUser();
  const { data: run } = useQuery(runQuery(runId));
  return (
    <>
      {!showsRequest && (
        <Card title="The request">
          <p className="muted">
            It is hidden, because it may hold personal data.{" "}
            {mayReveal ? "Choose Reveal to read it." : "A colleague who may reveal personal data can read it."}
          </p>
        </Card>
      )}
      {run?.output != null && <Output title="How the run ended" showsNote output={run.output} />}
    </>
  );
}

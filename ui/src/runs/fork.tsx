import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { post } from "../api/client.js";
import type { RunDetail } from "../api/types.js";
import { Dialog } from "../parts/dialog.js";
import { Notice } from "../parts/states.js";
import { EXITS, placeName } from "../text/places.js";

/** The limit that a run's reason names, and how to ask for a higher one. */
const LIMITS: Readonly<Record<string, readonly [name: string, label: string]>> = {
  spend_limit: ["spend", "New spending limit, in US dollars"],
  child_failed: ["spend", "New spending limit, in US dollars"],
  step_limit: ["steps", "New limit of steps"],
  attempt_limit: ["attempts", "New limit of attempts"],
};

export function Fork({ run }: { run: RunDetail }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const hasStopped = run.exit === "ESCALATE" || run.status === "cancelled";
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        {hasStopped ? "Continue" : "Run again"}
      </button>
      {isAsking && (
        <Dialog title={hasStopped ? "Continue this run" : "Run again from a step"} onClose={() => setAsking(false)}>
          <ForkForm run={run} hasStopped={hasStopped} onSent={() => setAsking(false)} />
        </Dialog>
      )}
    </>
  );
}

function ForkForm({ run, hasStopped, onSent }: { run: RunDetail; hasStopped: boolean; onSent: () => void }): ReactNode {
  const [, navigate] = useLocation();
  const [limit, limitLabel] = (Object.hasOwn(LIMITS, run.reason ?? "") && LIMITS[run.reason ?? ""]) || [];
  const fork = useMutation({
    mutationFn: async (form: FormData) => {
      const [from, state, amount] = ["from", "state", "limit"].map((name) => String(form.get(name) ?? "").trim());
      return post<RunDetail>(`runs/${run.id}/fork`, {
        from: from || undefined,
        state: state ? parseState(state) : undefined,
        limits: limit && amount ? { [limit]: Number(amount) } : undefined,
      });
    },
    onSuccess: (next) => {
      onSent();
      navigate(`/runs/${next.id}`);
    },
  });
  return (
    <form
      className="fork"
      onSubmit={(event) => {
        event.preventDefault();
        fork.mutate(new FormData(event.currentTarget));
      }}
    >
      <p>This starts the request's next run. Actions that were completed are not repeated.</p>
      <label>
        Start from
        <select name="from">
          {hasStopped && <option value="">Where it stopped</option>}
          {[...new Set(run.path)]
            .filter((name) => !Object.hasOwn(EXITS, name))
            .map((name) => (
              <option key={name} value={name}>
                {placeName(name)}
              </option>
            ))}
        </select>
      </label>
      {limit && (
        <label>
          {limitLabel}
          <input name="limit" type="number" min={0} step="any" />
        </label>
      )}
      <label>
        Fields to change first, as JSON (optional)
        <textarea name="state" rows={2} spellCheck={false} />
      </label>
      {fork.error && <Notice tone="bad">{fork.error.message}</Notice>}
      <button type="submit" className="primary" disabled={fork.isPending}>
        Start
      </button>
    </form>
  );
}

function parseState(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error('The fields are not JSON. Write them as in {"amount": 80}.');
  }
}

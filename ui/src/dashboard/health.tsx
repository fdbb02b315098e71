// How things stand right now, whichever flow and period are chosen.
import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { get, post, queries } from "../api/client.js";
import { useCounts } from "../api/hooks.js";
import type { Deliveries, Report } from "../api/types.js";
import { Table } from "../charts/figures.js";
import { Badge } from "../parts/badge.js";
import { Notice } from "../parts/states.js";
import { Ago } from "../parts/when.js";
import { count, percent, words } from "../text/words.js";

const BREAKERS = {
  closed: ["Working", "good"],
  open: ["Paused after failures", "bad"],
  half_open: ["Trying again", "warn"],
} as const;

export function Queues(): ReactNode {
  const { data, error } = useCounts();
  const counts = data?.counts ?? [];
  const rows = [...new Set(counts.map(({ queue }) => queue))].map((queue) => {
    const own = counts.filter((row) => row.queue === queue);
    const total = (rows: typeof own): string => count(rows.reduce((sum, { open }) => sum + open, 0));
    const urgent = own.filter(({ priority }) => priority === "critical" || priority === "high");
    const oldest = own.map((row) => row.oldest).sort()[0] as string;
    return [queue, words(queue), total(own), total(urgent), <Ago key="oldest" time={oldest} />] as const;
  });
  const empty = data ? "Nothing is waiting." : (error?.message ?? "Counting…");
  return (
    <Table title="Waiting for a person" columns={["Queue", "Open", "Urgent", "Oldest"]} rows={rows} empty={empty} />
  );
}

export function Breakers({ breakers }: Pick<Report, "breakers">): ReactNode {
  const rows = breakers.map(({ name, state, errorRate, asOf }) => {
    const [label, tone] = BREAKERS[state];
    const badge = (
      <Badge key="state" tone={tone}>
        {label}
      </Badge>
    );
    return [name, words(name), badge, percent(errorRate), <Ago key="seen" time={asOf} />] as const;
  });
  const empty = "No service has reported yet. One that keeps failing is paused by its breaker, and shows here.";
  return (
    <Table
      title="Services and their breakers"
      columns={["Service", "State", "Errors", "Seen"]}
      rows={rows}
      empty={empty}
    />
  );
}

export function FailedDeliveries(): ReactNode {
  const queryKey = ["deliveries"];
  const { data, error } = useQuery({ queryKey, queryFn: () => get<Deliveries>("deliveries"), refetchInterval: 15_000 });
  const retry = useMutation({
    mutationFn: (id: number) => post<Deliveries>(`deliveries/${id}/retry`),
    onSuccess: (next) => queries.setQueryData(queryKey, next),
  });
  const problem = retry.error ?? error;
  const rows = (data?.items ?? []).map(({ id, channel, error, nextAt }) => {
    const again = (
      <button key="again" type="button" className="small" onClick={() => retry.mutate(id)}>
        Send again
      </button>
    );
    return [String(id), words(channel), error, nextAt ? "Still trying" : "Given up", again] as const;
  });
  return (
    <>
      {problem && <Notice tone="bad">{problem.message}</Notice>}
      {rows.length > 0 && (
        <Table
          title="Notifications that did not arrive"
          columns={["Channel", "Problem", "State", "Action"]}
          rows={rows}
          empty=""
        />
      )}
    </>
  );
}

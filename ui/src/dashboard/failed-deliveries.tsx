import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { get, post } from "../api/client.js";
import type { Deliveries } from "../api/types.js";
import { Card } from "../parts/card.js";
import { Notice } from "../parts/states.js";
import { count, counted, words } from "../text/words.js";

const MOST_LISTED = 100;

type Failures = Deliveries["items"];

export function FailedDeliveries(): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: ["deliveries"],
    queryFn: () => get<Deliveries>("deliveries"),
    refetchInterval: ({ state }) => (state.data?.items.length ? 3000 : 15_000),
  });
  const retry = useMutation({
    async mutationFn(failures: Failures): Promise<void> {
      for (const { id } of failures.toReversed()) await post(`deliveries/${id}/retry`).catch(unlessSent);
    },
    onSettled: () => refetch(),
  });
  const problem = retry.error ?? error;
  const items = data?.items ?? [];
  // A channel that is down fails every notification, so each channel has one row.
  const channels = [...new Set(items.map(({ channel }) => channel))];
  return (
    <>
      {problem && <Notice tone="bad">{problem.message}</Notice>}
      {channels.length > 0 && (
        <Card title="Notifications that did not arrive">
          <ul className="failures">
            {channels.map((channel) => {
              const failures = items.filter((item) => item.channel === channel);
              return (
                <li key={channel} className="spread">
                  <div>
                    <strong>{words(channel)}</strong>: {items.length >= MOST_LISTED && "at least "}
                    {standingOf(failures)}
                    <p className="hint">{failures[0]?.error?.replace(/^Error: /, "")}</p>
                  </div>
                  <button
                    type="button"
                    className="small"
                    disabled={retry.isPending}
                    onClick={() => retry.mutate(failures)}
                  >
                    Send again
                  </button>
                </li>
              );
            })}
          </ul>
        </Card>
      )}
    </>
  );
}

function standingOf(failures: Failures): string {
  const givenUp = failures.filter(({ nextAt }) => !nextAt).length;
  return `${counted(failures.length, "notification")}, ${givenUp > 0 ? `${count(givenUp)} given up` : "still trying"}`;
}

/** The first retry wakes the channel, which may send the others by itself. */
function unlessSent(error: { code?: string }): void {
  if (error.code !== "not_found") throw error;
}

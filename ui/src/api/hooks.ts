import { type UseInfiniteQueryResult, type UseQueryResult, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { words } from "../text/words.js";
import { endSession, get, queries, withQuery } from "./client.js";
import type { FlowInfo, Flows, Page, ReviewCounts, ReviewDetail, RunDetail } from "./types.js";

const RECONNECT_MS = 3000;

export function usePages<Row extends { id: string }>(
  path: "reviews" | "runs",
  query: object,
  refetchInterval?: number,
): UseInfiniteQueryResult<Row[]> {
  return useInfiniteQuery({
    queryKey: [path, "list", query],
    queryFn: ({ pageParam }) => get<Page<Row>>(withQuery(path, { ...query, after: pageParam })),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    select: rowsOf<Row>,
    refetchInterval,
    gcTime: 0,
  });
}

function rowsOf<Row extends { id: string }>({ pages }: { pages: Page<Row>[] }): Row[] {
  return [...new Map(pages.flatMap((page) => page.items).map((row) => [row.id, row])).values()];
}

export function reviewQuery(id: string): { queryKey: string[]; queryFn: () => Promise<ReviewDetail> } {
  return { queryKey: ["reviews", "one", id], queryFn: () => get(`reviews/${encodeURIComponent(id)}`) };
}

export function runQuery(id: string): { queryKey: string[]; queryFn: () => Promise<RunDetail> } {
  return { queryKey: ["runs", "one", id], queryFn: () => get(`runs/${encodeURIComponent(id)}`) };
}

export function useCounts(): UseQueryResult<ReviewCounts> {
  return useQuery({ queryKey: ["reviews", "counts"], queryFn: () => get<ReviewCounts>("reviews/counts") });
}

export function useFlows(): UseQueryResult<readonly FlowInfo[]> {
  return useQuery({ queryKey: ["flows"], queryFn: async () => (await get<Flows>("flows")).flows, staleTime: 60_000 });
}

export function useFlowOptions(): [string, string][] {
  return [...new Set(useFlows().data?.map(({ name }) => name))].map((name) => [name, words(name)]);
}

export function refreshReviews(): void {
  void queries.invalidateQueries({ queryKey: ["reviews"] });
}

/** Keeps reviews up to date, and tells whether it can. A hidden tab lets go, as browsers allow few connections. */
export function useLiveReviews(): boolean {
  const [isLive, setLive] = useState(true);
  useEffect(() => {
    let stream: EventSource | undefined;
    let timer: number | undefined;
    function stop(): void {
      stream?.close();
      clearTimeout(timer);
    }
    function connect(): void {
      stop();
      if (document.hidden) return;
      stream = new EventSource("api/reviews/stream");
      stream.addEventListener("changed", refreshReviews);
      stream.addEventListener("signed_out", endSession);
      stream.onopen = () => setLive(true);
      // An EventSource gives up for good on an error status, which a proxy sends while the server restarts.
      stream.onerror = () => {
        stop();
        setLive(false);
        timer = window.setTimeout(connect, RECONNECT_MS);
      };
    }
    connect();
    document.addEventListener("visibilitychange", connect);
    return () => {
      stop();
      document.removeEventListener("visibilitychange", connect);
    };
  }, []);
  return isLive;
}

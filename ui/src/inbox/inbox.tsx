import { ArrowUp, CheckCheck, CircleCheck, MousePointerClick, SearchX } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useLocation } from "wouter";
import { queries } from "../api/client.js";
import { reviewQuery, usePages } from "../api/hooks.js";
import { isSelf, useUser } from "../api/session.js";
import type { ReviewRow } from "../api/types.js";
import { useShortcuts } from "../parts/shortcuts.js";
import { Boundary, Empty, Failed, Loading } from "../parts/states.js";
import { useDraft } from "../parts/use-draft.js";
import { ReviewPane } from "../review/review.js";
import { count } from "../text/words.js";
import { FilterBar, type Filters, NO_FILTERS, narrowings } from "./filters.js";
import { Row } from "./row.js";
import { useSteady } from "./steady.js";

const TOAST_MS = 5000;
/** A finger gives no warning of its approach, so without a pointer the list is always held. */
const CAN_HOVER = matchMedia("(hover: hover)").matches;

export function Inbox({ selected }: { selected: string | undefined }): ReactNode {
  const user = useUser();
  const [, navigate] = useLocation();
  const [filters, setFilters] = useDraft("surefoot.filters", NO_FILTERS);
  const [isPointedAt, setPointedAt] = useState(false);
  const [toast, setToast] = useState<{ text: string }>();
  const { view, ...narrowed } = filters;
  const list = usePages<ReviewRow>("reviews", {
    ...narrowed,
    status: view === "decided" ? view : "open",
    assignee: view === "mine" ? user.name : undefined,
  });
  const { rows, waiting, settle } = useSteady(list.data, isPointedAt || !CAN_HOVER);

  const position = rows.findIndex((row) => row.id === selected);
  const isOther = (row: (typeof rows)[number]): boolean => !row.isGone && row.id !== selected;
  const isFree = ({ status, claim, assignee, firstAnswer }: ReviewRow): boolean =>
    status === "open" && isSelf(user, claim?.by ?? assignee ?? user.name) && !isSelf(user, firstAnswer?.by);
  const below = rows.slice(position + 1).find(isOther);
  const above = rows.slice(0, Math.max(0, position)).findLast(isOther);
  // Onwards first, so that a review which was passed over does not come straight back.
  const next = [...rows.slice(position + 1), ...(list.data ?? [])].find((row) => isOther(row) && isFree(row));
  const open = (row: ReviewRow | undefined): void => navigate(row ? `/reviews/${row.id}` : "/reviews");
  const more = (): void => void list.fetchNextPage().then(settle);
  useShortcuts({
    j: below ? () => open(below) : list.hasNextPage ? more : undefined,
    k: above && (() => open(above)),
  });
  useEffect(() => {
    if (next?.id) void queries.prefetchQuery(reviewQuery(next.id));
  }, [next?.id]);
  useEffect(() => {
    const timer = toast && setTimeout(() => setToast(undefined), TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  function moveOn(text: string): void {
    setToast({ text });
    open(next);
    void list.refetch().then(() => isPointedAt || settle());
  }

  return (
    <div className="inbox" data-showing={selected ? "review" : "list"}>
      <section
        className="list"
        aria-label="Reviews"
        onPointerMove={() => setPointedAt(CAN_HOVER)}
        onPointerLeave={() => setPointedAt(false)}
      >
        {!selected && <h1 className="unseen">Inbox</h1>}
        <FilterBar filters={filters} onChange={setFilters} />
        <div className="list-status spread">
          {view === "decided" ? "Newest first" : "Most urgent first"}
          {waiting > 0 && (
            <button type="button" className="primary small" onClick={settle}>
              <ArrowUp size={14} /> Show {count(waiting)} new
            </button>
          )}
        </div>
        <div className="rows">
          {!list.data && (list.error ? <Failed error={list.error} retry={list.refetch} /> : <Loading />)}
          {list.data && rows.length === 0 && <NoRows filters={filters} onClear={() => setFilters(NO_FILTERS)} />}
          <ul>
            {rows.map((row) => (
              <Row key={row.id} row={row} isSelected={row.id === selected} />
            ))}
          </ul>
          {list.hasNextPage && (
            <button type="button" className="more" disabled={list.isFetchingNextPage} onClick={more}>
              Show more
            </button>
          )}
        </div>
      </section>
      <div className="pane">
        {selected ? (
          <Boundary key={selected}>
            <ReviewPane id={selected} onDecided={moveOn} onNext={() => open(next ?? below)} />
          </Boundary>
        ) : (
          <Start onStart={next && (() => open(next))} />
        )}
      </div>
      <div role="status">
        {toast && (
          <p className="toast">
            <CircleCheck size={16} /> {toast.text}
          </p>
        )}
      </div>
    </div>
  );
}

function Start({ onStart }: { onStart: (() => void) | undefined }): ReactNode {
  const action = onStart && (
    <button type="button" className="primary" onClick={onStart}>
      Start with the most urgent
    </button>
  );
  return (
    <Empty icon={MousePointerClick} title="Choose a review" action={action}>
      Pick one from the list, or move through it with <kbd>J</kbd> and <kbd>K</kbd>. Press <kbd>?</kbd> for all
      shortcuts.
    </Empty>
  );
}

function NoRows({ filters, onClear }: { filters: Filters; onClear: () => void }): ReactNode {
  if (filters.view === "open" && narrowings(filters) === 0) {
    return (
      <Empty icon={CheckCheck} title="All caught up">
        New reviews will appear here as they arrive.
      </Empty>
    );
  }
  const action = (
    <button type="button" onClick={onClear}>
      Show all open reviews
    </button>
  );
  return (
    <Empty icon={SearchX} title="Nothing here" action={action}>
      No review matches this view.
    </Empty>
  );
}

import { ArrowUp, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { useFlowOptions, usePages } from "../api/hooks.js";
import type { RunRow } from "../api/types.js";
import { useSteady } from "../inbox/steady.js";
import { Select } from "../parts/select.js";
import { Empty, Failed, Loading } from "../parts/states.js";
import { useDraft } from "../parts/use-draft.js";
import { EXITS } from "../text/places.js";
import { count } from "../text/words.js";
import { RunList } from "./run-list.js";
import { STANDINGS } from "./status.js";

const REFRESH_MS = 10_000;
const STANDING_OPTIONS = Object.entries(STANDINGS).map(([key, { label }]) => [key, label] as const);

export default function Runs(): ReactNode {
  const [filters, setFilters] = useDraft("surefoot.run-filters", { flow: "", standing: "" });
  const { flow, standing } = filters;
  const list = usePages<RunRow>("runs", { flow, [standing in EXITS ? "exit" : "status"]: standing }, REFRESH_MS);
  const { rows, waiting, settle } = useSteady(list.data, true);
  return (
    <div className="page">
      <header className="page-heading">
        <div>
          <h1>Runs</h1>
          <p className="muted">Each pass of a request through a flow, newest first.</p>
        </div>
        <div className="buttons">
          {waiting > 0 && (
            <button type="button" className="primary" onClick={settle}>
              <ArrowUp size={14} /> Show {count(waiting)} new
            </button>
          )}
          <Select
            label="Flow"
            value={flow}
            options={[["", "Any flow"], ...useFlowOptions()]}
            onChange={(next) => setFilters({ ...filters, flow: next })}
          />
          <Select
            label="Status"
            value={standing}
            options={[["", "Any status"], ...STANDING_OPTIONS]}
            onChange={(next) => setFilters({ ...filters, standing: next })}
          />
        </div>
      </header>
      <div className="card flush">
        {!list.data && (list.error ? <Failed error={list.error} retry={list.refetch} /> : <Loading />)}
        {list.data && rows.length === 0 && (
          <Empty icon={Workflow} title="No runs">
            {flow || standing ? "No run matches these filters." : "Requests will appear here as they are sent."}
          </Empty>
        )}
        <RunList runs={rows} />
      </div>
      {list.hasNextPage && (
        <button
          type="button"
          className="more"
          disabled={list.isFetchingNextPage}
          onClick={() => list.fetchNextPage().then(settle)}
        >
          Show more
        </button>
      )}
    </div>
  );
}

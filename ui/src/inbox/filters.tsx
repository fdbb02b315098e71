import { ListFilter } from "lucide-react";
import { type ReactNode, useState } from "react";
import { PRIORITIES } from "../../../src/core/vocabulary.js";
import { useCounts, useFlowOptions } from "../api/hooks.js";
import { Select } from "../parts/select.js";
import { KINDS } from "../review/wording.js";
import { words } from "../text/words.js";

export const NO_FILTERS = { view: "open", kind: "", priority: "", flow: "", queue: "" };
export type Filters = typeof NO_FILTERS;

const VIEWS = [
  ["open", "Open"],
  ["mine", "Assigned to me"],
  ["decided", "Decided"],
] as const;

export function narrowings({ view: _, ...others }: Filters): number {
  return Object.values(others).filter(Boolean).length;
}

export function FilterBar({ filters, onChange }: { filters: Filters; onChange: (next: Filters) => void }): ReactNode {
  const applied = narrowings(filters);
  const [isOpen, setOpen] = useState(applied > 0);
  return (
    <div className="filters">
      <div className="spread">
        <div className="segments">
          {VIEWS.map(([view, label]) => (
            <button
              key={view}
              type="button"
              aria-pressed={filters.view === view}
              onClick={() => onChange({ ...filters, view })}
            >
              {label}
            </button>
          ))}
        </div>
        <button
          type="button"
          className="quiet small"
          aria-label="Filters"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ListFilter size={16} />
          {applied > 0 && <span className="tally">{applied}</span>}
        </button>
      </div>
      {isOpen && <Narrowings filters={filters} onChange={onChange} />}
    </div>
  );
}

function Narrowings({ filters, onChange }: Parameters<typeof FilterBar>[0]): ReactNode {
  const queues = new Set([...(useCounts().data?.counts.map(({ queue }) => queue) ?? []), filters.queue]);
  const options: Record<string, [string, string][]> = {
    priority: PRIORITIES.map((priority) => [priority, words(priority)]),
    kind: Object.entries(KINDS),
    flow: useFlowOptions(),
    queue: [...queues].filter(Boolean).map((queue) => [queue, words(queue)]),
  };
  return (
    <div className="narrowings">
      {Object.entries(options).map(([name, choices]) => (
        <Select
          key={name}
          label={words(name)}
          value={filters[name as keyof Filters]}
          options={[["", `Any ${name}`], ...choices]}
          onChange={(value) => onChange({ ...filters, [name]: value })}
        />
      ))}
    </div>
  );
}

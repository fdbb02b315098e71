import { type ReactNode, useState } from "react";
import { count, words } from "../text/words.js";
import { Text } from "./text.js";

const AT_FIRST = 100;

/** Any JSON, as labelled text. Values are never reworded, since the reviewer vouches for them. */
export function Value({ value }: { value: unknown }): ReactNode {
  if (isBlank(value)) return <span className="muted">None</span>;
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "object") return <Collection value={value as object} />;
  return (
    <span className="prose" dir="auto">
      <Text>{String(value)}</Text>
    </span>
  );
}

function isBlank(value: unknown): boolean {
  return value == null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);
}

function Collection({ value }: { value: object }): ReactNode {
  const [limit, setLimit] = useState(AT_FIRST);
  const entries = Object.entries(value);
  const shown = entries.slice(0, limit);
  return (
    <>
      {Array.isArray(value) ? (
        <ul className="values">
          {shown.map(([index, item]) => (
            <li key={index}>
              <Value value={item} />
            </li>
          ))}
        </ul>
      ) : (
        <dl className="pairs">
          {shown.map(([key, item]) => (
            <div key={key} className={typeof item === "object" && !isBlank(item) ? "nested" : undefined}>
              <dt>{words(key)}</dt>
              <dd>
                <Value value={item} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {entries.length > limit && (
        <button type="button" className="small" onClick={() => setLimit(limit * 10)}>
          Show more ({count(entries.length - limit)} left)
        </button>
      )}
    </>
  );
}

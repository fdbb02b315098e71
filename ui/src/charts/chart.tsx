import { lazy, type ReactNode, Suspense } from "react";
import { Card } from "../parts/card.js";
import { Loading } from "../parts/states.js";
import type { Tone } from "../text/places.js";

export interface ChartProps {
  title: string;
  hint?: string;
  /** Shown when there are no rows. */
  empty?: string;
  /** Bars are stacked. A line has a gap where its value is null. */
  kind: "bars" | "lines";
  rows: { readonly label: string; readonly [key: string]: string | number | null }[];
  series: readonly { readonly key: string; readonly label: string; readonly tone: Tone }[];
  format: (value: number) => string;
}

const TimeChart = lazy(() => import("./time-chart.js"));

export function Chart(props: ChartProps): ReactNode {
  if (props.rows.length === 0) {
    return (
      <Card title={props.title}>
        <p className="muted">{props.empty}</p>
      </Card>
    );
  }
  return (
    <Card title={props.title}>
      {props.hint && <p className="hint">{props.hint}</p>}
      <div className="chart">
        <Suspense fallback={<Loading />}>
          <TimeChart {...props} />
        </Suspense>
      </div>
      <ul className="legend">
        {props.series.map(({ key, label, tone }) => (
          <li key={key} className={tone}>
            {label}
          </li>
        ))}
      </ul>
    </Card>
  );
}

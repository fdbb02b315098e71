// The only file that imports the chart library. Import it through ./chart.tsx, which loads it on demand.
import type { ReactNode } from "react";
import { Bar, CartesianGrid, ComposedChart, Line, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import type { ChartProps } from "./chart.js";

export default function TimeChart({ title, kind, rows, series, format }: ChartProps): ReactNode {
  const axis = { axisLine: false, tickLine: false, tick: { fill: "var(--muted)", fontSize: 12 } };
  return (
    <ResponsiveContainer>
      <ComposedChart data={rows} aria-label={title} margin={{ top: 8, right: 8, bottom: 0, left: 0 }}>
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis dataKey="label" minTickGap={28} {...axis} />
        <YAxis
          width="auto"
          allowDecimals={kind === "lines"}
          tickFormatter={(value) => (value === 0 ? "0" : format(value))}
          {...axis}
        />
        <Tooltip
          isAnimationActive={false}
          formatter={(value) => format(Number(value))}
          cursor={{ stroke: "var(--line-strong)" }}
          itemStyle={{ color: "var(--text)", padding: 0 }}
          contentStyle={{ background: "var(--surface)", border: "1px solid var(--line)", borderRadius: 8 }}
        />
        {series.map(({ key, label, tone }) => {
          const shared = { dataKey: key, name: label, isAnimationActive: false };
          const colour = `var(--${tone}-mark)`;
          return kind === "bars" ? (
            <Bar key={key} stackId="all" fill={colour} maxBarSize={36} {...shared} />
          ) : (
            <Line key={key} stroke={colour} strokeWidth={2} dot={{ r: 3, fill: colour }} {...shared} />
          );
        })}
      </ComposedChart>
    </ResponsiveContainer>
  );
}

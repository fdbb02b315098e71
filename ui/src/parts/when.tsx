import type { ReactNode } from "react";
import { ago, dateAndTime, duration, HOUR, MINUTE, useNow } from "../text/time.js";

export function Ago({ time }: { time: string }): ReactNode {
  return (
    <time dateTime={time} title={dateAndTime(time)}>
      {ago(time, useNow())}
    </time>
  );
}

export function Due({ time }: { time: string }): ReactNode {
  const left = Date.parse(time) - useNow();
  const amount = duration(Math.max(MINUTE, Math.abs(left)));
  return (
    <time dateTime={time} title={dateAndTime(time)} className={left < 0 ? "due bad" : left < HOUR ? "due warn" : ""}>
      {left < 0 ? `${amount} overdue` : `Due in ${amount}`}
    </time>
  );
}

import { useState } from "react";

export interface Steady<Row> {
  /** `isGone` marks a row that is no longer in the list, and only holds its place. */
  readonly rows: readonly (Row & { isGone?: boolean })[];
  readonly waiting: number;
  /** Catches up, even while held. */
  readonly settle: () => void;
}

/** While the list is held, rows keep their places: arrivals wait, and departures leave a mark. */
export function useSteady<Row extends { id: string }>(
  latest: readonly Row[] | undefined,
  isHeld: boolean,
): Steady<Row> {
  const [placed, setPlaced] = useState(latest);
  if (placed !== latest && (!isHeld || !placed?.length || !latest)) setPlaced(latest);
  const fresh = new Map(latest?.map((row) => [row.id, row]));
  const rows = (placed ?? []).map((row) => fresh.get(row.id) ?? { ...row, isGone: true });
  const waiting = fresh.size - rows.filter((row) => fresh.has(row.id)).length;
  return { rows, waiting, settle: () => setPlaced(undefined) };
}

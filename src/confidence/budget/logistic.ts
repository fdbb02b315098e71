// Logistic regression that starts from the vote, and leaves it only as far as the labels demand.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Features, VOTE } from "./features.js";

export type Model = Readonly<Record<string, number>>;

export interface Row {
  readonly features: Features;
  readonly isRight: boolean;
}

export const UNTRAINED: Model = { [VOTE]: 1 };

const SWEEPS = 20;
const ENTRIES_PER_TURN = 50_000;

export function logOdds(model: Model, features: Features): number {
  let sum = 0;
  for (const [name, value] of features) sum += (model[name] ?? 0) * value;
  return sum;
}

export function chanceOf(odds: number): number {
  return 1 / (1 + Math.exp(-odds));
}

/** Newton steps on one weight at a time, which need no learning rate. `pull` draws the weights back to the vote. */
export async function fitModel(rows: readonly Row[], pull: number): Promise<Model> {
  const columns = new Map<string, { rows: number[]; values: number[] }>();
  for (const [row, { features }] of rows.entries()) {
    for (const [name, value] of features) {
      const column = columns.get(name) ?? { rows: [], values: [] };
      columns.set(name, column);
      column.rows.push(row);
      column.values.push(value);
    }
    if (row % 2000 === 1999) await nextTurn();
  }
  const model: Record<string, number> = { ...UNTRAINED };
  const odds = Float64Array.from(rows, ({ features }) => logOdds(model, features));
  let entries = 0;
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [name, column] of columns) {
      const weight = model[name] ?? 0;
      let [slope, curve] = [pull * (weight - (UNTRAINED[name] ?? 0)), pull];
      column.rows.forEach((row, at) => {
        const [value, chance] = [column.values[at] as number, chanceOf(odds[row] as number)];
        slope += value * (chance - Number(rows[row]?.isRight));
        curve += value * value * chance * (1 - chance);
      });
      const step = Math.max(-0.5, Math.min(0.5, -slope / curve));
      model[name] = weight + step;
      column.rows.forEach((row, at) => {
        odds[row] = (odds[row] as number) + step * (column.values[at] as number);
      });
      entries += column.rows.length;
      if (entries < ENTRIES_PER_TURN) continue;
      entries = 0;
      await nextTurn();
    }
  }
  return model;
}

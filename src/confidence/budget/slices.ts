import { setImmediate as nextTurn } from "node:timers/promises";

const SLICE_MS = 5;

/** A `map` that leaves the event loop free. */
export async function mapInSlices<Item, Result>(
  items: readonly Item[],
  each: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let end = performance.now() + SLICE_MS;
  for (const item of items) {
    if (results.push(each(item)) % 16 > 0 || performance.now() < end) continue;
    await nextTurn();
    end = performance.now() + SLICE_MS;
  }
  return results;
}

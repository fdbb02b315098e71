/** Finished results wait for a slow one before them, up to this many. */
const MOST_BUFFERED = 10_000;

/** Works on up to `concurrency` items at once and hands over their results in the items' order. */
export async function inOrder<Item, Result>(
  items: AsyncIterable<Item>,
  concurrency: number,
  work: (item: Item) => Promise<Result>,
  onResult: (result: Result) => void,
): Promise<void> {
  let delivered: Promise<void> = Promise.resolve();
  let [running, buffered, failed] = [0, 0, false];
  let wake = (): void => {};
  try {
    for await (const item of items) {
      [running, buffered] = [running + 1, buffered + 1];
      const result = work(item);
      const settled = (): void => {
        running--;
        wake();
      };
      result.then(settled, settled);
      delivered = delivered.then(async () => {
        onResult(await result);
        buffered--;
        wake();
      });
      delivered.catch(() => {
        failed = true;
        wake();
      });
      while (!failed && (running >= concurrency || buffered >= MOST_BUFFERED)) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
      if (failed) break;
    }
  } finally {
    await delivered;
  }
}

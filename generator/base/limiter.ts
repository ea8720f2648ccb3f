export const DOWNLOADS_AT_ONCE = 8;

export type Limiter = <Result>(task: () => Promise<Result>) => Promise<Result>;

/** Works on a few items at a time, as a server expects of one client. The results are in the items' order. */
export function fewAtOnce<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
  width = DOWNLOADS_AT_ONCE,
): Promise<Result[]> {
  const inTurn = limiter(width);
  return Promise.all(items.map((item) => inTurn(() => work(item))));
}

/** Runs tasks as they come, no more than `width` at once. */
export function limiter(width: number): Limiter {
  const waiting: (() => void)[] = [];
  let running = 0;
  return async (task) => {
    if (running++ >= width) await new Promise<void>((start) => waiting.push(start));
    try {
      return await task();
    } finally {
      running--;
      waiting.shift()?.();
    }
  };
}

/** As `Promise.all`, but it throws only once every promise has settled, so that no work outlives its caller. */
export async function allFinished<Result>(promises: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

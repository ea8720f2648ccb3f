import { availableParallelism } from "node:os";

/**
 * Starts a task for each core, with one to spare for when a task is between programs, and another whenever one ends.
 * The results are in the order of the items.
 */
export async function inParallel<Item, Result>(
  items: Item[],
  task: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = items.entries();
  const work = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await task(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() + 1 }, work));
  return results;
}

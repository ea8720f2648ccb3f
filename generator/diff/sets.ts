import { fingerprint } from "../../runtime/objects.js";

/** The items that `others` lacks, compared by content. */
export function missingFrom<Item>(others: readonly Item[] = [], items: readonly Item[] = []): Item[] {
  const known = new Set(others.map(fingerprint));
  return items.filter((item) => !known.has(fingerprint(item)));
}

/** Whether two lists hold the same items, as many times each, in any order. */
export function sameItems<Item>(first: readonly Item[] = [], second: readonly Item[] = []): boolean {
  return first.map(fingerprint).sort().join() === second.map(fingerprint).sort().join();
}

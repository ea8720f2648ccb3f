import { isDeepStrictEqual } from "node:util";

/** The items that `others` lacks, compared by content. */
export function missingFrom<Item>(others: readonly Item[] = [], items: readonly Item[] = []): Item[] {
  const known = new Set(others);
  const isInOthers = (item: Item): boolean =>
    known.has(item) || (typeof item === "object" && others.some((other) => isDeepStrictEqual(other, item)));
  return items.filter((item) => !isInOthers(item));
}

export function sameItems<Item>(first: readonly Item[] = [], second: readonly Item[] = []): boolean {
  return first.length === second.length && missingFrom(first, second).length + missingFrom(second, first).length === 0;
}

// The fields in which two versions of an object differ.
import { diffArrays } from "diff";
import { isEqual } from "../../runtime/apply/values.js";
import { fingerprint, getOwn, isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { textAt } from "../base/values.js";

export interface FieldDifference {
  /** An item of a list is at its new index, unless it is removed. */
  path: Path;
  before: unknown;
  after: unknown;
}

/** Past this many edits to a list, aligning its items takes long and tells a reader little. */
const MOST_EDITS = 1000;

export function differingFields(before: unknown, after: unknown, path: Path = []): FieldDifference[] {
  if (Array.isArray(before) && Array.isArray(after)) return differingItems(before, after, path);
  if (!isObject(before) || !isObject(after)) {
    // The server takes a null for a field that is not set.
    return isEqual(before ?? null, after ?? null) ? [] : [{ path, before, after }];
  }
  const keys = new Set([...Object.keys(after), ...Object.keys(before)]);
  return [...keys].flatMap((key) => differingFields(getOwn(before, key), getOwn(after, key), [...path, key]));
}

/** Items are matched by name where they have one. An item that has moved is removed and added. */
function differingItems(before: unknown[], after: unknown[], path: Path): FieldDifference[] {
  const areNamed = [...before, ...after].every((item) => textAt(item, "name"));
  const keyOf = (item: unknown): string => (areNamed ? textAt(item, "name") : fingerprint(item));
  const runs = diffArrays(before.map(keyOf), after.map(keyOf), { maxEditLength: MOST_EDITS });
  if (!runs) return [{ path, before, after }];

  const differences: FieldDifference[] = [];
  const pair = (from: number, to: number): void =>
    void differences.push(...differingFields(before[from], after[to], [...path, to]));
  let [from, to] = [0, 0];
  let replaced = 0;
  for (const [index, { added, removed, count }] of runs.entries()) {
    const next = runs[index + 1];
    // An unnamed item that takes the place of another is that item, edited.
    if (removed) replaced = next?.added && !areNamed ? Math.min(count, next.count) : 0;
    for (let step = 0; step < count; step++) {
      if (!added && !removed) pair(from++, to++);
      else if (step < replaced && removed) pair(from++, to + step);
      else if (step < replaced) to++;
      else if (removed) differences.push({ path: [...path, from], before: before[from++], after: undefined });
      else differences.push({ path: [...path, to], before: undefined, after: after[to++] });
    }
    if (!removed) replaced = 0;
  }
  return differences;
}

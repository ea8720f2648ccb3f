import type { GroupKind } from "../model/facts.js";
import { compareText } from "../base/order.js";

/** The kinds that a reference may resolve to. */
export interface KindIndex {
  /** Every loaded kind with this name, whatever its case, in the order of their groups. */
  named(kind: string): GroupKind[];
}

export function kindIndex(kinds: GroupKind[]): KindIndex {
  const byName = new Map<string, GroupKind[]>();
  for (const { group, kind } of kinds.toSorted((a, b) => compareText(a.group, b.group))) {
    const namesakes = byName.get(kind.toLowerCase()) ?? [];
    if (!namesakes.some((other) => other.group === group)) namesakes.push({ group, kind });
    byName.set(kind.toLowerCase(), namesakes);
  }
  return { named: (kind) => byName.get(kind.toLowerCase()) ?? [] };
}

/** Reads `<group>/<Kind>`, where the core group is `core`. */
export function parseGroupKind(text: string): GroupKind {
  const slash = text.lastIndexOf("/");
  const group = text.slice(0, Math.max(slash, 0));
  return { group: group === "core" ? "" : group, kind: text.slice(slash + 1) };
}

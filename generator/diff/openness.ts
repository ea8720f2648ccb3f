import type { ComparedDefinitions, ComparedTypes } from "./position.js";

/** Whether an old object could hold keys that its schema did not declare. */
export function keptUndeclared(place: ComparedTypes, pair: ComparedDefinitions): boolean {
  const { before } = place;
  if (before.type === "object" && (before.additional || before.patterns || before.metadata)) return true;
  if (before.type === "object" && before.closed) return false;
  return pair.before.keepsUnknownFields === true || preserves(place, "before");
}

/** A list's `x-kubernetes-preserve-unknown-fields` reaches its items. */
function preserves(place: ComparedTypes, side: "before" | "after"): boolean {
  const { parent } = place;
  return "preserveUnknown" in place[side] || (parent?.[side].type === "list" && preserves(parent, side));
}

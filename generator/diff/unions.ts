// The unions of plain OpenAPI.

import type { ResolvedType } from "../model/query.js";
import type { Definition, Type } from "../model/types.js";
import type { ChangeDetail } from "./details.js";
import { breaks, loosens, mayNarrow, trait, unless, widens, type Difference } from "./difference.js";
import { flatten, type ComparedDefinitions, type ComparedTypes } from "./position.js";
import { describeShape, isWider, mayOverlap } from "./shapes.js";

export interface UnionComparison {
  differences: Difference[];
  /** The members that both sides have. One is contested when a `oneOf` holds another that may fit its values. */
  kept: { before: Type; after: Type; contested: boolean }[];
}

/** Compares two types of which at least one is a union. The other counts as a union of one. */
export function compareUnions(
  { before, after }: ComparedTypes,
  oldType: Type,
  type: Type,
  pair: ComparedDefinitions,
): UnionComparison {
  const [oldMembers, members] = [membersOf(before, oldType), membersOf(after, type)];
  const matches = matchMembers(oldMembers, members, pair);
  const isExclusive = after.type === "union" && after.exclusive === true;
  const overlaps = (member: Type): boolean =>
    members.some((other) => other !== member && mayOverlap(flatten(member, pair.after), flatten(other, pair.after)));
  const differences: Difference[] = [];

  for (const member of oldMembers) {
    if (!matches.has(member)) differences.push(breaks(alternative(member, pair.before, false)));
  }
  const matched = new Set(matches.values());
  for (const member of members.filter((candidate) => !matched.has(candidate))) {
    const doubt = isExclusive && overlaps(member) ? ({ type: "fitsTwoHere" } as const) : undefined;
    differences.push(unless(doubt, widens(alternative(member, pair.after, true))));
  }
  if (before.type === "union" && after.type === "union" && before.exclusive !== after.exclusive) {
    const detail = trait("exclusive", isExclusive);
    differences.push(isExclusive && members.some(overlaps) ? mayNarrow(detail) : loosens(detail));
  }
  const kept = [...matches].map(([old, member]) => ({
    before: old,
    after: member,
    contested: isExclusive && overlaps(member),
  }));
  return { differences, kept };
}

function membersOf(flat: ResolvedType, written: Type): Type[] {
  if (flat.type === "union") return flat.members;
  if (written.type === "object" || written.type === "named") return [written];
  // These are compared with the union's own.
  const member = { ...flat };
  for (const key of ["description", "default", "nullable"] as const) delete member[key];
  return [member];
}

/** Pairs members by the closest likeness first, so that reordering them is no change. */
function matchMembers(oldMembers: Type[], members: Type[], pair: ComparedDefinitions): Map<Type, Type> {
  const types = (old: Type, member: Type): [ResolvedType, ResolvedType] => [
    flatten(old, pair.before),
    flatten(member, pair.after),
  ];
  const isInline = (old: Type, member: Type): boolean => old.type !== "named" || member.type !== "named";
  const likenesses: ((old: Type, member: Type) => boolean)[] = [
    (old, member) => JSON.stringify(old) === JSON.stringify(member),
    (old, member) => old.type === "named" && member.type === "named" && old.id === member.id,
    (old, member) => isInline(old, member) && types(old, member)[0].type === types(old, member)[1].type,
    (old, member) => isWider(types(old, member)[1], types(old, member)[0]),
  ];
  const matches = new Map<Type, Type>();
  const free = new Set(members);
  for (const isAlike of likenesses) {
    for (const old of oldMembers) {
      const match = matches.has(old) ? undefined : [...free].find((member) => isAlike(old, member));
      if (!match) continue;
      matches.set(old, match);
      free.delete(match);
    }
  }
  return matches;
}

function alternative(member: Type, definition: Definition, added: boolean): ChangeDetail {
  const name = member.type === "named" ? (definition.named.get(member.id)?.name ?? member.id) : describeShape(member);
  return { type: "alternative", added, name, named: member.type === "named" };
}

// Changes that leave every verdict alone, and may still stop code from compiling.

import { builderMembersOf } from "../emitters/kit/builder-members.js";
import { typedTargets } from "../model/query.js";
import type { ObjectType } from "../model/types.js";
import { compatible, narrows, trait, type Difference } from "./difference.js";
import type { ComparedDefinitions, ComparedTypes } from "./position.js";
import { missingFrom } from "./sets.js";

/** What `refTo` may be given here. */
export function* compareTargets(before: ObjectType, after: ObjectType): Iterable<Difference> {
  const [old, current] = [typedTargets(before), typedTargets(after)];
  const [lost, gained] = [missingFrom(current, old), missingFrom(old, current)];
  if (lost.length + gained.length === 0) return;
  const takesFewer = current.length > 0 && (old.length === 0 || lost.length > 0);
  yield (takesFewer ? narrows : compatible)({ type: "referenceTargets", before: old, after: current });
}

/** A new field can take a method's name from an old one, as `maxAge` does from `max-age`. */
export function* compareBuilderNames(
  before: ObjectType,
  after: ObjectType,
  pair: ComparedDefinitions,
): Iterable<Difference> {
  const current = builderMembersOf(after, pair.after);
  for (const [name, old] of builderMembersOf(before, pair.before)) {
    const isTaken = (method: string | undefined): method is string =>
      method !== undefined &&
      [...current].some(([other, { set, mixin }]) => other !== name && (set === method || mixin === method));
    const taken = current.has(name) ? [old.set, old.mixin].find(isTaken) : undefined;
    if (taken) yield narrows({ type: "builderMethod", method: taken, field: name });
  }
}

/** What the dialects tell builders and warnings. */
export function* compareFacts({ before, after }: ComparedTypes): Iterable<Difference> {
  if (before.type === "object" && after.type === "object" && before.setWhole !== after.setWhole) {
    yield (after.setWhole ? narrows : compatible)(trait("setWhole", Boolean(after.setWhole)));
  }
  if (before.type === "list" && after.type === "list" && before.block !== after.block) {
    yield narrows(trait("block", Boolean(after.block)));
  }
  if (before.type === "string" && after.type === "string" && before.expects !== after.expects) {
    yield compatible({ type: "expectation", before: before.expects, after: after.expects });
  }
}

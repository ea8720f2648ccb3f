// Changes that leave every verdict alone, and may still stop code from compiling.

import { builderMembersOf } from "../../emitters/kit/builder-members.js";
import { typedTargets } from "../../model/query.js";
import type { ObjectType } from "../../model/types.js";
import { compatible, narrows, type Finding } from "./finding.js";
import type { Pair, Place } from "./place.js";
import { missingFrom } from "./sets.js";
import { code, someOf } from "./wording.js";

/** What `refTo` may be given here. */
export function* compareTargets(before: ObjectType, after: ObjectType): Iterable<Finding> {
  const [old, current] = [typedTargets(before).map(code), typedTargets(after).map(code)];
  const [lost, gained] = [missingFrom(current, old), missingFrom(old, current)];
  if (lost.length + gained.length === 0) return;
  if (current.length === 0) yield compatible("reference no longer has a known target, so `refTo` takes any kind");
  else if (old.length === 0)
    yield narrows(`reference now has a known target, so \`refTo\` takes only ${someOf(current)}`);
  else if (lost.length) yield narrows(`reference target changed from ${someOf(old)} to ${someOf(current)}`);
  else yield compatible(`reference may now also point at ${someOf(gained)}`);
}

/** A new field can take a method's name from an old one, as `maxAge` does from `max-age`. */
export function* compareBuilderNames(before: ObjectType, after: ObjectType, pair: Pair): Iterable<Finding> {
  const current = builderMembersOf(after, pair.after);
  for (const [name, old] of builderMembersOf(before, pair.before)) {
    const isTaken = (method: string | undefined): method is string =>
      method !== undefined &&
      [...current].some(([other, { set, mixin }]) => other !== name && (set === method || mixin === method));
    const taken = current.has(name) ? [old.set, old.mixin].find(isTaken) : undefined;
    if (taken) yield narrows(`builder method ${code(taken)} no longer sets ${code(name)}`);
  }
}

/** What the dialects tell builders and warnings. */
export function* compareFacts({ before, after }: Place): Iterable<Finding> {
  if (before.type === "object" && after.type === "object" && before.setWhole !== after.setWhole) {
    yield after.setWhole
      ? narrows("builders now set it whole, and cannot enter it")
      : compatible("builders can now enter it");
  }
  if (before.type === "list" && after.type === "list" && before.block !== after.block) {
    yield narrows(`builders ${after.block ? "now" : "no longer"} treat it as one block`);
  }
  if (before.type === "string" && after.type === "string" && before.expects !== after.expects) {
    yield compatible(
      after.expects ? `now draws a warning unless it is a valid ${after.expects}` : "draws no warning now",
    );
  }
}

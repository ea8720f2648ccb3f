// Changes to an object's fields, and to what it does with undeclared keys.

import { isDeepStrictEqual } from "node:util";
import { mustBeGiven, type ResolvedType } from "../model/query.js";
import type { Field, ObjectType } from "../model/types.js";
import { namesField } from "./cel.js";
import { faultOfDefault } from "./defaults.js";
import {
  breaks,
  compatible,
  cosmetic,
  loosens,
  mayBreak,
  narrows,
  trait,
  unless,
  widens,
  type Difference,
} from "./difference.js";
import { keywordThatSees, ruleThatReads } from "./observers.js";
import { type ComparedDefinitions, type ComparedTypes, flatten, keptUndeclared } from "./position.js";

export function addedField(field: Field, parent: ComparedTypes, pair: ComparedDefinitions): Difference {
  const type = flatten(field.type, pair.after);
  const isNeeded = mustBeGiven({ ...field, type });
  const detail = { type: "fieldAdded", required: isNeeded, default: type.default, wasFree: false } as const;
  const wasFree = keptUndeclared(parent, pair);
  // Nearly every plain schema is open to other keys, and its generated type is not: new fields are how it grows.
  const isOpenByDefault = pair.before.flavor === "plain" && !takesOtherKeys(parent.before);
  if (wasFree && !isOpenByDefault) {
    const difference = mayBreak({ ...detail, wasFree: true });
    return isNeeded ? { ...difference, writers: "breaks" } : difference;
  }
  if (isNeeded) return narrows(detail);

  const difference = wasFree ? compatible(detail) : loosens(detail);
  if (type.default === undefined) return difference;
  // Every object gains the same value, so items that differed still do, and only a rule that names it can tell.
  const doubt =
    faultOfDefault(type, pair.after) ??
    keywordThatSees(parent, [field.name]) ??
    ruleThatReads(parent, [field.name], (rule) => namesField(rule, field.name));
  return unless(doubt, difference);
}

function takesOtherKeys(type: ResolvedType): boolean {
  return type.type === "object" && Boolean(type.additional ?? type.patterns ?? type.preserveUnknown);
}

export function* compareFields(before: Field, after: Field, pair: ComparedDefinitions): Iterable<Difference> {
  const wasNeeded = mustBeGiven({ ...before, type: flatten(before.type, pair.before) });
  const isNeeded = mustBeGiven({ ...after, type: flatten(after.type, pair.after) });
  const required = { type: "required", required: isNeeded, listed: after.required === true, byDefault: false } as const;
  if (isNeeded !== wasNeeded) yield (isNeeded ? narrows : widens)(required);
  else if (before.required !== after.required) yield cosmetic({ ...required, byDefault: true });

  if ((before.deprecated === undefined) !== (after.deprecated === undefined)) {
    yield compatible({ type: "fieldDeprecation", before: before.deprecated, after: after.deprecated });
  }

  // Immutability by a rule is reported with the rule.
  if (after.immutable === "controller" && !before.immutable) yield compatible(trait("immutableByController", true));
  if (before.immutable === "controller" && !after.immutable) yield compatible(trait("immutableByController", false));
}

export function isDocumentedAlike(before: Field, after: Field): boolean {
  const isReworded =
    before.deprecated !== undefined && after.deprecated !== undefined && before.deprecated !== after.deprecated;
  return !isReworded && isDeepStrictEqual(before.notes, after.notes);
}

export function* compareOpenness(place: ComparedTypes): Iterable<Difference> {
  const [before, after] = ["preserveUnknown" in place.before, "preserveUnknown" in place.after];
  if ("never" in place.before || "never" in place.after) return;
  if (before !== after) yield (after ? loosens : breaks)(trait("preserveUnknown", after));
  if ("atomic" in place.before !== "atomic" in place.after) yield compatible(trait("atomic", "atomic" in place.after));
}

export function* compareObjects(before: ObjectType, after: ObjectType): Iterable<Difference> {
  if (before.additional && !after.additional) yield breaks({ type: "additionalProperties", added: false });
  if (before.closed !== after.closed) yield (after.closed ? breaks : loosens)(trait("closed", after.closed === true));
  for (const name of ["embeddedResource", "metadata"] as const) {
    if (before[name] !== after[name]) yield breaks(trait(name, after[name] !== undefined));
  }
}

export function addedAdditional(place: ComparedTypes, pair: ComparedDefinitions): Difference {
  const wasFree = keptUndeclared(place, pair);
  return (wasFree ? mayBreak : loosens)({ type: "additionalProperties", added: true, wasFree });
}

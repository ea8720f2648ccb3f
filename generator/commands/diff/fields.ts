// Changes to an object's fields, and to what it does with undeclared keys.

import { isDeepStrictEqual } from "node:util";
import { mustBeGiven, type ResolvedType } from "../../model/query.js";
import type { Field, ObjectType } from "../../model/types.js";
import { namesField } from "./cel.js";
import { faultOfDefault } from "./defaults.js";
import { breaks, compatible, cosmetic, loosens, mayBreak, narrows, unless, widens, type Finding } from "./finding.js";
import { keywordThatSees, ruleThatReads } from "./observers.js";
import { flatten, type Pair, type Place } from "./place.js";
import { excerpt, valueOf } from "./wording.js";

/** Whether an old object could hold keys that its schema did not declare. */
export function keptUndeclared(place: Place, pair: Pair): boolean {
  const { before } = place;
  if (before.type === "object" && (before.additional || before.metadata)) return true;
  if (before.type === "object" && before.closed) return false;
  return pair.before.keepsUnknownFields === true || preserves(place, "before");
}

/** A list's `x-kubernetes-preserve-unknown-fields` reaches its items. */
function preserves(place: Place, side: "before" | "after"): boolean {
  const { parent } = place;
  return "preserveUnknown" in place[side] || (parent?.[side].type === "list" && preserves(parent, side));
}

export function addedField(field: Field, parent: Place, pair: Pair): Finding {
  const type = flatten(field.type, pair.after);
  const isNeeded = mustBeGiven({ ...field, type });
  const label = isNeeded ? "required field added" : "field added";
  const message = type.default === undefined ? label : `${label}, with default ${valueOf(type.default)}`;
  const wasFree = keptUndeclared(parent, pair);
  // Nearly every plain schema is open to other keys, and its generated type is not: new fields are how it grows.
  const isOpenByDefault = pair.before.flavor === "plain" && !takesOtherKeys(parent.before);
  if (wasFree && !isOpenByDefault) {
    const finding = mayBreak(`${message}, where objects could already hold any value`);
    return isNeeded ? { ...finding, writers: "breaks" } : finding;
  }
  if (isNeeded) return narrows(message);

  const finding = wasFree ? compatible(message) : loosens(message);
  if (type.default === undefined) return finding;
  // Every object gains the same value, so items that differed still do, and only a rule that names it can tell.
  const doubt =
    faultOfDefault(type, pair.after) ??
    keywordThatSees(parent, [field.name]) ??
    ruleThatReads(parent, [field.name], (rule) => namesField(rule, field.name));
  return unless(doubt, finding);
}

function takesOtherKeys(type: ResolvedType): boolean {
  return type.type === "object" && Boolean(type.additional ?? type.preserveUnknown);
}

export function* compareFields(before: Field, after: Field, pair: Pair): Iterable<Finding> {
  const wasNeeded = mustBeGiven({ ...before, type: flatten(before.type, pair.before) });
  const isNeeded = mustBeGiven({ ...after, type: flatten(after.type, pair.after) });
  if (isNeeded && !wasNeeded) yield narrows("now required");
  else if (wasNeeded && !isNeeded) yield widens(after.required ? "now optional, as it has a default" : "now optional");
  else if (before.required !== after.required) {
    yield cosmetic(`${after.required ? "now" : "no longer"} listed as required, and its default fills it in`);
  }

  if (before.deprecated === undefined && after.deprecated !== undefined) {
    yield compatible(after.deprecated ? `deprecated: ${excerpt(after.deprecated)}` : "deprecated");
  } else if (before.deprecated !== undefined && after.deprecated === undefined) {
    yield compatible("no longer deprecated");
  }

  // Immutability by a rule is reported with the rule.
  if (after.immutable === "controller" && !before.immutable)
    yield compatible("the controller now treats it as immutable");
  if (before.immutable === "controller" && !after.immutable) yield compatible("the controller now lets it change");
}

export function isDocumentedAlike(before: Field, after: Field): boolean {
  const isReworded =
    before.deprecated !== undefined && after.deprecated !== undefined && before.deprecated !== after.deprecated;
  return !isReworded && isDeepStrictEqual(before.notes, after.notes);
}

export function* compareOpenness(place: Place): Iterable<Finding> {
  const [before, after] = ["preserveUnknown" in place.before, "preserveUnknown" in place.after];
  if (before && !after) yield breaks("undeclared fields are no longer kept");
  if (after && !before) yield loosens("undeclared fields are now kept");
}

export function* compareObjects(before: ObjectType, after: ObjectType): Iterable<Finding> {
  if (before.additional && !after.additional) yield breaks("additionalProperties removed");
  if (after.closed && !before.closed) yield breaks("undeclared fields are now refused");
  if (before.closed && !after.closed) yield loosens("undeclared fields are no longer refused");
  if (before.embeddedResource !== after.embeddedResource) {
    yield breaks(`${after.embeddedResource ? "now" : "no longer"} an embedded resource`);
  }
  if (before.metadata !== after.metadata) yield breaks(`${after.metadata ? "now" : "no longer"} Kubernetes metadata`);
}

export function addedAdditional(place: Place, pair: Pair): Finding {
  const message = "additionalProperties added";
  return keptUndeclared(place, pair) ? mayBreak(`${message}, where other keys could hold any value`) : loosens(message);
}

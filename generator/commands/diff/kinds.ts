// Changes to a kind as a whole: its presence, its names and its subresources.

import { isDeepStrictEqual } from "node:util";
import type { Annotation } from "../../model/facts.js";
import { apiVersionOf } from "../../model/query.js";
import type { Definition, Model, Resource } from "../../model/types.js";
import { breaks, compatible, cosmetic, mayBreak, mayNarrow, narrows, type Finding } from "./finding.js";
import { EVERYONE, judge, type Pair } from "./place.js";
import { missingFrom, sameItems } from "./sets.js";
import type { Change } from "./types.js";
import { code, excerpt, fromTo, someOf } from "./wording.js";

const WHOLE_KIND = { path: [], audiences: EVERYONE };
const FLAVORS = { custom: "a custom resource", builtin: "a built-in kind", plain: "a plain schema" };

export function removedDefinition(definition: Definition, after: Model): Change {
  const remaining = versionsIn(after, definition);
  const message = remaining.length
    ? `version removed; still served as ${someOf(remaining.map((other) => code(apiVersionOf(other))))}`
    : `${nounFor(definition)} removed`;
  return judge(definition, WHOLE_KIND, breaks(message));
}

export function addedDefinition(definition: Definition, before: Model): Change {
  const noun = versionsIn(before, definition).length ? "version" : nounFor(definition);
  return judge(definition, WHOLE_KIND, compatible(`${noun} added`));
}

export function compareKinds({ before, after }: Pair): Change[] {
  const findings = [...compareAnnotations(before.annotations ?? [], after.annotations ?? [])];
  if (before.flavor !== after.flavor) {
    findings.push(mayBreak(`changed from ${FLAVORS[before.flavor]} to ${FLAVORS[after.flavor]}`));
  } else if (before.keepsUnknownFields && !after.keepsUnknownFields) {
    findings.push(breaks("undeclared fields are no longer kept"));
  } else if (after.keepsUnknownFields && !before.keepsUnknownFields) {
    findings.push(mayNarrow("undeclared fields are now kept, and so are nulls that were dropped"));
  }
  if (before.resource && after.resource) {
    findings.push(...compareNames(before.resource, after.resource), ...compareServing(before.resource, after.resource));
  }
  return findings.map((finding) => judge(after, WHOLE_KIND, finding));
}

function versionsIn(model: Model, { group, kind }: Definition): Definition[] {
  return model.definitions.filter((other) => other.kind === kind && other.group === group);
}

function nounFor(definition: Definition): string {
  return definition.resource ? "kind" : "schema";
}

function* compareNames(before: Resource, after: Resource): Iterable<Finding> {
  if (before.plural !== after.plural) yield breaks(`plural changed ${fromTo(before.plural, after.plural)}`);
  if (before.listKind !== after.listKind) yield breaks(`list kind changed ${fromTo(before.listKind, after.listKind)}`);
  // Only kubectl's users type these.
  if (before.singular !== after.singular) yield cosmetic(`singular changed ${fromTo(before.singular, after.singular)}`);
  if (!sameItems(before.shortNames, after.shortNames))
    yield cosmetic(`short names are now ${listed(after.shortNames)}`);
  if (!sameItems(before.categories, after.categories)) yield cosmetic(`categories are now ${listed(after.categories)}`);
}

function listed(names: string[]): string {
  return someOf(names.map(excerpt)) || "none";
}

function* compareServing(before: Resource, after: Resource): Iterable<Finding> {
  if (before.scope !== after.scope) yield breaks(`scope changed from ${before.scope} to ${after.scope}`);

  if (after.statusSubresource && !before.statusSubresource) {
    yield narrows("status subresource added: a `status` sent with the object is now ignored");
  } else if (before.statusSubresource && !after.statusSubresource) {
    yield narrows("status subresource removed: a `status` sent with the object is now validated and stored");
  }

  if (!isDeepStrictEqual(before.scale, after.scale)) {
    if (!after.scale) yield narrows("scale subresource removed");
    else if (before.scale) yield narrows("scale subresource now uses other fields");
    else yield mayNarrow(`scale subresource added: ${code(after.scale.specReplicasPath)} must be from 0 to 2147483647`);
  }

  if (before.deprecated !== after.deprecated) {
    if (after.deprecated === undefined) yield compatible("version no longer deprecated");
    else if (before.deprecated === undefined) yield compatible(`version deprecated: ${excerpt(after.deprecated)}`);
    else yield cosmetic(`deprecation warning is now ${excerpt(after.deprecated)}`);
  }
  if (after.storage && !before.storage) yield cosmetic("now the storage version");
}

/** Known annotations are typed keys, and any other key takes any string. */
function* compareAnnotations(before: Annotation[], after: Annotation[]): Iterable<Finding> {
  for (const { key, values } of after) {
    const old = before.find((annotation) => annotation.key === key);
    if (values && (!old?.values || missingFrom(values, old.values).length)) {
      yield narrows(`annotation ${code(key)} now takes only ${listed(values)}`);
    } else if (!old) {
      yield cosmetic(`annotation ${code(key)} is now documented`);
    } else if (!sameItems(old.values, values)) {
      yield compatible(`annotation ${code(key)} takes more values`);
    }
  }
  for (const { key } of before) {
    if (!after.some((annotation) => annotation.key === key))
      yield cosmetic(`annotation ${code(key)} is no longer known`);
  }
}

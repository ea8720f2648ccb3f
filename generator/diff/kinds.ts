// Changes to a kind as a whole: its names and its subresources.

import { isDeepStrictEqual } from "node:util";
import type { Annotation } from "../model/facts.js";
import type { Resource } from "../model/types.js";
import { breaks, compatible, cosmetic, mayBreak, mayNarrow, narrows, trait, type Difference } from "./difference.js";
import { changeAt, WHOLE_KIND, type ComparedDefinitions } from "./position.js";
import { missingFrom, sameItems } from "./sets.js";
import type { Change } from "./types.js";

export function compareKinds({ before, after }: ComparedDefinitions): Change[] {
  const differences = [...compareAnnotations(before.annotations ?? [], after.annotations ?? [])];
  if (before.flavor !== after.flavor) {
    differences.push(mayBreak({ type: "flavor", before: before.flavor, after: after.flavor }));
  } else if (before.keepsUnknownFields && !after.keepsUnknownFields) {
    differences.push(breaks(trait("keepsUnknownFields", false)));
  } else if (after.keepsUnknownFields && !before.keepsUnknownFields) {
    differences.push(mayNarrow(trait("keepsUnknownFields", true)));
  }
  if (before.resource && after.resource) {
    differences.push(
      ...compareNames(before.resource, after.resource),
      ...compareServing(before.resource, after.resource),
    );
  }
  return differences.map((difference) => changeAt(after, WHOLE_KIND, difference));
}

function* compareNames(before: Resource, after: Resource): Iterable<Difference> {
  // Only kubectl's users type the singular, the short names and the categories.
  for (const type of ["plural", "listKind", "singular"] as const) {
    const impact = type === "singular" ? cosmetic : breaks;
    if (before[type] !== after[type]) yield impact({ type, before: before[type], after: after[type] });
  }
  for (const type of ["shortNames", "categories"] as const) {
    if (!sameItems(before[type], after[type])) yield cosmetic({ type, before: before[type], after: after[type] });
  }
}

function* compareServing(before: Resource, after: Resource): Iterable<Difference> {
  if (before.scope !== after.scope) yield breaks({ type: "scope", before: before.scope, after: after.scope });
  if (before.statusSubresource !== after.statusSubresource) {
    yield narrows(trait("statusSubresource", after.statusSubresource === true));
  }
  if (!isDeepStrictEqual(before.scale, after.scale)) {
    yield (before.scale ? narrows : mayNarrow)({ type: "scale", before: before.scale, after: after.scale });
  }
  if (before.deprecated !== after.deprecated) {
    const impact = before.deprecated === undefined || after.deprecated === undefined ? compatible : cosmetic;
    yield impact({ type: "versionDeprecation", before: before.deprecated, after: after.deprecated });
  }
  const [oldFields, fields] = [before.selectableFields, after.selectableFields];
  for (const path of missingFrom(oldFields, fields)) yield compatible({ type: "selectableField", path, added: true });
  // The server refuses a list or a watch that selects by it.
  for (const path of missingFrom(fields, oldFields))
    yield { detail: { type: "selectableField", path, added: false }, readers: "breaks" };
  if (
    before.conversion !== after.conversion &&
    before.storedVersions &&
    after.storedVersions &&
    after.servedVersions.length > 1
  ) {
    yield (after.conversion ? compatible : mayBreak)(trait("conversionWebhook", after.conversion !== undefined));
  }
  if (after.storage && !before.storage) yield cosmetic({ type: "storageVersion" });
}

/** Known annotations are typed keys, and any other key takes any string. */
function* compareAnnotations(before: Annotation[], after: Annotation[]): Iterable<Difference> {
  for (const { key, values } of after) {
    const old = before.find((annotation) => annotation.key === key);
    if (values && (!old?.values || missingFrom(values, old.values).length)) {
      yield narrows({ type: "annotation", key, how: "limited", values });
    } else if (!old) {
      yield cosmetic({ type: "annotation", key, how: "documented" });
    } else if (!sameItems(old.values, values)) {
      yield compatible({ type: "annotation", key, how: "widened" });
    }
  }
  for (const { key } of before) {
    if (!after.some((annotation) => annotation.key === key))
      yield cosmetic({ type: "annotation", key, how: "forgotten" });
  }
}

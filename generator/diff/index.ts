import { compareText } from "../base/order.js";
import { definitionId } from "../model/query.js";
import type { Model } from "../model/types.js";
import { compareKinds } from "./kinds.js";
import { compareSchemas } from "./schemas.js";
import { newLosses } from "./storage.js";
import type { Bump, Change, DiffResult } from "./types.js";
import { addedDefinition, removedDefinition, strandedVersions, Versions } from "./versions.js";

const LARGEST_FIRST: Bump[] = ["major", "minor", "patch"];

/** What changed between two sets of schemas, whom it breaks, and the semver bump that it needs. */
export function diff(before: Model, after: Model): DiffResult {
  const earlier = new Map(before.definitions.map((definition) => [definitionId(definition), definition]));
  const later = new Map(after.definitions.map((definition) => [definitionId(definition), definition]));
  const isInBoth = (id: string): boolean => earlier.has(id) && later.has(id);
  const [oldVersions, versions] = [new Versions(before), new Versions(after)];

  const changes = [...new Set([...earlier.keys(), ...later.keys()])].flatMap((id): Change[] => {
    const [old, current] = [earlier.get(id), later.get(id)];
    if (old && current) {
      const pair = { before: old, after: current };
      return [...compareKinds(pair), ...compareSchemas(pair, isInBoth)];
    }
    return [
      ...(old ? removedDefinition(old, versions) : []),
      ...(current ? [addedDefinition(current, oldVersions)] : []),
    ];
  });
  changes.push(...before.definitions.flatMap((definition) => strandedVersions(definition, oldVersions, versions)));
  for (const definition of after.definitions) {
    const served = versions.of(definition);
    if (served[0] === definition) changes.push(...newLosses(oldVersions.of(definition), served));
  }
  changes.sort(byImportance);
  return { bump: bumpOf(changes), changes };
}

export function bumpOf(changes: Change[]): Bump {
  return LARGEST_FIRST.find((size) => changes.some((change) => change.bump === size)) ?? "none";
}

function byImportance(first: Change, second: Change): number {
  return (
    Number(second.breaking) - Number(first.breaking) ||
    compareText(first.kind, second.kind) ||
    compareText(first.apiVersion, second.apiVersion)
  );
}

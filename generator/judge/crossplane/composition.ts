// A Crossplane Composition holds templates of objects, which its patches complete.

import { fieldName, isObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { distinctBy } from "../../base/lists.js";
import { listAt, mapAt, pathsMatching, startsWith, valueAt } from "../../base/values.js";
import { groupOf, withObject } from "../../manifests/read.js";
import type { Manifest } from "../../manifests/types.js";
import type { Definition } from "../../model/types.js";
import { identityOf, isIssue } from "../faults.js";
import { lackedFields, readsValue } from "../rule-reads.js";
import type { Fault, Subject } from "../types.js";
import { PathSet } from "../unknowns.js";
import { nodeAt, patchesOf, patchFaults, writtenBy } from "./patches.js";

/** Where resources, patch sets and the environment are: in Crossplane's first mode, and in a step of a pipeline. */
const HOLDERS = ["spec", "spec.pipeline.*.input"];

/** How the judge treats an object that is held inside another. */
export interface PartJudge {
  definitionOf(part: Manifest): Definition | undefined;
  /** Nothing for a kind that is skipped. */
  faultsOf(part: Manifest): Fault[] | undefined;
}

/** The faults of each `base` of a Composition, and of the paths that lead into it and into the composite resource. */
export function compositionFaults(subject: Subject, parts: PartJudge): Fault[] {
  const { manifest, leaveUnchecked } = subject;
  const { apiVersion, kind, object } = manifest;
  if (kind !== "Composition" || groupOf(apiVersion) !== "apiextensions.crossplane.io") return [];
  const within = (pattern: string): Path[] =>
    HOLDERS.flatMap((holder) => pathsMatching(object, `${holder}.${pattern}`));
  const composite = parts.definitionOf(withObject(manifest, mapAt(object, "spec", "compositeTypeRef")));
  if (!composite && ["resources.*", "environment"].some((holder) => within(`${holder}.patches.*`).length > 0))
    leaveUnchecked("Composition whose composite kind has no schema");

  const ofResources = within("resources.*").flatMap((resource) => {
    const base = baseOf(manifest, resource);
    const composed = base && parts.definitionOf(base);
    const faults: Fault[] = [];
    const patches = patchesOf(object, resource, faults);
    const found = base ? parts.faultsOf(base) : [];
    if (!found) leaveUnchecked("object in a Composition whose kind is skipped");
    faults.push(...unpatched(found ?? [], object, resource, patches));
    faults.push(...patches.flatMap((at) => patchFaults(manifest, at, { composite, composed })));
    for (const [list, key] of [
      ["connectionDetails", "fromFieldPath"],
      ["readinessChecks", "fieldPath"],
    ] as const) {
      for (const index of listAt(object, ...resource, list).keys())
        nodeAt(manifest, [...resource, list, index, key], composed, faults);
    }
    return faults;
  });
  const others = [
    ...within("patchSets.*.patches.*").flatMap((at) => patchFaults(manifest, at, { composite })),
    ...within("environment.patches.*").flatMap((at) => patchFaults(manifest, at, { composite }, true)),
  ];
  return distinctBy([...ofResources, ...others], identityOf);
}

function baseOf(composition: Manifest, resource: Path): Manifest | undefined {
  const { object, unknowns = [] } = composition;
  const at = [...resource, "base"];
  const base = valueAt(object, at);
  if (!isObject(base)) return undefined;
  // Crossplane names the object.
  const metadata = base["metadata"] ?? {};
  const named = { ...base, metadata: isObject(metadata) ? { name: "composed", ...metadata } : metadata };
  return {
    ...withObject(composition, named),
    unknowns: unknowns
      .filter(({ path }) => startsWith(path, at))
      .map((unknown) => ({ ...unknown, path: unknown.path.slice(at.length) })),
  };
}

/** The faults of a base that its patches cannot mend, at their places in the Composition. */
function unpatched(faults: Fault[], composition: unknown, resource: Path, patches: Path[]): Fault[] {
  const at = [...resource, "base"];
  const base = valueAt(composition, at);
  const paths = patches.map((patch) => writtenBy(valueAt(composition, patch))).filter((path) => path !== undefined);
  const patched = new PathSet(paths);
  const isPatched = ({ path, reason, source }: Fault): boolean => {
    if (reason === "UnknownField") return false;
    if (!source) return patched.covers(path) || (patched.leadsTo(path) && reason !== "TypeInvalid");
    return (
      paths.some((each) => readsValue(source, each)) || lackedFields(source, base).some((each) => patched.leadsTo(each))
    );
  };
  // A reference or a selector may stand in for a field that only its description calls required.
  const mayBeFilled = ({ path }: Fault): boolean =>
    paths.some((each) => startsWith(each, path.slice(0, -1)) && /(?:Refs?|Selector)$/.test(`${each[path.length - 1]}`));
  const stands = (fault: Fault): boolean => {
    if (isIssue(fault) || fault.reason === "UnlistedValue") return !isPatched(fault);
    return fault.reason === "Required" ? !isPatched(fault) && !mayBeFilled(fault) : fault.field !== "";
  };
  // A later function of the pipeline may supply what is lacking.
  const isLack = ({ reason, source }: Fault): boolean =>
    source ? lackedFields(source, base).length > 0 : reason === "Required" || reason === "UnknownKind";
  return faults.filter(stands).map((fault): Fault => {
    const path = [...at, ...fault.path];
    return { ...fault, path, field: fieldName(path), ...(isLack(fault) && { severity: "warning" }) };
  });
}

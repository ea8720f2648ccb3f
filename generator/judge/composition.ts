// A Crossplane Composition holds templates of objects, which its patches complete.

import { fieldName, getOwn, isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { listAt, pathsMatching, startsWith, textAt, valueAt } from "../base/values.js";
import { groupOf, withObject } from "../manifests/read.js";
import type { Manifest } from "../manifests/types.js";
import { isIssue } from "./faults.js";
import { lackedFields, readsValue } from "./rule-reads.js";
import type { Fault, Subject } from "./types.js";
import { PathSet } from "./unknowns.js";

const LISTS = ["spec.resources.*", "spec.pipeline.*.input.resources.*"];

/** The faults of each `base` of a Composition. `judge` gives nothing for a kind that is skipped. */
export function compositionFaults(
  { manifest, leaveUnchecked }: Subject,
  judge: (base: Manifest) => Fault[] | undefined,
): Fault[] {
  const { apiVersion, kind, object, unknowns = [] } = manifest;
  if (kind !== "Composition" || groupOf(apiVersion) !== "apiextensions.crossplane.io") return [];
  return LISTS.flatMap((pattern) => pathsMatching(object, pattern)).flatMap((entry) => {
    const at = [...entry, "base"];
    const base = valueAt(object, at);
    if (!isObject(base)) return [];
    // Crossplane names the object.
    const metadata = base["metadata"] ?? {};
    const faults = judge({
      ...withObject(manifest, { ...base, metadata: isObject(metadata) ? { name: "composed", ...metadata } : metadata }),
      unknowns: unknowns
        .filter(({ path }) => startsWith(path, at))
        .map((unknown) => ({ ...unknown, path: unknown.path.slice(at.length) })),
    });
    if (!faults) leaveUnchecked("object in a Composition whose kind is skipped");

    const paths = patchedPaths(object, entry);
    const patched = new PathSet(paths);
    const isPatched = ({ path, reason, source }: Fault): boolean => {
      if (reason === "UnknownField") return false;
      if (!source) return patched.covers(path) || (patched.leadsTo(path) && reason !== "TypeInvalid");
      return (
        paths.some((each) => readsValue(source, each)) ||
        lackedFields(source, base).some((each) => patched.leadsTo(each))
      );
    };
    // A later function of the pipeline may supply what is lacking.
    const isLack = ({ reason, source }: Fault): boolean =>
      source ? lackedFields(source, base).length > 0 : reason === "Required" || reason === "UnknownKind";
    return (faults ?? [])
      .filter((fault) => (isIssue(fault) ? !isPatched(fault) : fault.field))
      .map((fault): Fault => {
        const path = [...at, ...fault.path];
        return { ...fault, path, field: fieldName(path), ...(isLack(fault) && { severity: "warning" }) };
      });
  });
}

/** The fields of a base that its patches write, those of the patch sets that it names included. */
function patchedPaths(composition: unknown, entry: Path): Path[] {
  const sets = listAt(composition, ...entry.slice(0, -2), "patchSets");
  return listAt(composition, ...entry, "patches")
    .flatMap((patch) => {
      const set = sets.find((each) => getOwn(each, "name") === getOwn(patch, "patchSetName"));
      return textAt(patch, "type") === "PatchSet" ? listAt(set, "patches") : [patch];
    })
    .filter((patch) => !/^(Combine)?To/.test(textAt(patch, "type")))
    .map((patch) => textAt(patch, "toFieldPath") || textAt(patch, "fromFieldPath"))
    .filter(Boolean)
    .map((field) =>
      Array.from(
        field.replace(/\[\*\].*/s, "").matchAll(/\[["']?([^\]"']*)["']?\]|[^.[\]]+/g),
        ([whole, key = whole]) => (/^\d+$/.test(key) ? Number(key) : key),
      ),
    );
}

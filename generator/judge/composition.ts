// A Crossplane Composition holds templates of objects, which its patches complete.

import { fieldName, getOwn, isObject } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { groupOf, listAt, pathsMatching, textAt, valueAt, withObject, type Manifest } from "../manifests/index.js";
import type { Problem, Verdict } from "./types.js";
import { PathSet } from "./unknowns.js";

const LISTS = ["spec.resources.*", "spec.pipeline.*.input.resources.*"];

/** The verdict on each `base` of a Composition. `judge` gives nothing for a kind with no schema. */
export function judgeBases(manifest: Manifest, judge: (base: Manifest) => Verdict | undefined): Verdict[] {
  const { apiVersion, kind, object, unknowns = [] } = manifest;
  if (kind !== "Composition" || groupOf(apiVersion) !== "apiextensions.crossplane.io") return [];
  return LISTS.flatMap((pattern) => pathsMatching(object, pattern)).flatMap((entry) => {
    const at = [...entry, "base"];
    const base = valueAt(object, at);
    if (!isObject(base)) return [];
    // Crossplane names the object.
    const metadata = base["metadata"] ?? {};
    const named = withObject(manifest, {
      ...base,
      metadata: isObject(metadata) ? { name: "composed", ...metadata } : metadata,
    });
    const inside = unknowns.filter(({ path }) => at.every((step, index) => path[index] === step));
    const verdict = judge({
      ...named,
      unknowns: inside.map((unknown) => ({ ...unknown, path: unknown.path.slice(at.length) })),
    });
    if (!verdict) return [];

    const patched = new PathSet(patchedPaths(object, entry));
    const isSettled = ({ path, reason }: Problem): boolean =>
      reason === "UnknownField" || !(patched.covers(path) || (patched.leadsTo(path) && reason !== "TypeInvalid"));
    const moved = (problem: Problem): Problem => ({
      ...problem,
      path: [...at, ...problem.path],
      field: fieldName([...at, ...problem.path]),
    });
    // A later function of the pipeline may supply what is lacking.
    const isLack = ({ reason, message }: Problem): boolean =>
      reason === "Required" || reason === "UnknownKind" || message.includes("required parameter");
    const issues = verdict.issues.filter((problem) => isSettled(problem) && !isPatchedParameter(problem, patched));
    const warnings = [...issues.filter(isLack), ...verdict.warnings.filter(({ field }) => field)];
    return { issues: issues.filter((issue) => !isLack(issue)).map(moved), warnings: warnings.map(moved) };
  });
}

/** Upjet's rules demand a field from further up, as "spec.forProvider.region is a required parameter". */
function isPatchedParameter({ message }: Problem, patched: PathSet): boolean {
  const [, field] = /(\S+) is a required parameter/.exec(message) ?? [];
  return field !== undefined && patched.leadsTo(field.split("."));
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

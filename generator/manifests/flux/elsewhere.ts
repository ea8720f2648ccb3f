// The variables of a file whose Flux Kustomization is not among the inputs, as when one folder is validated.
import { append, cached } from "../../base/lists.js";
import { valueAt } from "../../base/values.js";
import type { KnownObjects } from "../known-objects.js";
import { filesOf } from "../kustomize/target.js";
import type { Repository } from "../repository.js";
import type { Manifest } from "../types.js";
import type { VariableScope } from "../variables/index.js";
import { localTargetOf, sourcePathOf } from "./kustomization.js";
import { scopeOf } from "./variables.js";

const readers = new WeakMap<Repository, { byFile: Map<string, Manifest[]>; arePatched: boolean }>();

/**
 * Nothing when no Flux Kustomization of the repository fills in a file. They are taken as they are written, and a build
 * may yet change them, so a variable is known only where all give it one value, and none is ever undefined.
 */
export function scopeFromElsewhere(
  file: string,
  repository: Repository,
  known: KnownObjects,
): VariableScope | undefined {
  if (!file) return undefined;
  const { byFile, arePatched } = cached(readers, repository, () => {
    const byFile = new Map<string, Manifest[]>();
    for (const flux of known.writtenIn(repository, "Kustomization")) {
      const local = localTargetOf(flux, sourcePathOf(flux, repository, known), repository);
      for (const path of local ? filesOf(local.target) : []) append(byFile, path, flux);
    }
    return { byFile, arePatched: byFile.size > 0 && known.anyFileMentions(repository, "postBuild", "patch") };
  });
  const users = byFile.get(file) ?? [];
  if (!users.some(({ object }) => arePatched || valueAt(object, ["spec", "postBuild"]))) return undefined;
  const [first, ...others] = users.map((flux) => scopeOf(flux, repository, known).variables);
  const agreed = [...(first ?? [])].filter(
    ([name, { value }]) => !value?.includes("${") && others.every((each) => each.get(name)?.value === value),
  );
  return { variables: new Map(agreed), others: "unknown" };
}

// Which repository an Argo CD source is.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { applyMergePatch } from "../../../runtime/apply/merge-patch.js";
import type { Path } from "../../../runtime/result.js";
import { realPath } from "../../base/paths.js";
import { startsWith, textAt, valueAt } from "../../base/values.js";
import { readable } from "../../documents/text.js";
import type { BuildContext } from "../deployer.js";
import { fetched, fetchRepository, unchecked } from "../remote.js";
import { isSameRepository, type Repository } from "../repository.js";
import type { Build, Cluster, Manifest } from "../types.js";

/** One source of an Application, and what its objects have in common. */
export interface ApplicationSource {
  application: Manifest;
  field: Path;
  build: Build;
  cluster: Cluster | undefined;
}

/** A source is this repository when its URL is a remote of the clone, or else when one of its paths exists here. */
export function isHere(url: string, paths: string[], repository: Repository): boolean {
  const isFound = (path: string): boolean =>
    repository.fromTop(path) !== repository.top && existsSync(repository.fromTop(path));
  return repository.remotes().some((remote) => isSameRepository(remote, url)) || paths.some(isFound);
}

/** The repository of the source or generator at `field`. `paths` are some that it must have. */
export async function repositoryOf(
  installer: Manifest,
  field: Path,
  paths: string[],
  own: Repository,
  context: BuildContext,
): Promise<Repository> {
  const url = textAt(installer.object, ...field, "repoURL");
  if (isHere(url, paths, own) || context.urlsHere.has(url)) return own;
  if (installer.unknowns?.some(({ path }) => startsWith(path, field))) {
    throw unchecked(installer, "unknowable", `${installer.kind} whose source has an unknown variable`);
  }
  const revision = revisionOf(installer, field);
  const reference = /[*^~<>|]|\.x\b/.test(revision)
    ? { url, range: revision }
    : { url, ref: revision === "HEAD" ? undefined : revision };
  return fetched(installer, [...field, "repoURL"], "git repository", () => fetchRepository(reference, context));
}

export function revisionOf({ object }: Manifest, field: Path): string {
  const revision = valueAt(object, [...field, "targetRevision"]) ?? valueAt(object, [...field, "revision"]);
  return typeof revision === "string" || typeof revision === "number" ? String(revision) : "";
}

/** An Application with what the `.argocd-source` files in a source's folder override, as an image updater writes them. */
export function withOverrides(application: Manifest, field: Path, folder: string, repository: Repository): Manifest {
  const patches = [".argocd-source.yaml", `.argocd-source-${application.name}.yaml`]
    .map((name) => realPath(join(folder, name)))
    .filter(existsSync)
    .flatMap((path) => readable(repository.documentsAt(path)));
  if (patches.length === 0) return application;
  const object = structuredClone(application.object);
  const source = valueAt(object, field) as Record<string, unknown>;
  for (const { value } of patches) Object.assign(source, applyMergePatch(source, value));
  return { ...application, object };
}

import type { Path } from "../../../runtime/result.js";
import { originOf } from "../origins.js";
import type { Repository } from "../repository.js";
import type { FieldOrigin, Manifest } from "../types.js";
import { kustomizationIn, layersBelow, pluginEntriesOf, type Kustomization, type PathEntry } from "./kustomization.js";

/** A folder to build, as kustomize would or as an installer asks. */
export interface KustomizeTarget {
  repository: Repository;
  folder: string;
  /** Absent when the installer makes one up from the folder's files. */
  root: Kustomization | undefined;
  edit: RootEdit | undefined;
  /** Every kustomization of the build, the root last. */
  layers: Kustomization[];
  /** Every path that the build names. */
  entries: PathEntry[];
}

/** Flux and Argo CD change the folder's own kustomization before they build it. */
export interface RootEdit {
  installer: Manifest;
  /** Where the installer has its patches, images and the like, and where it names the folder. */
  settings: Path;
  pathField: Path;
  /** It sees no kustomization in the folder, and makes one up. */
  makesRoot?: boolean;
  /** The resources and components that it adds. A component has the role `other`. */
  added: PathEntry[];
  /** The kustomization that is built in the place of `own`. */
  apply(own: unknown): Record<string, unknown>;
}

export function targetOf(repository: Repository, folder: string, edit?: RootEdit): KustomizeTarget {
  const root = edit?.makesRoot ? undefined : kustomizationIn(repository, folder);
  const added = edit?.added ?? [];
  const below = layersBelow([...(root?.entries ?? []), ...added], repository, new Set([folder]));
  const layers = root ? [...below, root] : below;
  const entries = [...layers.flatMap((layer) => [...layer.entries, ...pluginEntriesOf(layer, repository)]), ...added];
  return { repository, folder, root, edit, layers, entries };
}

/** Every file that a build reads, the root's own first. */
export function filesOf({ layers, entries }: KustomizeTarget): string[] {
  return [
    ...layers.map(({ file }) => file).reverse(),
    ...entries.filter(({ found }) => found === "file").map(({ path }) => path),
  ];
}

/** Where to report what is about a build as a whole. */
export function originOfTarget({ root, edit }: KustomizeTarget): FieldOrigin | undefined {
  return root?.document ? { document: root.document, path: [] } : edit && originOf(edit.installer, edit.pathField);
}

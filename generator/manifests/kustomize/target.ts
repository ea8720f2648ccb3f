import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { fingerprint, getOwn, isObject } from "../../../runtime/objects.js";
import { isSkipped } from "../../sources/folder.js";
import { realPath } from "../inputs.js";
import { entryOf, movedTo, sortOf, type Entry, type Kustomization, type Repository } from "../repository.js";
import { listAt, textAt, valueAt } from "../../base/values.js";
import { originOf } from "../origins.js";
import type { Build, Manifest, FieldOrigin } from "../types.js";
import { pluginEntriesOf } from "./plugins.js";

/** A folder to build, as kustomize would or as a Flux Kustomization asks. */
export interface Target extends Build {
  folder: string;
  /** Absent when Flux makes one up from the folder's files. */
  root: Kustomization | undefined;
  flux: Manifest | undefined;
  /** What Flux adds to the root: the folder's files where there is no root, and components. */
  added: Entry[];
  /** Every kustomization of the build, the root last. */
  layers: Kustomization[];
  /** Every path that the build names. */
  entries: Entry[];
}

/** The fields of a Flux Kustomization that replace one of the kustomization's. */
const REPLACED = { targetNamespace: "namespace", namePrefix: "namePrefix", nameSuffix: "nameSuffix" };

export function targetOf(repository: Repository, folder: string, flux?: Manifest): Target {
  const root = repository.kustomizationIn(folder);
  const added = flux ? [...(root ? [] : scanned(repository, folder, flux)), ...componentsOf(flux, folder)] : [];
  const below = repository.layersBelow([...(root?.entries ?? []), ...added], new Set([folder]));
  const layers = root ? [...below, root] : below;
  const entries = [...layers.flatMap((layer) => [...layer.entries, ...pluginEntriesOf(layer, repository)]), ...added];
  const name = flux ? `Kustomization ${flux.namespace && `${flux.namespace}/`}${flux.name}` : repository.nameOf(folder);
  return { name, folder, root, flux, added, layers, entries };
}

/** Every file that a build reads. */
export function filesOf({ layers, entries }: Target): string[] {
  return [
    ...layers.map(({ file }) => file),
    ...entries.filter(({ found }) => found === "file").map(({ path }) => path),
  ];
}

/** Whether a build would use the network: for a remote base, or for a URL in the settings of a transformer. */
export function mayFetch({ layers, entries }: Target, repository: Repository): boolean {
  const settings = [
    ...layers.map(({ file }) => file),
    ...entries.filter(({ role, found }) => role === "other" && found === "file").map(({ path }) => path),
  ];
  return (
    entries.some(({ found }) => found === "remote") ||
    settings.some((path) => /\bpath["']?:\s*["']?https?:\/\//.test(repository.textAt(path)))
  );
}

/** Where to report what is about a build as a whole. */
export function spotOfTarget({ root, flux }: Target): FieldOrigin | undefined {
  return root?.document ? { document: root.document, path: [] } : flux && originOf(flux, ["spec", "path"]);
}

/** A text that two targets share when one build would repeat the other. */
export function identityOf({ folder, flux }: Target): string {
  const fields = ["components", "patches", "images", "postBuild", ...Object.keys(REPLACED)];
  return fingerprint([
    folder,
    flux?.document.file,
    flux?.name,
    ...fields.map((field) => valueAt(flux?.object, ["spec", field])),
  ]);
}

/**
 * The kustomization that Flux's controller builds, to be kept in `home`. The controller edits the folder's own file
 * rather than wrap it, so its components come before that file's patches.
 */
export function editedByFlux({ root, flux, added }: Target, home: string): object {
  const edited = root ? movedTo(root, home) : {};
  const spec = getOwn(flux?.object, "spec");
  const append = (field: string, items: unknown[]): void => {
    const own = edited[field] ?? [];
    // What is no list stays, for kustomize to refuse.
    if (items.length > 0 && Array.isArray(own)) edited[field] = [...(own as unknown[]), ...items];
  };
  for (const field of ["resources", "components"]) {
    const entries = added.filter(({ role }) => (role === "resource") === (field === "resources"));
    append(
      field,
      entries.map(({ found, text, path }) => (found === "remote" ? text : relative(home, path))),
    );
  }
  for (const [from, to] of Object.entries(REPLACED)) if (textAt(spec, from)) edited[to] = textAt(spec, from);
  const patches = listAt(spec, "patches").map((patch) => ({
    patch: getOwn(patch, "patch"),
    target: getOwn(patch, "target"),
  }));
  append("patches", patches);
  const images = listAt(spec, "images").filter(isObject);
  const isReplaced = (image: unknown): boolean => images.some(({ name }) => name === getOwn(image, "name"));
  if (images.length > 0)
    edited["images"] = [...listAt(edited, "images").filter((image) => !isReplaced(image)), ...images];
  return { apiVersion: "kustomize.config.k8s.io/v1beta1", ...edited, buildMetadata: ["originAnnotations"] };
}

function componentsOf(flux: Manifest, folder: string): Entry[] {
  const mayBeMissing = valueAt(flux.object, ["spec", "ignoreMissingComponents"]) === true;
  return listAt(flux.object, "spec", "components")
    .map((text, index) => entryOf("other", String(text), folder, originOf(flux, ["spec", "components", index])))
    .filter(({ found }) => !(mayBeMissing && found === "nothing"));
}

/** What Flux takes from a folder with no kustomization: its manifests, and the kustomizations in folders below. */
function scanned(repository: Repository, top: string, flux: Manifest): Entry[] {
  const spot = originOf(flux, ["spec", "path"]);
  const seen = new Set<string>();
  const visit = (path: string): string[] => {
    if (seen.has(realPath(path)) || repository.isIgnored(path)) return [];
    seen.add(realPath(path));
    // Other YAML would stop Flux, unless a .sourceignore hides it. Charts are rendered on their own.
    if (sortOf(path) !== "folder")
      return /\.ya?ml$/.test(path) && /\b(apiVersion|kind)["']?\s*:/.test(repository.textAt(realPath(path)))
        ? [path]
        : [];
    const kustomization = repository.kustomizationIn(realPath(path));
    if (kustomization) return repository.isIgnored(kustomization.file) ? [] : [path];
    const names = readdirSync(path).filter((name) => !isSkipped(name));
    return names.includes("Chart.yaml") ? [] : names.sort().flatMap((name) => visit(join(path, name)));
  };
  return visit(top).map((path) => entryOf("resource", path, top, spot));
}

// What Flux's controller makes of the kustomization in the folder that it applies.
import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { getOwn, isObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { realPath, typeOfPath, withSlashes } from "../../base/paths.js";
import { listAt, textAt, valueAt } from "../../base/values.js";
import { entryOf, kustomizationIn, type PathEntry } from "../kustomize/kustomization.js";
import type { RootEdit } from "../kustomize/target.js";
import { originOf } from "../origins.js";
import type { Repository } from "../repository.js";
import type { Manifest } from "../types.js";

/** The fields of a Flux Kustomization that replace one of the kustomization's. */
const REPLACED = { targetNamespace: "namespace", namePrefix: "namePrefix", nameSuffix: "nameSuffix" };

/** `isHidden` tells the files that never reach the controller. Those that it would otherwise have taken go in `hidden`. */
export function rootEditOf(
  flux: Manifest,
  folder: string,
  repository: Repository,
  isHidden: (path: string) => boolean,
): RootEdit & { hidden: string[] } {
  const spec = getOwn(flux.object, "spec");
  const hidden: string[] = [];
  const seen = new Set<string>();
  /** In a folder with no kustomization, it takes every YAML file, and the kustomizations in folders below. */
  const scan = (path: string): string[] => {
    if (seen.has(realPath(path)) || repository.isIgnored(path) || path.endsWith("/.git")) return [];
    seen.add(realPath(path));
    const isFolder = typeOfPath(path) === "folder" && repository.holds(realPath(path));
    const kustomization = isFolder ? kustomizationIn(repository, realPath(path)) : undefined;
    if (kustomization && !isHidden(join(path, kustomization.fileName)))
      return repository.isIgnored(kustomization.file) ? [] : [path];
    if (isFolder)
      return readdirSync(path)
        .sort()
        .flatMap((name) => scan(join(path, name)));
    if (/\.ya?ml$/.test(path) && isHidden(path)) hidden.push(realPath(path));
    return /\.ya?ml$/.test(path) && !isHidden(path) ? [path] : [];
  };
  const entry = (role: PathEntry["role"], text: string, field: Path): PathEntry =>
    entryOf(role, text, folder, originOf(flux, ["spec", ...field]), repository);
  const written = kustomizationIn(repository, folder);
  const makesRoot = !written || isHidden(join(folder, written.fileName));
  const resources = !makesRoot
    ? []
    : scan(folder).map((path) => entry("resource", `./${withSlashes(relative(folder, path))}`, ["path"]));
  const components = listAt(spec, "components")
    .map((text, index) => entry("other", String(text), ["components", index]))
    .filter(({ found }) => !(found === "nothing" && getOwn(spec, "ignoreMissingComponents") === true));

  const apply = (own: unknown): Record<string, unknown> => {
    const edited = {
      apiVersion: "kustomize.config.k8s.io/v1beta1",
      kind: "Kustomization",
      ...(readLeniently(own).value as object),
    } as Record<string, unknown>;
    // Flux writes this so that an empty folder builds, and it then applies to what components add.
    if (makesRoot && resources.length === 0) edited["namespace"] = "_placeholder";
    for (const [from, to] of Object.entries(REPLACED)) if (textAt(spec, from)) edited[to] = textAt(spec, from);
    const patches = listAt(spec, "patches").map((patch) => ({
      patch: getOwn(patch, "patch"),
      target: getOwn(patch, "target"),
    }));
    // What is no list stays, for kustomize to refuse.
    if (patches.length > 0 && Array.isArray(edited["patches"] ?? []))
      edited["patches"] = [...listAt(edited, "patches"), ...patches];
    const images = listAt(edited, "images");
    for (const image of listAt(spec, "images")) {
      const index = images.findIndex((other) => valueAt(other, ["name"]) === valueAt(image, ["name"]));
      images[index === -1 ? images.length : index] = image;
    }
    return { ...edited, ...(images.length > 0 && { images }) };
  };
  return {
    installer: flux,
    settings: ["spec"],
    pathField: ["spec", "path"],
    added: [...resources, ...components],
    apply,
    makesRoot,
    hidden,
  };
}

/** The fields that a kustomization has. `*` is any key or item, and what has no shape here is taken as it is. */
type FieldShape = "text" | "any" | { [key: string]: FieldShape };

const fields = (shape: FieldShape, names: string): Record<string, FieldShape> =>
  Object.fromEntries(names.split(" ").map((name) => [name, shape]));
const TEXTS = { "*": "text" } as const;
const PATCHES = {
  "*": {
    ...fields("text", "path patch"),
    options: "any",
    target: fields("text", "group version kind name namespace labelSelector annotationSelector"),
  },
} as const;
const OPTIONS = { ...fields(TEXTS, "labels annotations"), ...fields("any", "disableNameSuffixHash immutable") };
const GENERATOR = {
  ...fields("text", "name namespace behavior env"),
  ...fields(TEXTS, "literals files envs"),
  options: OPTIONS,
};
const IMAGES = { "*": fields("text", "name newName newTag tagSuffix digest") };
const KUSTOMIZATION: FieldShape = {
  ...fields("text", "apiVersion kind namePrefix nameSuffix namespace"),
  ...fields(
    TEXTS,
    "resources bases components crds configurations generators transformers validators patchesStrategicMerge",
  ),
  ...fields(TEXTS, "commonLabels commonAnnotations buildMetadata openapi"),
  ...fields("any", "metadata replacements vars sortOptions helmGlobals helmCharts helmChartInflationGenerator"),
  ...fields(PATCHES, "patches patchesJson6902"),
  ...fields(IMAGES, "images imageTags"),
  labels: { "*": { pairs: TEXTS, ...fields("any", "includeSelectors includeTemplates fields") } },
  replicas: { "*": { name: "text", count: "any" } },
  configMapGenerator: { "*": GENERATOR },
  secretGenerator: { "*": { ...GENERATOR, type: "text" } },
  generatorOptions: OPTIONS,
};

/** Unlike kustomize, the controller takes a number or a boolean for text, and drops a field that it does not know. */
export function readLeniently(
  value: unknown,
  shape: FieldShape = KUSTOMIZATION,
  path: Path = [],
  dropped: Path[] = [],
): { value: unknown; dropped: Path[] } {
  const read = (inner: unknown, innerShape: FieldShape, step: string | number): unknown =>
    readLeniently(inner, innerShape, [...path, step], dropped).value;
  if (shape === "text")
    return { value: ["number", "bigint", "boolean"].includes(typeof value) ? String(value) : value, dropped };
  if (shape !== "any" && Array.isArray(value))
    return { value: value.map((item, index) => read(item, shape["*"] ?? "any", index)), dropped };
  if (shape === "any" || !isObject(value)) return { value, dropped };
  const entries = Object.entries(value).flatMap(([key, inner]) => {
    const name = shape["*"] ? "*" : Object.keys(shape).find((each) => each.toLowerCase() === key.toLowerCase());
    if (name === undefined) dropped.push([...path, key]);
    return name === undefined ? [] : [[name === "*" ? key : name, read(inner, shape[name] as FieldShape, key)]];
  });
  return { value: Object.fromEntries(entries), dropped };
}

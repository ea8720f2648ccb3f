import { isObject } from "../../../runtime/objects.js";
import { mapAt, valueAt } from "../../base/values.js";
import { isOddEntry, originOf } from "../origins.js";
import { withObject } from "../read.js";
import type { Manifest } from "../types.js";

/** An object with the labels and annotations that a Flux Kustomization or HelmRelease gives to all of its own. */
export function withCommonMetadata(manifest: Manifest, installer: Manifest): Manifest {
  const common = mapAt(installer.object, "spec", "commonMetadata");
  const fields = ["labels", "annotations"].filter((field) => Object.keys(mapAt(common, field)).length > 0);
  const { metadata } = manifest.object;
  if (fields.length === 0 || !isObject(metadata)) return manifest;
  const merged = Object.fromEntries(
    fields.map((field) => [field, { ...mapAt(metadata, field), ...mapAt(common, field) }]),
  );
  const unknowns = (installer.unknowns ?? [])
    .filter(({ path }) => path[1] === "commonMetadata")
    .map((unknown) => ({ ...unknown, path: ["metadata", ...unknown.path.slice(2)] }));
  return {
    ...withObject(manifest, { ...manifest.object, metadata: { ...metadata, ...merged } }),
    unknowns: [...(manifest.unknowns ?? []), ...unknowns],
    trace({ path, ...more }) {
      const [first, field = "", named] = path;
      const entries = Object.entries(
        first === "metadata" && fields.includes(String(field)) ? mapAt(common, field) : {},
      );
      const key = named ?? entries.find(([each, value]) => isOddEntry(each, value))?.[0] ?? "";
      const isCommon = entries.length > 0 && valueAt(common, [field, key]) !== undefined;
      return isCommon ? originOf(installer, ["spec", "commonMetadata", field, key]) : originOf(manifest, path, more);
    },
  };
}

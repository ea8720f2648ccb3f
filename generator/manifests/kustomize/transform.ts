// kustomize on objects in memory, as a Flux HelmRelease's post-renderers use it.
import { printJson } from "../../../runtime/json.js";
import type { Path } from "../../../runtime/result.js";
import { valueAt } from "../../base/values.js";
import type { BuildContext } from "../deployer.js";
import { originOf, titleOf } from "../origins.js";
import { withObject } from "../read.js";
import { failed } from "../remote.js";
import type { Manifest } from "../types.js";
import { readOutput } from "./output.js";
import { patchesIn } from "./patches.js";
import { runKustomize } from "./program.js";
import { tracePatches } from "./trace.js";

/** Applies the patches and images that an installer has at `settings`. A field that they leave alone keeps its trace. */
export async function transform(
  manifests: Manifest[],
  installer: Manifest,
  settings: Path,
  context: BuildContext,
): Promise<Manifest[]> {
  const { patches, images } = (valueAt(installer.object, settings) ?? {}) as Record<string, unknown>;
  if (manifests.length === 0 || (!patches && !images)) return manifests;
  const byPlace = new Map(manifests.map((manifest, index) => [`tree/${index}.yaml`, manifest]));
  const files = new Map(Array.from(byPlace, ([place, { object }]) => [place, printJson(object)]));
  files.set(
    "tree/kustomization.yaml",
    printJson({ resources: manifests.map((_, index) => `${index}.yaml`), patches, images }),
  );
  const output = await runKustomize(
    { files, root: "tree", needsSchema: true },
    [],
    originOf(installer, settings),
    context,
  );
  if (typeof output !== "string") {
    const isSecret = installer.secrets ?? manifests.some(({ kind, secrets }) => kind === "Secret" || secrets);
    const hidden =
      "what kustomize says is hidden, as the release holds a Secret; to see it, run kustomize with these patches on what helm template gives";
    const cause = isSecret ? hidden : output.text;
    throw failed(installer, settings, `the post-renderer of ${titleOf(installer)} fails: ${cause}`);
  }
  return readOutput(output, installer.document.file).printed.map(({ manifest: { object }, place }) => {
    const before = byPlace.get(place ?? "") as Manifest;
    return {
      ...withObject(before, object),
      trace: ({ path, ...more }) =>
        tracePatches(object, before.object, patchesIn(installer, settings), { path, ...more }) ??
        originOf(before, path, more),
    };
  });
}

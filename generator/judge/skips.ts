import { selected } from "../model/selection.js";
import { groupOf } from "../manifests/read.js";
import type { Manifest } from "../manifests/types.js";

/** Tells the manifests whose kind matches one of some globs, which are written as for `--exclude`. */
export function kindSkipper(globs: string[]): (manifest: Manifest) => boolean {
  // kubeconform's users write a list with commas, and a core kind as `v1/Secret`.
  const exclude = globs
    .flatMap((glob) => (/[{(]/.test(glob) ? glob : glob.split(",")))
    .map((glob) => glob.trim().replace(/^\/?(?=v1\/[^/]+$)/, "core/"));
  const answers = new Map<string, boolean>();
  return ({ apiVersion, kind }) => {
    if (exclude.length === 0 || !apiVersion || !kind) return false;
    const key = `${apiVersion}/${kind}`;
    const origin = { file: "", format: "crd", source: { name: "" } } as const;
    const heading = {
      group: groupOf(apiVersion),
      version: apiVersion.slice(apiVersion.indexOf("/") + 1),
      kind,
      flavor: "custom" as const,
      origin,
    };
    if (!answers.has(key)) answers.set(key, selected([heading], { exclude }).length === 0);
    return answers.get(key) === true;
  };
}

// What an object's deployer does that the server would not.
import { markOf } from "../manifests/read.js";
import type { Manifest } from "../manifests/types.js";
import { issueAt } from "./faults.js";
import type { Fault, Subject } from "./types.js";

export function deployerFaults({ manifest, definition }: Subject): Fault[] {
  const { build, namespace } = manifest;
  if (namespace || build?.namespace !== "" || definition?.resource?.scope !== "Namespaced") return [];
  const message = `is required, as ${build.name} gives its objects none; set it here, or as the namespace that they go to`;
  return [issueAt("deployer", "Required", ["metadata", "namespace"], message)];
}

/** The events at which Argo CD or Helm creates an object. It is empty for all but hooks. */
export function hookOf(manifest: Manifest): string {
  return markOf(manifest, "argocd.argoproj.io/hook") || markOf(manifest, "helm.sh/hook");
}

/** Whether an object that cannot be updated is deleted and created again, as a hook always is. */
export function isReplaceable(manifest: Manifest): boolean {
  const { build } = manifest;
  const mark = (key: string): string => markOf(manifest, key);
  if (build?.forces) return true;
  if (build?.deployer === "flux") return mark("kustomize.toolkit.fluxcd.io/force").toLowerCase() === "enabled";
  if (build?.deployer !== "argo") return build?.isHelmRelease === true && mark("helm.sh/hook") !== "";
  const options = mark("argocd.argoproj.io/sync-options");
  return (options.includes("Force=true") && options.includes("Replace=true")) || hookOf(manifest) !== "";
}

import type { Definition } from "./types.js";

/** 31 for Kubernetes `1.31`. */
export function minorOf(release: string): number {
  return parseInt(release.slice(release.indexOf(".") + 1));
}

/** A CRD's group has a dot, and only Kubernetes' own end in `k8s.io`. This spares custom kinds a look at the shipped data. */
export function mayBeBuiltin(apiVersion: string): boolean {
  return !apiVersion.includes(".") || apiVersion.includes(".k8s.io/");
}

/** Sets the release that the user asked for. A built-in kind that states its own keeps it, since its fields are that one's. */
export function judgeBy(definition: Definition, release: string): void {
  if (definition.flavor === "custom") definition.kubernetesVersion = release;
  if (definition.flavor === "builtin") definition.kubernetesVersion ??= release;
}

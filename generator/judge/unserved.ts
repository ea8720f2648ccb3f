import { mayBeBuiltin, minorOf } from "../model/releases.js";
import type { SchemaSet } from "../pipeline/schema-set.js";
import { lifecycleOf, shippedData } from "../sources/kubernetes/data.js";

/** Why the release that judges does not serve a version of a built-in kind that another release does. */
export function whyUnserved(schemas: SchemaSet, apiVersion: string, kind: string): string | undefined {
  if (!mayBeBuiltin(apiVersion)) return undefined;
  const release = schemas.release();
  const { removed, successor, optional } = lifecycleOf(apiVersion, kind) ?? {};
  if (optional?.includes(release)) return undefined;
  const served = shippedData().kinds.filter((row) => row.kind === kind);
  if (removed && minorOf(removed) <= minorOf(release)) {
    const group = apiVersion.slice(0, apiVersion.indexOf("/") + 1);
    const heir = served.find((row) => row.apiVersion.startsWith(group) && row.releases.includes(release));
    const next = successor ?? (heir && `${heir.apiVersion} ${kind}`);
    return `${apiVersion} ${kind} was removed in Kubernetes ${removed}${next ? `; use ${next}` : ", and has no successor"}`;
  }
  const first = served.find((row) => row.apiVersion === apiVersion)?.releases[0];
  const isNewer = first && first !== shippedData().releases[0] && minorOf(first) > minorOf(release);
  return isNewer ? `${apiVersion} ${kind} is served from Kubernetes ${first} on, and this is ${release}` : undefined;
}

/** Whether a cluster could serve a built-in kind that is off by default. */
export function isOptional(schemas: SchemaSet, apiVersion: string, kind: string): boolean {
  return mayBeBuiltin(apiVersion) && lifecycleOf(apiVersion, kind)?.optional?.includes(schemas.release()) === true;
}

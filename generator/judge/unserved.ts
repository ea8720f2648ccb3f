import { mayBeBuiltin, minorOf } from "../model/releases.js";
import type { SchemaSet } from "../pipeline/schema-set.js";
import { isOptionalIn, lifecycleOf, shippedData } from "../sources/kubernetes/data.js";

/** Why the release that judges does not serve a version of a built-in kind that another release does. */
export function whyUnserved(schemas: SchemaSet, apiVersion: string, kind: string): string | undefined {
  if (!mayBeBuiltin(apiVersion)) return undefined;
  const release = schemas.release();
  const { removed, successor } = lifecycleOf(apiVersion, kind) ?? {};
  if (isOptionalIn(release, apiVersion, kind)) return undefined;
  const served = shippedData().kinds.filter((row) => row.kind === kind);
  if (removed && minorOf(removed) <= minorOf(release)) {
    const group = apiVersion.slice(0, apiVersion.indexOf("/") + 1);
    const heir = served.find((row) => row.apiVersion.startsWith(group) && row.releases.includes(release));
    const next = successor ?? (heir && `${heir.apiVersion} ${kind}`);
    const mayStillHaveIt = minorOf(removed) > minorOf(shippedData().releases[0] ?? "");
    const advice = next ? `; use ${next}` : ", and has no successor";
    return `${apiVersion} ${kind} was removed in Kubernetes ${removed}${advice}${mayStillHaveIt ? releaseNote(schemas) : ""}`;
  }
  const first = served.find((row) => row.apiVersion === apiVersion)?.releases[0];
  const isNewer = first && first !== shippedData().releases[0] && minorOf(first) > minorOf(release);
  return isNewer ? `${apiVersion} ${kind} is served from Kubernetes ${first} on, and this is ${release}` : undefined;
}

/** Whether a cluster could serve a built-in kind that is off by default. */
export function isOptional(schemas: SchemaSet, apiVersion: string, kind: string): boolean {
  return mayBeBuiltin(apiVersion) && isOptionalIn(schemas.release(), apiVersion, kind);
}

/** The end of a message about something that the default release lacks, and the user's own may have. */
export function releaseNote(schemas: SchemaSet): string {
  if (!schemas.usesDefaultRelease()) return "";
  return ` (judged by Kubernetes ${schemas.release()}; for another release, give --kubernetes-version)`;
}

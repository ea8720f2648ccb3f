// The kinds that set up admission. This module is small, since every run loads it to learn whether it needs the rest.
import { mapAt } from "../../base/values.js";
import type { Manifest } from "../../manifests/types.js";

export const POD_SECURITY = "pod-security.kubernetes.io/";

/** A file that holds none of these words sets up no admission. */
export const ADMISSION_WORDS = ["AdmissionPolicy", POD_SECURITY];

export const POLICY_KIND = /^(Validating|Mutating)AdmissionPolicy(Binding)?$/;

export function isPolicyOrBinding({ apiVersion, kind }: Pick<Manifest, "apiVersion" | "kind">): boolean {
  return apiVersion.startsWith("admissionregistration.k8s.io/") && POLICY_KIND.test(kind);
}

export function isNamespace({ apiVersion, kind }: Manifest): boolean {
  return apiVersion === "v1" && kind === "Namespace";
}

export function setsUpAdmission(manifest: Manifest): boolean {
  if (!isNamespace(manifest)) return isPolicyOrBinding(manifest);
  return Object.keys(mapAt(manifest.object, "metadata", "labels")).some((key) => key.startsWith(POD_SECURITY));
}

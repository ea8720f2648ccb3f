// The server's words for the faults of metadata, which all kinds share.
import { goJson } from "../apply/values.js";
import type { Issue } from "../result.js";
import { isQualifiedName } from "../validate/metadata.js";
import { labelValueFaults, qualifiedNameFaults, subdomainFaults } from "./text-faults.js";

/** Nothing for a fault that is not among the common ones. `added` are the finalizers that an update brings. */
export function metadataWording({ path, reason }: Issue, value: unknown, added: string[]): string | undefined {
  const [, field, key] = path.slice(path.lastIndexOf("metadata"));
  const refuse = (text: unknown, why: string | undefined): string | undefined =>
    why && `Invalid value: ${goJson(text)}: ${why}`;
  if (field === "name" && reason === "Required") return "Required value: name or generateName is required";
  if (field === "name" && typeof value === "string") return refuse(value, subdomainFaults(value)[0]);
  if (field === "uid" || field === "deletionTimestamp" || field === "deletionGracePeriodSeconds") {
    return refuse(value, "field is immutable");
  }
  if (field === "finalizers" && reason === "Forbidden") {
    const names = Array.from(new Set(added), goJson).sort().join(", ");
    return `Forbidden: no new finalizers can be added if the object is being deleted, found new finalizers []string{${names}}`;
  }
  if ((field !== "labels" && field !== "annotations") || typeof key !== "string") return undefined;
  const name = field === "labels" ? key : key.toLowerCase();
  if (!isQualifiedName(name)) return refuse(key, qualifiedNameFaults(name)[0]);
  return field === "labels" && typeof value === "string" ? refuse(value, labelValueFaults(value)[0]) : undefined;
}

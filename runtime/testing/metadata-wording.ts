// The server's words for the faults of metadata, which all kinds share.
import { goJson } from "../apply/values.js";
import type { Issue } from "../result.js";
import { DNS_SUBDOMAIN, isQualifiedName, LABEL_VALUE } from "../validate/metadata.js";

const ENDS = "and must start and end with an alphanumeric character";
const NAME_PART = `name part must consist of alphanumeric characters, '-', '_' or '.', ${ENDS} (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')`;
const VALUE = `a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', ${ENDS} (e.g. 'MyValue',  or 'my_value',  or '12345', regex used for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')`;
const SUBDOMAIN = `a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', ${ENDS} (e.g. 'example.com', regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')`;

/** Nothing for a fault that is not among the common ones. `added` are the finalizers that an update brings. */
export function metadataWording({ path, reason }: Issue, value: unknown, added: string[]): string | undefined {
  const [, field, key] = path.slice(path.lastIndexOf("metadata"));
  const refuse = (text: unknown, why: string): string => `Invalid value: ${goJson(text)}: ${why}`;
  if (field === "name" && reason === "Required") return "Required value: name or generateName is required";
  if (field === "name" && typeof value === "string")
    return DNS_SUBDOMAIN.test(value) ? undefined : refuse(value, SUBDOMAIN);
  if (field === "uid" || field === "deletionTimestamp" || field === "deletionGracePeriodSeconds") {
    return refuse(value, "field is immutable");
  }
  if (field === "finalizers" && reason === "Forbidden") {
    const names = Array.from(new Set(added), goJson).sort().join(", ");
    return `Forbidden: no new finalizers can be added if the object is being deleted, found new finalizers []string{${names}}`;
  }
  if ((field !== "labels" && field !== "annotations") || typeof key !== "string") return undefined;
  if (!LABEL_VALUE.test(key.slice(key.indexOf("/") + 1))) return refuse(key, NAME_PART);
  if (field !== "labels" || !isQualifiedName(key) || typeof value !== "string") return undefined;
  return refuse(value, LABEL_VALUE.test(value) ? "must be no more than 63 characters" : VALUE);
}

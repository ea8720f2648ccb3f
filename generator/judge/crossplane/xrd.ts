// The server accepts nearly any XRD. It is the CRDs that Crossplane makes of it that it may refuse.

import { fieldName } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { unlessBadInput } from "../../base/errors.js";
import { distinctBy } from "../../base/lists.js";
import { mapAt, startsWith } from "../../base/values.js";
import { groupOf, withObject } from "../../manifests/read.js";
import { Cursor } from "../../parser/cursor.js";
import { crdsOfXrd } from "../../parser/kubernetes/xrd.js";
import { identityOf, isIssue, issueAt } from "../faults.js";
import type { Fault, Subject } from "../types.js";

/** `judge` is given each CRD as a subject of its own, but for its definition. */
export function xrdFaults(subject: Subject, judge: (crd: Subject) => Fault[]): Fault[] {
  const { manifest, old } = subject;
  const { apiVersion, kind, document, object } = manifest;
  if (kind !== "CompositeResourceDefinition" || groupOf(apiVersion) !== "apiextensions.crossplane.io") return [];
  const stored = old ? crdsOf(new Cursor(document, old)) : [];
  const faults = crdsOf(new Cursor(document, object)).flatMap((crd, index) =>
    judge({ ...subject, manifest: withObject(manifest, crd), old: stored[index] })
      .filter((fault) => isIssue(fault) || fault.field)
      .map((fault) => inXrd(fault, index > 0)),
  );
  return distinctBy([...clashingNames(object), ...faults], identityOf);
}

/** None for an XRD that cannot be read, which `definitionFaults` reports. */
function crdsOf(xrd: Cursor): Record<string, unknown>[] {
  return unlessBadInput(() => crdsOfXrd(xrd)) ?? [];
}

function inXrd(fault: Fault, isOfClaim: boolean): Fault {
  let path: Path = fault.path;
  if (isOfClaim && startsWith(path, ["spec", "names"])) path = path.with(1, "claimNames");
  if (isOfClaim && startsWith(path, ["metadata", "name"])) path = ["spec", "claimNames", "plural"];
  const isOfVersions = fieldName(path) === "spec.versions";
  const where = `in the CRD that Crossplane makes of it${isOfVersions ? ", which stores the referenceable version" : ""}`;
  return {
    ...fault,
    path,
    field: fieldName(path),
    message: `${fault.message} (${where})`,
    // Crossplane drops a keyword that it does not know before the server sees it.
    ...(fault.reason === "UnknownField" && { severity: "warning" }),
  };
}

function clashingNames(xrd: unknown): Fault[] {
  const [names, claimNames] = [mapAt(xrd, "spec", "names"), mapAt(xrd, "spec", "claimNames")];
  return ["kind", "plural", "singular", "listKind"]
    .filter((key) => claimNames[key] && claimNames[key] === names[key])
    .map((key) =>
      issueAt("definition", "Duplicate", ["spec", "claimNames", key], `must differ from spec.names.${key}`),
    );
}

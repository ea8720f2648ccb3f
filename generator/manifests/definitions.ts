import { unlessBadInput } from "../base/errors.js";
import { listAt, textAt, valueAt } from "../base/values.js";
import type { Definition } from "../model/types.js";
import { readCrd } from "../parser/kubernetes/crd.js";
import { Cursor } from "../parser/cursor.js";
import { readMrd, readXrd } from "../parser/kubernetes/xrd.js";
import { groupOf } from "./read.js";
import type { Manifest } from "./types.js";

const READERS = new Map([
  ["apiextensions.k8s.io/CustomResourceDefinition", readCrd],
  ["apiextensions.crossplane.io/CompositeResourceDefinition", readXrd],
  ["apiextensions.crossplane.io/ManagedResourceDefinition", readMrd],
]);

export const DEFINITION_KINDS = [...READERS.keys()].map((id) => id.replace(/.*\//, ""));

export function isDefinitionKind({ apiVersion, kind }: Manifest): boolean {
  return READERS.has(`${groupOf(apiVersion)}/${kind}`);
}

/** What a manifest defines, when it is a CRD or one of Crossplane's definitions. Throws `InputError` when it is a faulty one. */
export function readDefinitions({ apiVersion, kind, document, object }: Manifest): Definition[] {
  const read = READERS.get(`${groupOf(apiVersion)}/${kind}`);
  return (
    read?.(new Cursor(document, object), { file: document.file, format: "crd", source: { name: document.file } }) ?? []
  );
}

/** A kind, and the manifest that defines it, if one does. */
export interface Defined {
  definition: Definition;
  manifest?: Manifest;
}

/** The kinds that some manifests define. A faulty definition is passed over, as the judge reports it. */
export function definitionsAmong(manifests: Manifest[]): Defined[] {
  return manifests.flatMap(
    (manifest) =>
      unlessBadInput(() => readDefinitions(manifest))?.map((definition) => ({ definition, manifest })) ?? [],
  );
}

/** What a CRD serves, each as `<apiVersion>/<Kind>`. It reads no schema. */
export function servedBy(crd: unknown): string[] {
  const [group, kind] = [textAt(crd, "spec", "group"), textAt(crd, "spec", "names", "kind")];
  return listAt(crd, "spec", "versions")
    .filter((version) => valueAt(version, ["served"]) !== false)
    .map((version) => `${group}/${textAt(version, "name")}/${kind}`)
    .filter((id) => /^[\w.-]+\/\w+\/\w+$/.test(id));
}

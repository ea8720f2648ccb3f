import { InputError } from "../base/errors.js";
import type { Definition } from "../model/types.js";
import { readCrd } from "../parser/kubernetes/crd.js";
import { Cursor } from "../parser/cursor.js";
import { readMrd, readXrd } from "../parser/kubernetes/xrd.js";
import type { SourceFile } from "../sources/types.js";
import { groupOf, mentions, readManifests } from "./read.js";
import type { Manifest } from "./types.js";

const READERS = new Map([
  ["apiextensions.k8s.io/CustomResourceDefinition", readCrd],
  ["apiextensions.crossplane.io/CompositeResourceDefinition", readXrd],
  ["apiextensions.crossplane.io/ManagedResourceDefinition", readMrd],
]);
const KIND_SUFFIX = "ResourceDefinition";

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

/** The kinds that some manifests define themselves, as a rendered chart does. Faulty definitions are passed over. */
export function definitionsAmong(files: SourceFile[], built: Manifest[] = []): Definition[] {
  const definitions: Definition[] = [];
  for (const manifest of [...readManifests(files.filter((file) => mentions(file, KIND_SUFFIX))), ...built]) {
    try {
      if (!(manifest instanceof InputError)) definitions.push(...readDefinitions(manifest));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return definitions;
}

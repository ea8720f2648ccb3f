import { InputError } from "../../base/errors.js";
import { definitionId, groupName } from "../../model/query.js";
import type { Heading } from "../../model/selection.js";
import type { Emitter } from "../kit/emitter.js";
import { SchemaWriter } from "./schema-writer.js";

/** A JSON Schema for each kind, in the layout of a catalog, for editors and for kubeconform. */
export const jsonSchemaEmitter: Emitter = {
  name: "json-schema",
  // The cache already tells one crd-gen from another.
  cacheKey: "",
  check: refuseClashingPaths,
  emitDefinition(definition) {
    if (definition.operations) return {};
    const writer = new SchemaWriter(definition);
    const content = `${JSON.stringify(writer.document(), null, 2)}\n`;
    return { files: [{ path: schemaPath(definition), content }], warnings: [...writer.warnings] };
  },
};

function schemaPath({ group, version, kind }: Pick<Heading, "group" | "version" | "kind">): string {
  return `${groupName(group)}/${kind.toLowerCase()}${version && `_${version}`}.json`;
}

function refuseClashingPaths(kinds: Heading[]): void {
  const owners = new Map<string, Heading>();
  for (const kind of kinds.filter(({ isOperations }) => !isOperations)) {
    const other = owners.get(schemaPath(kind));
    owners.set(schemaPath(kind), kind);
    if (!other) continue;
    throw new InputError(`${definitionId(kind)} would share ${schemaPath(kind)} with ${other.kind}`, {
      file: kind.origin.file,
      hint: "Leave one out with --exclude.",
    });
  }
}

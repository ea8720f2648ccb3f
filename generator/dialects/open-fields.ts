// A user's word on what a field holds that its CRD leaves open, such as a HelmRelease's `spec.values`.
import { nearest } from "../../runtime/suggest.js";
import { InputError } from "../base/errors.js";
import type { FieldDescription } from "../model/facts.js";
import { fieldOf, formatGroupKind, visitFields } from "../model/query.js";
import type { Definition, Field, Type } from "../model/types.js";

export function describeOpenFields(definition: Definition, descriptions: FieldDescription[]): void {
  const own = descriptions.filter(({ kind }) => kind === formatGroupKind(definition));
  const schemas = own.flatMap(({ field: path, schema }) => {
    const field = openFieldAt(definition, path);
    // Each version of the kind gets the schema's module beside its own.
    return field ? (field.describedBy = { ...schema, group: definition.group, version: definition.version }) : [];
  });
  if (schemas.length > 0) definition.describedSchemas = schemas;
}

/** Throws for a description of one of these kinds that fits none of its versions. */
export function checkOpenFields(definitions: Definition[], descriptions: FieldDescription[]): void {
  for (const { kind, field } of descriptions) {
    const versions = definitions.filter((definition) => formatGroupKind(definition) === kind);
    if (versions.length === 0 || versions.some((definition) => openFieldAt(definition, field))) continue;
    const paths: string[] = [];
    for (const definition of versions) visitFields(definition, (_, path) => void paths.push(path.join(".")));
    const guess = nearest(
      field,
      paths.filter((path) => versions.some((definition) => openFieldAt(definition, path))),
    );
    throw new InputError(`fields: ${kind} has no open field at ${field}`, {
      hint: guess
        ? `Did you mean ${guess}?`
        : "Give the path, without indexes, of a field that takes any value and declares none.",
    });
  }
}

/** It does not follow `$ref`s, as a schema would spread to every other use of a shared type. */
function openFieldAt({ root }: Definition, path: string): Field | undefined {
  let field: Field | undefined;
  for (const [index, name] of path.split(".").entries())
    field = fieldOf(index === 0 ? root : field && innermost(field.type), name);
  const type = field && innermost(field.type);
  const isOpen = type?.type === "unknown" || (type?.type === "object" && type.fields.length === 0);
  return isOpen && type.preserveUnknown ? field : undefined;
}

function innermost(type: Type): Type {
  return type.type === "list" ? innermost(type.items) : type.type === "map" ? innermost(type.values) : type;
}

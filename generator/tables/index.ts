import { ALL_PARTS } from "../../runtime/all-parts.js";
import * as BUILTIN_PARTS from "../../runtime/builtin/all.js";
import type { KindTable } from "../../runtime/table.js";
import type { Definition } from "../model/types.js";
import { builtinPartOf, releaseOf } from "./builtin.js";
import { patternCompiler } from "./cel/patterns.js";
import { SchemaBuilder, tableSettings } from "./schema-builder.js";
import type { Schema } from "../../runtime/schema.js";

export function schemaOf(definition: Definition): Schema {
  return new SchemaBuilder(definition).of(definition.root);
}

/** The table for running the engine straight from the model. Unlike generated code's, it takes any pattern in a rule. */
export function liveTable(definition: Definition): KindTable {
  const { group, version, kind, resource } = definition;
  if (!resource) throw new Error(`${kind} is not a Kubernetes kind`);
  const names = { group, version, kind, plural: resource.plural, scope: resource.scope };
  const listKind = resource.listKind === `${kind}List` ? {} : { listKind: resource.listKind };
  const builtin = builtinPartOf(definition);
  const parts = builtin
    ? [...ALL_PARTS, BUILTIN_PARTS[builtin.name as keyof typeof BUILTIN_PARTS]]
    : [...ALL_PARTS, patternCompiler];
  const settings = { ...tableSettings(definition), ...releaseOf(definition) };
  return {
    ...names,
    ...listKind,
    ...settings,
    schema: new SchemaBuilder(definition, !builtin).of(definition.root),
    parts,
  };
}

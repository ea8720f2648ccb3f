import * as BUILTIN_PARTS from "../../runtime/builtin/all.js";
import type { KindTable } from "../../runtime/table.js";
import type { Definition } from "../model/types.js";
import { builtinPartOf } from "./builtin.js";
import { tableWith } from "./live.js";
import { SchemaBuilder } from "./schema-builder.js";
import type { Schema } from "../../runtime/schema.js";

export function schemaOf(definition: Definition): Schema {
  return new SchemaBuilder(definition).of(definition.root);
}

/** The table for running the engine straight from the model. Unlike generated code's, it takes any pattern in a rule. */
export function liveTable(definition: Definition): KindTable {
  const builtin = builtinPartOf(definition);
  return tableWith(definition, builtin && BUILTIN_PARTS[builtin.name as keyof typeof BUILTIN_PARTS]);
}

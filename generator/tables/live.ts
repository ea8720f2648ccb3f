import { ALL_PARTS } from "../../runtime/all-parts.js";
import type { KindTable } from "../../runtime/table.js";
import type { Part } from "../../runtime/validate/part.js";
import { reachableTypes } from "../model/query.js";
import type { Definition } from "../model/types.js";
import { releaseOf } from "./builtin.js";
import { patternCompiler } from "./cel/patterns.js";
import { SchemaBuilder, servingOf, tableSettings } from "./schema-builder.js";

/** As `liveTable`, for a caller that loads the checks of a built-in kind only when it meets one. */
export function tableWith(definition: Definition, builtinChecks: Part | undefined): KindTable {
  const { group, version, kind, resource } = definition;
  if (!resource) throw new Error(`${kind} is not a Kubernetes kind`);
  const names = { group, version, kind, plural: resource.plural, scope: resource.scope };
  const listKind = resource.listKind === `${kind}List` ? {} : { listKind: resource.listKind };
  const settings = { ...tableSettings(definition), ...releaseOf(definition), ...servingOf(definition) };
  // Rules are looked for all over an object whose schema is linked lazily, as that of a built-in kind is.
  const hasRules = [...reachableTypes(definition)].some(({ rules }) => rules);
  const parts = [
    ...ALL_PARTS.filter((part) => hasRules || !part.checkRules),
    patternCompiler,
    ...(builtinChecks ? [builtinChecks] : []),
  ];
  const schema = new SchemaBuilder(definition, parts).of(definition.root);
  return { ...names, ...listKind, ...settings, schema, parts };
}

// The server's verdict on a CustomResourceDefinition. Generated code checks all but the schemas.
import { definitionRules } from "../../../runtime/builtin/definitions.js";
import { ifNew } from "../../../runtime/builtin/changes.js";
import type { Field, FieldRule } from "../../../runtime/builtin/field.js";
import { builtinKind } from "../../../runtime/builtin/kind.js";
import { each, maxItems, required, since, unique } from "../../../runtime/builtin/rules.js";
import type { KindTable } from "../../../runtime/table.js";
import { nestedSchemaDecoding } from "./decoding.js";
import { checkDefaults } from "./defaults.js";
import { checkRules, fieldAt } from "./rules.js";
import { checkStructure } from "./structure.js";

/** The table of CustomResourceDefinition, with the checks of its schemas added. */
export function withSchemaChecks(table: KindTable): KindTable {
  const checks = builtinKind((object) => [definitionRules(object), { spec: { versions: each(version) } }], {
    anyFinalizer: true,
  });
  return { ...table, parts: [checks, nestedSchemaDecoding(table.schema), ...(table.parts ?? [])] };
}

function version(field: Field): void {
  const root = field.at("schema.openAPIV3Schema");
  if (!root.isSet) return;
  // As on the server, what needs a sound schema waits until there is one.
  const isSound = root.findings((schema) => checkStructure(schema, field.at("subresources.status").isSet)).length === 0;
  if (isSound && root.findings(ifNew(checkRules)).length === 0) checkDefaults(root);
  field.check({ selectableFields: since(31, selectableFields(root)) });
}

function selectableFields(root: Field): FieldRule {
  const selectable = (path: Field): void => {
    if (!path.isGiven) return;
    const target = path.text.includes("[") ? undefined : fieldAt(root, path.text);
    if (/^\.metadata\b/.test(path.text)) path.reject("must not point into metadata");
    else if (!target) path.reject("must be the path of a field that the schema declares, such as .spec.color");
    else if (!target.at("type").is("string", "boolean", "integer"))
      path.reject("must point at a string, a boolean or an integer");
  };
  return [maxItems(8), each({ jsonPath: [required, selectable] }), unique("jsonPath")];
}

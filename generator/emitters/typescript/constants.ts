// The values that a module exports. Each choice of `--emit` has its own, so that a bundle holds no more than was asked for.
import type { Resource } from "../../model/types.js";
import { hasBuilder } from "../kit/builder-members.js";
import type { Constant } from "../kit/module-file.js";
import { rootBuilderName } from "../kit/names.js";
import { commentText, printValue, quote } from "../kit/text.js";
import type { ModuleContext } from "./context.js";
import { isNullableObject } from "./type-expression.js";

type Variant = [does: string, type: string, module: string, call: string];

const KINDS = {
  both: ["Creates, builds and validates", "Kind", "kind", "defineKind"],
  validators: ["Creates and validates", "ValidatedKind", "kind-parts/validator", "defineValidated"],
  builders: ["Creates and builds", "BuiltKind", "kind-parts/builder", "defineBuilt"],
  neither: ["Creates", "KindTypes", "kind-parts/types", "defineTypes"],
} satisfies Record<string, Variant>;

const PLAIN_OBJECTS: typeof KINDS = {
  both: ["Creates, builds and validates", "ObjectSchema", "plain", "defineObject"],
  validators: ["Creates and validates", "ValidatedSchema", "plain", "defineValidatedObject"],
  builders: ["Creates and builds", "BuiltSchema", "plain-types", "defineBuiltObject"],
  neither: ["Creates", "SchemaTypes", "plain-types", "defineSchemaTypes"],
};

function variantOf(builds: boolean, validates: boolean): keyof typeof KINDS {
  return builds ? (validates ? "both" : "builders") : validates ? "validators" : "neither";
}

/** `table` names the function that gives the module's table, if it has one, and `facts` the kind's `ServerFacts`. */
export function kindConstants(
  resource: Resource,
  table: string | undefined,
  facts: string,
  context: ModuleContext,
): Constant[] {
  const { definition, names, builds, validates } = context;
  const { group, version, kind } = definition;
  const { plural, scope, listKind, deprecated } = resource;
  const { name, builderName } = names.root;
  const ownListKind = listKind !== `${kind}List`;
  const identity = { group, version, kind, plural, scope, ...(ownListKind && validates && { listKind }) };
  const deprecation = deprecated ? `\n@deprecated ${commentText(deprecated)}` : "";
  const literals = `${quote(plural)}, ${quote(scope)}`;
  const [does, type, module, call] = KINDS[variantOf(builds, validates)];
  const listModule = builds && validates ? "kind" : "kind-parts/validator";
  const outline = table && !validates ? [`() => ${table}().schema`] : [];
  return [
    {
      doc: `${does} \`${name}\` objects.${deprecation}`,
      name,
      type: `${context.runtimeType("kind-types", type)}<${name}, ${builds ? `${builderName}, ` : ""}${literals}, ${facts}>`,
      call: context.runtimeValue(module, call),
      arguments: [printValue(identity, "  "), ...(table && (builds || validates) ? [table] : outline)],
    },
    {
      doc: `Creates ${validates ? "and validates " : ""}lists of \`${name}\` objects.${deprecation}`,
      name: `${name}List`,
      type: `${context.runtimeType("kind-types", validates ? "ListKind" : "KindTypes")}<${name}List, ${literals}>`,
      call: validates
        ? context.runtimeValue(listModule, "defineList")
        : context.runtimeValue("kind-parts/types", "defineListTypes"),
      arguments: [name, ...(ownListKind || outline.length > 0 ? [quote(listKind)] : []), ...outline],
    },
  ];
}

export function plainConstant(table: string | undefined, context: ModuleContext): Constant {
  const { definition, names, validates } = context;
  const { name } = names.root;
  const isObject = hasBuilder(definition);
  const builds = context.builds && isObject;
  const [does, type, module, call]: Variant =
    validates && !isObject
      ? ["Creates and validates", "ValueSchema", "plain", "defineValue"]
      : PLAIN_OBJECTS[variantOf(builds, validates)];
  const valid = validates && isNullableObject(definition.root) ? `, ${name} | null` : "";
  return {
    doc: `${does} \`${name}\` values.`,
    name,
    type: `${context.runtimeType("kind-types", type)}<${name}${builds ? `, ${rootBuilderName(name)}` : ""}${valid}>`,
    call: context.runtimeValue(module, call),
    arguments: [...(validates ? [quote(name)] : []), ...(table ? [table] : [])],
  };
}

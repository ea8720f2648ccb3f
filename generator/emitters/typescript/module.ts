import type { GeneratedFile } from "../../base/files.js";
import { apiVersionOf, definitionId, reachableTypes } from "../../model/query.js";
import type { Definition, Resource } from "../../model/types.js";
import { compileRule, uncheckedReason } from "../../tables/cel/index.js";
import { hasBuilder } from "../kit/builder-members.js";
import type { Constant } from "../kit/module-file.js";
import { rootBuilderName } from "../kit/names.js";
import type { GenerateOptions } from "../kit/options.js";
import { commentText, printValue, quote } from "../kit/text.js";
import { printBuilders } from "./builders.js";
import { ModuleContext } from "./context.js";
import { printDeclaration, printResourceTypes } from "./interfaces.js";
import { printOperations } from "./operations.js";
import { printTable } from "./validators.js";

export interface EmittedModule {
  files: GeneratedFile[];
  /** The modules that it imports. */
  summary: string[];
  /** What its validator cannot check, a sentence each. */
  warnings: string[];
}

/** The interfaces, builders and validator of one definition. */
export function emitModule(definition: Definition, options: GenerateOptions): EmittedModule {
  if (definition.operations) return emitOperations(definition, options);
  const context = new ModuleContext(definition, options);
  const { names, file } = context;
  const { kind, resource } = definition;
  const tableName = file.declare("table").name;

  const [main = "", ...nested] = names.declarations.map((declaration) => printDeclaration(declaration, context));
  const builders = printBuilders(context);
  const resourceTypes = resource ? printResourceTypes(resource, context) : [];
  const constants = resource ? kindConstants(resource, tableName, context) : [plainConstant(tableName, context)];
  file.addTypes(main);
  for (const constant of constants) file.addConstant(constant);
  file.addTypes([...nested, ...resourceTypes, ...builders].filter(Boolean).join("\n"));
  file.addCode(printTable(tableName, context));
  return {
    files: file.print(resource ? `${apiVersionOf(definition)} ${kind}` : definitionId(definition)),
    summary: file.importedModules(),
    warnings: uncheckedIn(definition),
  };
}

function emitOperations(definition: Definition, options: GenerateOptions): EmittedModule {
  // The outline at its root is not declared.
  const context = new ModuleContext({ ...definition, root: { type: "unknown" } }, options);
  context.file.addTypes(printOperations(definition.operations ?? [], context));
  return { files: context.file.print(definitionId(definition)), summary: [], warnings: uncheckedIn(definition) };
}

function kindConstants(resource: Resource, tableName: string, context: ModuleContext): Constant[] {
  const { definition, names } = context;
  const { group, version, kind } = definition;
  const { plural, scope, listKind, deprecated } = resource;
  const { name, builderName } = names.root;
  const identity = { group, version, kind, plural, scope, ...(listKind !== `${kind}List` && { listKind }) };
  const deprecation = deprecated ? `\n@deprecated ${commentText(deprecated)}` : "";
  const literals = `${quote(plural)}, ${quote(scope)}`;
  return [
    {
      doc: `Creates, builds and validates \`${name}\` objects.${deprecation}`,
      name,
      type: `${context.runtimeType("kind-types", "Kind")}<${name}, ${builderName}, ${literals}>`,
      call: context.runtimeValue("kind", "defineKind"),
      arguments: [printValue(identity, "  "), tableName],
    },
    {
      doc: `Creates and validates lists of \`${name}\` objects.${deprecation}`,
      name: `${name}List`,
      type: `${context.runtimeType("kind-types", "ListKind")}<${name}List, ${literals}>`,
      call: context.runtimeValue("kind", "defineList"),
      arguments: identity.listKind ? [name, quote(listKind)] : [name],
    },
  ];
}

function plainConstant(tableName: string, context: ModuleContext): Constant {
  const { definition, names } = context;
  const { name } = names.root;
  const builds = hasBuilder(definition);
  const root = rootBuilderName(name);
  return {
    doc: `Creates${builds ? ", builds" : ""} and validates \`${name}\` values.`,
    name,
    type: builds
      ? `${context.runtimeType("kind-types", "ObjectSchema")}<${name}, ${root}>`
      : `${context.runtimeType("kind-types", "ValueSchema")}<${name}>`,
    call: context.runtimeValue("plain", builds ? "defineObject" : "defineValue"),
    arguments: [quote(name), tableName],
  };
}

function uncheckedIn(definition: Definition): string[] {
  const sentences = new Set<string>();
  // The schemas that a plain one refers to report their own.
  for (const { unchecked = [], ignored = [], rules = [] } of reachableTypes(definition, true)) {
    for (const sentence of [...unchecked, ...ignored]) sentences.add(sentence);
    for (const rule of rules) {
      const reason = uncheckedReason(compileRule(rule));
      if (reason) sentences.add(`the rule ${JSON.stringify(rule.rule)} is not checked: ${reason}`);
    }
  }
  return [...sentences];
}

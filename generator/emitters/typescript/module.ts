import type { GeneratedFile } from "../../base/files.js";
import { apiVersionOf, definitionId, innerTypes, reachableTypes } from "../../model/query.js";
import type { Definition, Type, NamedType } from "../../model/types.js";
import { compileRule, uncheckedReason } from "../../tables/cel/index.js";
import type { EmitContext } from "../kit/emitter.js";
import type { Declaration } from "../kit/names.js";
import type { GenerateOptions } from "../kit/options.js";
import { declaresBuilder, printBuilders } from "./builders.js";
import { kindConstants, plainConstant } from "./constants.js";
import { ModuleContext } from "./context.js";
import { printDeclaration, printResourceTypes } from "./interfaces.js";
import { printOperations } from "./operations.js";
import { addServerFacts, printFieldFacts } from "./server-facts.js";
import { sharedModulesOf } from "./shared-types.js";
import { hasTable } from "./schema-printer.js";
import { addSharedTable, printTable } from "./validators.js";

export interface EmittedModule {
  files: GeneratedFile[];
  /** The modules that it imports. */
  summary: string[];
  /** What its validator cannot check, a sentence each. */
  warnings: string[];
}

/** The module of one definition, and those of the shared types that it is the first to use. */
export function emitModules(definition: Definition, { options, kinds }: EmitContext): EmittedModule {
  if (definition.operations) return emitOperations(definition, options);
  const modules = sharedModulesOf(definition, kinds);
  const own = new ModuleContext(definition, options, modules);
  const shared = modules
    .filter(({ users }) => users[0] === definitionId(definition))
    .map((module) => new ModuleContext(definition, options, modules, module));
  const described = (definition.describedSchemas ?? []).map((schema) => new ModuleContext(schema, options));
  const files = [...[own, ...described].flatMap(printDefinition), ...shared.flatMap(printSharedTypes)];
  const imported = [own, ...described, ...shared].flatMap(({ file }) => file.importedModules());
  const warnings = own.validates ? [own, ...described].flatMap((context) => uncheckedIn(context.definition)) : [];
  return { files, summary: [...new Set(imported)], warnings };
}

function printDefinition(context: ModuleContext): GeneratedFile[] {
  const { definition, names, file } = context;
  const { kind, resource } = definition;
  const table = hasTable(definition.root, context) ? file.declare("table").name : undefined;
  const facts = resource ? file.declare(`${names.root.name}ServerFacts`).name : "";
  const [main = "", ...nested] = names.declarations.map((declaration) => printDeclaration(declaration, context));
  const builders = context.builds ? printBuilders(context) : [];
  const resourceTypes = resource ? printResourceTypes(resource, context) : [];
  const constants = resource ? kindConstants(resource, table, facts, context) : [plainConstant(table, context)];
  file.addTypes(main);
  for (const constant of constants) file.addConstant(constant);
  file.addTypes([...nested, ...resourceTypes, ...builders].filter(Boolean).join("\n"));
  exportSharedTypes(context);
  file.addTypes(printFieldFacts(context));
  if (resource) addServerFacts(facts, resource, context);
  if (table) file.addCode(printTable(table, context));
  return file.print(resource ? `${apiVersionOf(definition)} ${kind}` : definitionId(definition), { noCheck: true });
}

function printSharedTypes(context: ModuleContext): GeneratedFile[] {
  const { definition, names, file } = context;
  const types = names.declarations.map((declaration) => printDeclaration(declaration, context));
  const builders = context.builds ? printBuilders(context) : [];
  file.addTypes([...types, ...builders, printFieldFacts(context)].filter(Boolean).join("\n"));
  for (const id of names.namedIds) {
    const { type } = definition.named.get(id) as NamedType;
    if (hasTable(type, context)) addSharedTable(id, type, context);
  }
  return file.print(undefined, { noCheck: true });
}

function exportSharedTypes(context: ModuleContext): void {
  const within = (declaration: Declaration): Declaration[] => [declaration, ...declaration.children.flatMap(within)];
  const modules = [...new Set(context.shared.values())].map((shared) => {
    const [module, theirs] = [shared.path, context.namesOfShared(shared)];
    const symbols = shared.ids.flatMap((id) =>
      within(context.exportedNames.ofNamed(id) as Declaration).flatMap((own) => {
        const target = (
          own.depth > 0 && own.type.type === "object" ? theirs.of(own.type) : theirs.ofNamed(id)
        ) as Declaration;
        const builder = { module, name: (target.aliasOf ?? target).builderName, as: own.builderName };
        return [
          { module, name: target.name, as: own.name },
          ...(context.builds && declaresBuilder(own) ? [builder] : []),
        ];
      }),
    );
    return { module, symbols, keepsNames: symbols.every(({ name, as }) => name === as) };
  });
  context.file.addAllTypesOf(modules.filter(({ keepsNames }) => keepsNames).map(({ module }) => module));
  context.file.addTypeExports(modules.filter(({ keepsNames }) => !keepsNames).flatMap(({ symbols }) => symbols));
}

function emitOperations(definition: Definition, options: GenerateOptions): EmittedModule {
  // The outline at its root is not declared.
  const context = new ModuleContext({ ...definition, root: { type: "unknown" } }, options);
  context.file.addTypes(printOperations(definition.operations ?? [], context));
  const files = context.file.print(definitionId(definition), { noCheck: true });
  return { files, summary: context.file.importedModules(), warnings: uncheckedIn(definition) };
}

function uncheckedIn(definition: Definition): string[] {
  const [refusal, ...more] = definition.refusals ?? [];
  const others = more.length > 0 ? `, and more that \`crd-gen validate\` lists` : "";
  const sentences = new Set(refusal ? [`the API server would refuse its CRD: ${refusal}${others}`] : []);
  const fieldNames = new Map<Type, string>();
  // The schemas that a plain one refers to report their own.
  for (const self of reachableTypes(definition, true)) {
    const { unchecked = [], ignored = [], rules = [] } = self;
    const field = fieldNames.get(self);
    const place = field === undefined ? "" : ` (in the field ${JSON.stringify(field)})`;
    if (field !== undefined) for (const inner of innerTypes(self)) fieldNames.set(inner, field);
    if (self.type === "object" && !definition.resource)
      for (const { name, type } of self.fields) fieldNames.set(type, name);
    for (const sentence of [...unchecked, ...ignored]) sentences.add(sentence + place);
    for (const rule of rules) {
      const reason = uncheckedReason(compileRule(rule, { self }));
      if (reason) sentences.add(`the rule ${JSON.stringify(rule.rule)} is not checked: ${reason}`);
    }
  }
  return [...sentences];
}

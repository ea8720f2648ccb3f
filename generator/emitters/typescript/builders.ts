import { builderMembersOf, canEnter } from "../kit/builder-members.js";
import { resolve } from "../../model/query.js";
import type { Definition, Field, NamedRef, ObjectType, Type } from "../../model/types.js";
import type { ModuleContext } from "./context.js";
import { annotationsArgument } from "./interfaces.js";
import { type Declaration, rootBuilderName, shownName } from "../kit/names.js";
import { commentText, docComment, LINE_WIDTH, memberName, summaryOf } from "../kit/text.js";
import { describedType, typeExpression } from "./type-expression.js";

function settableFields(object: ObjectType, definition: Definition): Field[] {
  const isResource = object === definition.root && definition.resource !== undefined;
  return isResource ? object.fields.filter(({ name }) => name !== "apiVersion" && name !== "kind") : object.fields;
}

/** A module's builder interfaces. */
export function printBuilders(context: ModuleContext): string[] {
  const { declarations } = context.names;
  const entered = context.definition.flavor === "plain" ? outsideUnions(context) : undefined;
  return declarations.filter((one) => entered?.has(one) ?? true).map((one) => printBuilder(one, context));
}

/** The declarations that fields, lists and maps lead to. No builder enters a union, which only plain schemas have. */
function outsideUnions({ names }: ModuleContext): Set<Declaration> {
  const reached = new Set(names.declarations.filter(({ depth }) => depth === 0));
  const reach = (type: Type): void => {
    if (type.type === "list" || type.type === "map") reach(type.type === "list" ? type.items : type.values);
    else if (type.type === "object" && !type.metadata) reached.add(names.of(type).aliasOf ?? names.of(type));
  };
  for (const { type } of reached) {
    if (type.type === "object") type.fields.forEach((field) => reach(field.type));
    else reach(type);
  }
  return reached;
}

export function declaresBuilder({ type, aliasOf }: Declaration): boolean {
  return !aliasOf && type.type === "object" && !type.metadata && canEnter(type);
}

/** The builder interface of a declaration, or nothing where no builder enters it. */
function printBuilder(declaration: Declaration, context: ModuleContext): string {
  const { builderName, type } = declaration;
  if (type.type !== "object" || !declaresBuilder(declaration)) return "";
  const name = shownName(declaration);
  const { rootParameter } = context;
  const isRoot = type === context.definition.root;
  const doc = `/** Builds a \`${name}\`. Every step returns a new builder, back at the top. */\n`;
  if (isRoot && context.definition.resource) {
    const base = `${context.runtimeType("builder-types", "RootBuilder")}<${name}, ${builderName}>`;
    return `${doc}${interfaceHead(builderName, base)}\n${printMembers(type, builderName, context)}}\n`;
  }
  const base = `${context.runtimeType("builder-types", "Builder")}<${name}, ${rootParameter}>`;
  const builder = `${interfaceHead(`${builderName}<${rootParameter}>`, base)}\n${printMembers(type, rootParameter, context)}}\n`;
  if (!isRoot) return builder;
  const top = rootBuilderName(name);
  const bases = `${builderName}<${top}>, ${context.runtimeType("builder-types", "RootBuilder")}<${name}, ${top}>`;
  return `${doc}${interfaceHead(top, bases)}}\n\n${builder}`;
}

function interfaceHead(name: string, base: string): string {
  const line = `export interface ${name} extends ${base} {`;
  return line.length <= LINE_WIDTH ? line : `export interface ${name}\n  extends ${base} {`;
}

function printMembers(object: ObjectType, root: string, context: ModuleContext): string {
  const { definition } = context;
  const members = builderMembersOf(object, definition);
  const update = context.runtimeType("builder-types", "Update");
  const input = (type: string): string => `${context.runtimeType("input", "Input")}<${type}>`;
  // For the built-in kinds, saying again what each field's own comment says would add a sixth to the output.
  const doc: typeof methodDoc = (verb, field, withSummary) =>
    definition.flavor === "builtin" && !field.deprecated ? "" : methodDoc(verb, field, withSummary);
  let text = "";
  for (const field of settableFields(object, definition)) {
    const { set, mixin, enter } = members.get(field.name) ?? {};
    const resolved = resolve(field.type, definition);
    const isOwnMetadata = object === definition.root && resolved.type === "object" && resolved.metadata === "object";
    const annotations = isOwnMetadata ? annotationsArgument(context) : "";
    const value = describedType(field, context) ?? typeExpression(field.type, context) + annotations;
    if (set) {
      const block =
        resolved.type === "list" && resolved.block ? `${input(typeExpression(resolved.items, context))} | ` : "";
      text += doc("Sets", field, true) + method(set, `value: ${block}${update}<${value}>`, root);
    }
    if (mixin) {
      const [verb, parameter] = resolved.type === "list" ? ["Appends to", "items"] : ["Merges into", "entries"];
      text += doc(verb, field, false) + method(mixin, `${parameter}: ${input(value.replace(/ \| null$/, ""))}`, root);
    }
    if (enter !== undefined) {
      const builder = builderType(field.type, root + annotations.replace(/^<(.*)>$/, ", $1"), context);
      text += `${doc("Enters", field, false)}  readonly ${memberName(enter)}: ${builder};\n`;
    }
  }
  return text;
}

function method(name: string, parameter: string, result: string): string {
  const line = `  ${name}(${parameter}): ${result};\n`;
  return line.length <= LINE_WIDTH + 1 ? line : `  ${name}(\n    ${parameter},\n  ): ${result};\n`;
}

function methodDoc(verb: string, field: Field, withSummary: boolean): string {
  const action = `${verb} \`${field.name}\`.`;
  const room = Math.max(40, LINE_WIDTH - action.length - 10);
  const summary = withSummary && field.type.description ? ` ${summaryOf(field.type.description, room)}` : "";
  const deprecation = field.deprecated ? `\n@deprecated ${commentText(field.deprecated)}` : "";
  return docComment(commentText(action + summary) + deprecation, "  ");
}

function builderType(type: Type, typeArguments: string, context: ModuleContext, within?: NamedRef): string {
  const named = type.type === "named" ? context.definition.named.get(type.id) : undefined;
  if (type.type === "named" && named) {
    const hasModule = named.definedBy !== undefined || context.shared.has(type.id);
    const isDeclaredHere = hasModule || !within;
    if (named.type.type === "object" && !named.type.metadata && isDeclaredHere) {
      return `${context.nameOf(type, "builderName")}<${typeArguments}>`;
    }
    return builderType(named.type, typeArguments, context, hasModule ? type : within);
  }
  if (type.type === "list" || type.type === "map") {
    const wrapper = type.type === "map" ? "MapBuilder" : type.block ? "BlockBuilder" : "ListBuilder";
    const element = builderType(type.type === "map" ? type.values : type.items, typeArguments, context, within);
    return `${context.runtimeType("builder-types", wrapper)}<${element}>`;
  }
  if (type.type !== "object") throw new Error(`A builder cannot enter a ${type.type}`);
  if (type.metadata) return `${context.runtimeType("metadata", "ObjectMetaBuilder")}<${typeArguments}>`;
  return `${context.builderOf(type, within)}<${typeArguments}>`;
}

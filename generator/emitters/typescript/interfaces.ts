import { apiVersionOf, fieldOf, mustBeGiven, typedTargets } from "../../model/query.js";
import type { Choice, Field, ObjectType, Resource, Type } from "../../model/types.js";
import type { ModuleContext } from "./context.js";
import { type Declaration, shownName, STABLE_DEPTH } from "../kit/names.js";
import { code, describeChoice } from "../kit/prose.js";
import { commentText, docComment, isInheritedName, LINE_WIDTH, memberName, quote, summaryOf } from "../kit/text.js";
import { typeDoc } from "../kit/tsdoc.js";
import { alternativesOf, describedType, typeAfter, typeExpression } from "./type-expression.js";

const UNSTABLE = `Unstable: this type is more than ${STABLE_DEPTH} fields deep, so a change to the schema may rename it.`;

export function printDeclaration(declaration: Declaration, context: ModuleContext): string {
  const { name, coreName, type, aliasOf } = declaration;
  const doc = docComment(declarationDoc(declaration, context));
  const alias = (target: string): string => {
    const lead = `export type ${name} =`;
    return `${doc}${lead}${lead.length + target.length + 2 > LINE_WIDTH ? "\n " : ""} ${target};\n`;
  };
  if (aliasOf) return alias(shownName(aliasOf));
  if (coreName && type.type === "object") return `${alias(coreName)}\n${printCoreType(coreName, type, context)}`;
  // Unlike an interface, an alias fits a CRD's field that is open to any key.
  const isBuiltin = context.definition.flavor === "builtin" && type !== context.definition.root;
  return doc + printType(name, type, context, isBuiltin);
}

function printType(name: string, type: Type, context: ModuleContext, asAlias = false): string {
  const lead = `export type ${name} =`;
  if (type.type !== "object" || type.metadata) return `${lead}${typeAfter(lead, type, "", context)};\n`;
  const isResource = type === context.definition.root && context.definition.resource !== undefined;
  const body = `{\n${printMembers(type, isResource, context)}}`;
  if (type.choice) return `${lead} ${body} & (\n${printAlternatives(type, type.choice, context)});\n`;
  return asAlias ? `${lead} ${body};\n` : `export interface ${name} ${body}\n`;
}

function printCoreType(name: string, type: ObjectType, context: ModuleContext): string {
  // Most CRDs declare a pod template's metadata as an empty object, which no real pod template would fit.
  if (type.coreType?.endsWith(".ObjectMeta") && type.fields.length === 0 && !type.preserveUnknown) {
    const doc = "/** The CRD declares no field here, so the server refuses or drops any that is given. */\n";
    return `${doc}export type ${name} = ${context.runtimeType("metadata", "ObjectMeta")};\n`;
  }
  return `/** This CRD's copy of the built-in type. A value of that type fits here. */\n${printType(name, type, context)}`;
}

/** The two selectors have the same fields, so only a marker on the field lets the compiler check a `keyRefTo`. */
function keyTargetOf({ type }: Field): string {
  const id = type.type === "named" ? type.id : type.type === "object" ? type.coreType : undefined;
  const kind = id && /\.core\.v1\.(Secret|ConfigMap)KeySelector$/.exec(id)?.[1];
  return kind && !type.nullable ? ` & { "~target"?: "core/${kind}" }` : "";
}

function declarationDoc(declaration: Declaration, context: ModuleContext): string {
  const { type, depth, isFieldValue, aliasOf } = declaration;
  const facts = type.type === "object" && type.choice && !aliasOf ? [describeChoice(type.choice)] : [];
  if (depth > STABLE_DEPTH) facts.push(UNSTABLE);
  if (type === context.definition.root) return typeDoc(type, facts, context.definition.resource?.deprecated);
  if (!isFieldValue) return typeDoc(type, facts);
  const summary = summaryOf(type.description ?? "", LINE_WIDTH - 7);
  return commentText([summary, ...facts].filter(Boolean).join("\n\n"));
}

function printMembers(object: ObjectType, isResource: boolean, context: ModuleContext): string {
  // The parser puts apiVersion, kind and metadata first.
  let members = isResource ? printResourceHeader(context) : "";
  for (const field of isResource ? object.fields.slice(3) : object.fields) {
    const lead = `  ${memberName(field.name)}${isOptional(field, object) ? "?" : ""}:`;
    const inherited = isInherited(field, object) ? ` | object[${quote(field.name)}]` : "";
    const described = describedType(field, context);
    const type =
      (described ? ` ${described}` : typeAfter(lead, field.type, "  ", context)) + keyTargetOf(field) + inherited;
    members += `${docComment(context.names.shapes.docOf(field), "  ")}${lead}${type};\n`;
  }
  const marker = typedTargets(object).map(quote).join(" | ");
  if (marker) {
    members += `  /** What this refers to. It exists only in the type, so that \`refTo\` can be checked. */\n`;
    members += `  "~target"?: ${marker};\n`;
  }
  const rest = indexSignatureOf(object, context);
  const listed = object.keys?.filter((key) => !fieldOf(object, key));
  if (rest && listed) return members + listed.map((key) => `  ${memberName(key)}?: ${rest};\n`).join("");
  return rest ? `${members}  [key: ${keyTypeOf(object)}]: ${rest};\n` : members;
}

function isOptional(field: Field, object: ObjectType): boolean {
  const identifies = object.embeddedResource && (field.name === "apiVersion" || field.name === "kind");
  return !mustBeGiven(identifies ? { ...field, required: true } : field);
}

/** An object that leaves out a field such as `constructor` still has one, and the compiler checks that against the type. */
function isInherited(field: Field, object: ObjectType): boolean {
  return isInheritedName(field.name) && isOptional(field, object);
}

function indexSignatureOf(object: ObjectType, context: ModuleContext): string | undefined {
  if (object.preserveUnknown) return "unknown";
  const others = [
    ...(object.patterns ?? []).map(({ type }) => type),
    ...(object.additional ? [object.additional] : []),
  ];
  if (others.length === 0) return object.fields.length === 0 ? "never" : undefined;
  if (object.fields.some((field) => isInherited(field, object))) return "unknown";
  // TypeScript holds the declared fields to the index signature too.
  const types = [...others, ...(keyTypeOf(object) === "string" ? object.fields.map((field) => field.type) : [])];
  const alternatives = new Set([...types.flatMap((type) => alternativesOf(type, context)), "undefined"]);
  return alternatives.has("unknown") ? "unknown" : [...alternatives].join(" | ");
}

/** A pattern such as `^x-` leaves the other keys closed, so that a misspelt field still fails to compile. */
function keyTypeOf({ patterns = [], additional, preserveUnknown, fields }: ObjectType): string {
  const prefix = patterns.length === 1 && /^\^([\w-]+)(\.\*\$?)?$/.exec(patterns[0]?.pattern ?? "")?.[1];
  const isApart = prefix && !additional && !preserveUnknown && !fields.some(({ name }) => name.startsWith(prefix));
  return isApart ? `\`${prefix}\${string}\`` : "string";
}

function printAlternatives(object: ObjectType, choice: Choice, context: ModuleContext): string {
  const lines = choice.alternatives.map(({ present, absent }) => {
    const members = [
      ...object.fields
        .filter(({ name }) => present.includes(name))
        .map(({ name, type }) => `${memberName(name)}: ${typeExpression(type, context)}`),
      ...absent.map((name) => `${memberName(name)}?: never`),
    ];
    const line = `  | { ${members.join("; ")} }\n`;
    return line.length <= LINE_WIDTH ? line : `  | {\n${members.map((member) => `      ${member};\n`).join("")}    }\n`;
  });
  return lines.join("");
}

function printResourceHeader(context: ModuleContext): string {
  const { definition } = context;
  const metadata = `${context.runtimeType("metadata", "ObjectMeta")}${annotationsArgument(context)}`;
  return `  apiVersion: ${quote(apiVersionOf(definition))};\n  kind: ${quote(definition.kind)};\n  metadata: ${metadata};\n`;
}

/** `<KindAnnotations>` for a kind whose family documents annotations. */
export function annotationsArgument({ definition, names }: ModuleContext): string {
  return definition.annotations?.length ? `<${names.root.name}Annotations>` : "";
}

/** The types that a resource has besides those of its schema. */
export function printResourceTypes(resource: Resource, context: ModuleContext): string[] {
  const { definition } = context;
  const { name } = context.names.root;
  const list = `/** What the API server returns when ${code(name)} objects are listed. */
export interface ${name}List {
  apiVersion: ${quote(apiVersionOf(definition))};
  kind: ${quote(resource.listKind)};
  metadata?: ${context.runtimeType("metadata", "ListMeta")};
  items: ${name}[];
}
`;
  const keys = (definition.annotations ?? []).map(
    ({ key, description, values }) =>
      `${docComment(commentText(description), "  ")}  ${quote(key)}?: ${values?.map(quote).join(" | ") ?? "string"};\n`,
  );
  const annotations = `/** The annotations that its controller understands. Any other is allowed too. */
export type ${name}Annotations = {
${keys.join("")}} & { [key: string]: string };
`;
  return keys.length > 0 ? [annotations, list] : [list];
}

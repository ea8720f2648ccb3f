// What `Stored`, `Apply` and the client need to know of a kind. runtime/served.ts describes the form.
import { apiVersionOf, fieldOf, objectWithin, reachableTypes, resolve } from "../../model/query.js";
import type { Definition, Field, ListType, NamedType, Resource, Type, Verb } from "../../model/types.js";
import { runtimeSymbol } from "../kit/symbols.js";
import { LINE_WIDTH, memberName, quote } from "../kit/text.js";
import type { ModuleContext } from "./context.js";

const CLIENT_VERBS: Verb[] = ["create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"];

const HOLDERS = new Set(["object", "list", "map", "named"]);

/** Declares a kind's facts under `name`, and registers them. */
export function addServerFacts(name: string, resource: Resource, context: ModuleContext): void {
  const { definition, file } = context;
  const { verbs = CLIENT_VERBS, statusSubresource, subresources, scope } = resource;
  const lacks: string[] = CLIENT_VERBS.filter((verb) => !verbs.includes(verb));
  if (!statusSubresource) lacks.push("status");
  if (subresources && !subresources.includes("scale")) lacks.push("scale");
  const members = [
    ["scope", quote(scope)],
    ["lacks", unionOf(lacks) || "never"],
    ["fields", treeOf(definition.root, "  ", context)],
  ].flatMap(([key, type]) => (type ? `  ${key}: ${type};\n` : []));
  const doc = "/** What the server does with this kind, for `Stored`, `Apply` and the client. */\n";
  file.addTypes(
    `${doc}export interface ${name} extends ${context.runtimeType("served", "ServerFacts")} {\n${members.join("")}}\n`,
  );
  file.addToInterface(runtimeSymbol("served", "ServedKinds"), `${apiVersionOf(definition)} ${definition.kind}`, name);
}

/** The trees of a module's named types, for others to refer to. */
export function printFieldFacts(context: ModuleContext): string {
  const { definition, names } = context;
  const trees = (definition.resource ? names.namedIds : []).map((id) => {
    const named = definition.named.get(id) as NamedType;
    return hasFacts(named, definition)
      ? `export type ${context.factsOf(id)} = ${treeOf(named.type, "", context)};\n`
      : "";
  });
  return trees.join("");
}

function treeOf(type: Type, indent: string, context: ModuleContext, keys: string[] = []): string {
  if (keys.length === 0 && !HOLDERS.has(type.type)) return "";
  const { definition } = context;
  if (type.type === "list") return treeOf(type.items, indent, context, keysOf(type, definition));
  const inner = `${indent}  `;
  const lines: string[] = [];
  const add = (key: string, text: string): void => {
    if (text) lines.push(`${memberName(key)}: ${text}`);
  };
  add("~keys", unionOf(keys));
  if (type.type === "map") add("~values", treeOf(type.values, inner, context));
  if (type.type === "object") {
    add("~defaults", unionOf(type.fields.filter((field) => isFilled(field, definition)).map(({ name }) => name)));
    for (const field of type.fields) {
      if (HOLDERS.has(field.type.type)) add(field.name, treeOf(field.type, inner, context));
    }
  }
  if (lines.length === 0 && type.type !== "named") return "";
  const flat = `{ ${lines.join("; ")} }`;
  const fits = !flat.includes("\n") && indent.length + flat.length < LINE_WIDTH - 30;
  const own =
    lines.length === 0 ? "" : fits ? flat : `{\n${lines.map((line) => `${inner}${line};\n`).join("")}${indent}}`;
  const named = type.type === "named" && definition.named.get(type.id);
  if (!named || !hasFacts(named, definition)) return own;
  return context.factsOf(type.id) + (own && ` & ${own}`);
}

const withFacts = new WeakMap<NamedType, boolean>();

function hasFacts(named: NamedType, definition: Definition): boolean {
  let found = withFacts.get(named);
  if (found === undefined) {
    found = [...reachableTypes({ root: named.type, named: definition.named })].some((type) =>
      type.type === "object"
        ? type.fields.some((field) => isFilled(field, definition))
        : type.type === "list" && keysOf(type, definition).length > 0,
    );
    withFacts.set(named, found);
  }
  return found;
}

function isFilled(field: Field, definition: Definition): boolean {
  return field.alwaysStored ?? hasDefault(field, definition);
}

function hasDefault({ type }: Field, definition: Definition): boolean {
  return (type.default ?? resolve(type, definition).default) !== undefined;
}

/** The server fills in a key that has a default before it matches items. */
function keysOf({ mapKeys, patchMergeKey, items }: ListType, definition: Definition): string[] {
  return (mapKeys ?? (patchMergeKey ? [patchMergeKey] : [])).filter((key) => {
    const field = fieldOf(objectWithin(items, definition), key);
    return field && !hasDefault(field, definition);
  });
}

function unionOf(words: string[]): string {
  return words.map(quote).join(" | ");
}

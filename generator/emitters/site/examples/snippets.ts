import { isObject } from "../../../../runtime/objects.js";
import { toYaml } from "../../../../runtime/yaml/write.js";
import { builderMembersOf, hasBuilder } from "../../kit/builder-members.js";
import { identifierOf } from "../../kit/names.js";
import { memberAccess, printValue, propertyKey, quote } from "../../kit/text.js";
import { fieldOf, resolve } from "../../../model/query.js";
import type { Definition, Json, Type } from "../../../model/types.js";
import type { JsonObject } from "./values.js";

export interface Snippet {
  title: "YAML" | "JSON" | "create" | "builder" | "Request";
  language: "yaml" | "json" | "ts" | "http";
  text: string;
}

/** A literal longer than this is spread over lines, to suit a narrow column. */
const LONGEST_INLINE_LITERAL = 40;

/** One value in each form: as data, through `create`, and as a builder chain. `module` is where to import from. */
export function snippetsOf(definition: Definition, value: Json, module: string): Snippet[] {
  const name = identifierOf(definition);
  const program = (title: Snippet["title"], expression: string): Snippet => ({
    title,
    language: "ts",
    text: `import { ${name} } from ${quote(module)};\n\nexport const example = ${name}${expression};\n`,
  });
  const chain = (start: string, steps: string[]): Snippet =>
    program("builder", [`.builder(${start})`, ...steps, ".build()"].join("\n  "));

  if (!definition.resource) {
    return [
      { title: "JSON", language: "json", text: `${JSON.stringify(value, null, 2)}\n` },
      program("create", `.create(${literal(value, "")})`),
      ...(hasBuilder(definition) && isObject(value) ? [chain("", stepsInto(definition.root, value, definition))] : []),
    ];
  }
  const init = without(value as JsonObject, "apiVersion", "kind");
  const metadata = init["metadata"] as JsonObject;
  const otherMetadata = without(metadata, "name");
  const rest = Object.keys(otherMetadata).length > 0 ? { ...init, metadata: otherMetadata } : without(init, "metadata");
  return [
    { title: "YAML", language: "yaml", text: toYaml(value as JsonObject) },
    program("create", `.create(${literal(init, "")})`),
    chain(
      metadata["name"] === undefined ? "" : printValue(metadata["name"]),
      stepsInto(definition.root, rest, definition),
    ),
  ];
}

function without(object: JsonObject, ...keys: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

/** The builder steps that put a value's content in place, each from the value's own position. */
function stepsInto(declared: Type, value: Json, definition: Definition): string[] {
  const type = resolve(declared, definition);
  const entries = Object.entries(value as JsonObject);
  if (type.type === "list" || type.type === "map") {
    return entries.flatMap(([key, item]) => {
      const at = type.type === "map" ? `.at(${quote(key)})` : type.block ? "" : `.at(${key})`;
      return stepsInto(type.type === "map" ? type.values : type.items, item, definition).map((step) => at + step);
    });
  }
  // A schema with a module of its own has the builder that it has there, as the root.
  const isOwnModule = declared.type === "named" && definition.named.get(declared.id)?.definedBy !== undefined;
  const owner = isOwnModule ? { ...definition, root: type } : definition;
  const members = type.type === "object" ? builderMembersOf(type, owner) : undefined;
  return entries.flatMap(([key, inner]) => {
    const { set, enter } = members?.get(key) ?? {};
    const field = fieldOf(type, key);
    if (field && enter !== undefined && isWorthEntering(field.type, inner, definition)) {
      return stepsInto(field.type, inner, definition).map((step) => memberAccess(enter) + step);
    }
    const argument = literal(inner, "  ");
    return set === undefined ? `.with(${quote(key)}, ${argument})` : `.${set}(${argument})`;
  });
}

/** Entering creates nothing until a field is set, so an empty value has to be set whole. */
function isWorthEntering(declared: Type, value: Json, definition: Definition): boolean {
  const type = resolve(declared, definition);
  if (typeof value !== "object" || value === null || Object.keys(value).length === 0) return false;
  if (type.type === "object")
    return type.metadata !== undefined || Object.keys(value).every((key) => fieldOf(type, key));
  const inner = type.type === "list" ? type.items : type.type === "map" ? type.values : undefined;
  return inner !== undefined && Object.values(value).every((item) => isWorthEntering(inner, item, definition));
}

function literal(value: Json, indent: string): string {
  const inline = printValue(value);
  if (inline.length <= LONGEST_INLINE_LITERAL || typeof value !== "object" || value === null) return inline;
  const inner = `${indent}  `;
  if (Array.isArray(value)) return `[\n${value.map((item) => `${inner}${literal(item, inner)},\n`).join("")}${indent}]`;
  const lines = Object.entries(value).map(([key, item]) => `${inner}${propertyKey(key)}: ${literal(item, inner)},\n`);
  return `{\n${lines.join("")}${indent}}`;
}

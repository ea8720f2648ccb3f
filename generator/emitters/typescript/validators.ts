import { nodeOf, type Schema, type SchemaNode } from "../../../runtime/schema.js";
import { compareText } from "../../base/order.js";
import { reachableTypes } from "../../model/query.js";
import type { Definition, NamedType, Type } from "../../model/types.js";
import type { ModuleContext } from "./context.js";
import { builtinPartOf, releaseOf } from "../../tables/builtin.js";
import { type PartRef, partsOf, SCALE_PART } from "../../tables/parts.js";
import { SchemaBuilder, servingOf, tableSettings } from "../../tables/schema-builder.js";
import { printInPlace, printValue } from "../kit/text.js";
import { childrenOf, SchemaPrinter } from "./schema-printer.js";

/** The function that returns a definition's table. */
export function printTable(name: string, context: ModuleContext): string {
  const { definition, file, validates } = context;
  const printer = new SchemaPrinter(definition.root, definition.kind, context);
  const serving = context.merges ? servingOf(definition) : {};
  const stated = validates ? { ...tableSettings(definition), ...releaseOf(definition), ...serving } : {};
  const settings = Object.entries(stated).map(
    ([key, value]) => `${key}: ${printValue(value, "    ", undefined, key.length + 2)}`,
  );
  const needed = validates ? partsOfTable(definition, printer) : [];
  const parts = needed.map((part) => ({ local: context.runtimeValue(part.module, part.name) }));
  if (parts.length > 0) settings.push(`parts: ${printParts(parts)}`);
  const members = [...settings, `schema: ${printer.printRoot("    ")}`];
  const result = file.isTyped ? `: ${context.runtimeType("table", definition.resource ? "KindBody" : "Table")}` : "";
  return `function ${name}()${result} {\n${printer.constants.join("")}  return {\n    ${members.join(",\n    ")},\n  };\n}\n`;
}

/** The table of a shared type, which is made when a kind first needs it. */
export function addSharedTable(id: string, type: Type, context: ModuleContext): void {
  const printer = new SchemaPrinter(type, "inner", context);
  const schema = printer.printRoot(printer.hasConstants() ? "  " : "");
  const body = printer.constants.length > 0 ? `{\n${printer.constants.join("")}  return ${schema};\n}` : `(${schema})`;
  context.file.addConstant({
    doc: "",
    name: context.schemaOf(id),
    type: context.runtimeType("schema", "Schema"),
    call: context.runtimeValue("once", "once"),
    arguments: [`()${context.file.isTyped ? `: ${context.runtimeType("schema", "Schema")}` : ""} => ${body}`],
  });
}

function printParts(parts: { local: string }[]): string {
  return printInPlace(parts, "    ", (part) => (part as { local: string }).local, "parts: ".length);
}

function partsOfTable(definition: Definition, printer: SchemaPrinter): PartRef[] {
  if (definition.flavor === "plain") return partsOfDocument(definition);
  return partsAmong([...printer.schemas(), ...sharedSchemasOf(definition)]).concat(
    builtinPartOf(definition) ?? (definition.resource?.scale ? SCALE_PART : []),
  );
}

const STRUCTURE = new Set(["type", "properties", "required", "items", "additionalProperties"]);

/** Most nodes are, and need no part. */
function isBare(node: SchemaNode): boolean {
  for (const key in node) if (!STRUCTURE.has(key)) return false;
  return node.type !== "quantity" && node.type !== "intOrString";
}

function partsAmong(schemas: Iterable<Schema>): PartRef[] {
  const parts = new Map<string, PartRef>();
  for (const schema of schemas) {
    const node = nodeOf(schema);
    if (!isBare(node)) for (const part of partsOf(node)) parts.set(part.name, part);
  }
  return [...parts.values()].sort((a, b) => compareText(a.name, b.name));
}

const sharedSchemas = new WeakMap<NamedType, Schema[]>();

/** The schemas in the shared types that a kind uses, whose parts its table has to bring. */
function sharedSchemasOf(definition: Definition): Schema[] {
  if (definition.named.size === 0) return [];
  const used = [...reachableTypes(definition)].flatMap(
    (type) => (type.type === "named" && definition.named.get(type.id)) || [],
  );
  return [...new Set(used)].flatMap((named) => {
    let known = sharedSchemas.get(named);
    if (!known) {
      const schemas = new Set([new SchemaBuilder(definition).of(named.type)]);
      for (const schema of schemas)
        if (typeof schema === "object") for (const [, child] of childrenOf(schema, "")) schemas.add(child);
      sharedSchemas.set(named, (known = [...schemas].filter((schema) => typeof schema !== "function")));
    }
    return known;
  });
}

const documentParts = new WeakMap<Definition["named"], PartRef[]>();

/** The schemas of a plain document reach into each other's modules, so each brings the parts that any needs. */
function partsOfDocument(definition: Definition): PartRef[] {
  let parts = documentParts.get(definition.named);
  if (!parts) {
    const builder = new SchemaBuilder(definition);
    const schemas = new Set([...definition.named.values()].map((named) => builder.of(named.type)));
    for (const schema of schemas) for (const [, child] of childrenOf(nodeOf(schema), "")) schemas.add(child);
    documentParts.set(definition.named, (parts = partsAmong(schemas)));
  }
  return parts;
}

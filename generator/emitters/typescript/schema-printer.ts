import { pascalCase } from "../../../runtime/builder-names.js";
import { setOwn } from "../../../runtime/objects.js";
import { nodeOf, type Schema, type SchemaNode } from "../../../runtime/schema.js";
import { schemasIn } from "../../model/plain.js";
import type { NamedRef, Type } from "../../model/types.js";
import { confusesPointers, outlineOf } from "../../tables/outline.js";
import { SchemaBuilder } from "../../tables/schema-builder.js";
import { kindSymbol } from "../kit/symbols.js";
import { isInheritedName, printInPlace, printValue } from "../kit/text.js";
import type { ModuleContext } from "./context.js";

/** Without validators a table is only an outline, and with types alone it is seldom needed at all. */
export function hasTable(root: Type, { builds, validates, definition }: ModuleContext): boolean {
  return builds || validates || confusesPointers({ root, named: definition.named });
}

/** Prints schemas in place, but gives a constant to each that is used twice, has a name or contains itself. */
export class SchemaPrinter {
  readonly constants: string[] = [];
  private readonly context: ModuleContext;
  private readonly builder: SchemaBuilder;
  private readonly root: Schema;
  /** The name that each schema's constant would take, from the first field that has it. */
  private readonly labels = new Map<Schema, string>();
  private readonly hoisted = new Map<object, string>();
  private readonly declared = new Map<object, { name: string; isComplete: boolean }>();

  constructor(root: Type, label: string, context: ModuleContext) {
    this.context = context;
    this.builder = new SchemaBuilder(context.definition, undefined, context.merges);
    this.root = this.schemaOf(root);
    this.labels.set(this.root, label);
    for (const [schema, label] of this.labels) this.survey(schema, label);
  }

  schemas(): Schema[] {
    return [...this.labels.keys()].filter((schema) => typeof schema !== "function");
  }

  hasConstants(): boolean {
    return this.hoisted.size > 0;
  }

  printRoot(indent: string): string {
    return printValue(this.root, indent, this.substitute, "schema: ".length);
  }

  private schemaOf(type: Type): Schema {
    return this.builder.of(this.context.validates ? type : outlineOf(type));
  }

  private survey(schema: Schema, label: string): void {
    const reference = typeof schema === "function" ? this.builder.references.get(schema) : undefined;
    if (reference) {
      const named = this.context.definition.named.get(reference.id);
      if (!named || this.context.siblingOf(reference.id)) return;
      const target = this.schemaOf(named.type);
      if (!this.labels.has(target)) this.labels.set(target, named.name);
      if (typeof target !== "string") this.hoisted.set(target, `${named.name}Schema`);
    }
    if (typeof schema !== "object") return;
    if (schema.pattern && !this.hoisted.has(schema.pattern)) this.hoisted.set(schema.pattern, `${label}Pattern`);
    for (const [name, child] of Object.entries(schema.properties ?? {})) {
      // Under a key such as `valueOf` the compiler expects Object's method, and would widen a schema's literals.
      if (!isInheritedName(name) || typeof child === "function") continue;
      const node = nodeOf(child);
      setOwn(schema.properties ?? {}, name, node);
      if (!this.hoisted.has(node)) this.hoisted.set(node, `${name}Schema`);
    }
    for (const [childLabel, child] of childrenOf(schema, label)) {
      const first = this.labels.get(child);
      if (first === undefined) this.labels.set(child, childLabel);
      else if (typeof child === "object" && isWorthNaming(child)) this.hoisted.set(child, `${first}Schema`);
    }
  }

  private readonly substitute = (value: object): string | undefined => {
    const reference = typeof value === "function" ? this.builder.references.get(value) : undefined;
    if (reference) return this.printReference(reference);
    const described = typeof value === "function" && this.builder.describedTables.get(value);
    if (described) return `() => ${this.context.file.deferredValue(kindSymbol(described))}["~table"]()`;
    const label = this.hoisted.get(value);
    if (label === undefined) return undefined;
    const { name, isComplete } = this.declared.get(value) ?? this.declare(value, label);
    return isComplete ? name : `() => ${name}`;
  };

  private declare(value: object, label: string): { name: string; isComplete: boolean } {
    const { context } = this;
    const word = pascalCase(label).replace(/^\d+/, "");
    const { name } = context.file.declare(word.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase()));
    const constant = { name, isComplete: false };
    this.declared.set(value, constant);
    const isPattern = label.endsWith("Pattern");
    const type = !context.file.isTyped
      ? ""
      : `: ${isPattern ? context.runtimeType("schema", "Pattern") : context.runtimeType("schema", "Schema")}`;
    const lead = `const ${name}${type} = `;
    const reference = this.builder.references.get(value);
    const text = reference ? this.printReference(reference) : printInPlace(value, "  ", this.substitute, lead.length);
    this.constants.push(`  ${lead}${text};\n`);
    constant.isComplete = true;
    return constant;
  }

  private printReference(reference: NamedRef): string {
    const { context } = this;
    const target = this.printTarget(reference);
    const overrides = this.builder.overridesOf(reference);
    return overrides
      ? `${context.runtimeValue("schema", "extended")}(${target}, ${printValue(overrides, "    ")})`
      : target;
  }

  private printTarget(reference: NamedRef): string {
    const { context } = this;
    const type = context.definition.named.get(reference.id)?.type ?? reference;
    const sibling = context.siblingOf(reference.id);
    if (!sibling) return printValue(this.schemaOf(type), "", this.substitute);
    if (!hasTable(type, context)) return "{}";
    if (context.shared.has(reference.id)) return context.schemaOf(reference.id);
    return `() => ${context.file.deferredValue(sibling)}["~table"]().schema`;
  }
}

function isWorthNaming(node: SchemaNode): boolean {
  const inner = node.items ?? node.additionalProperties;
  return !!(node.properties ?? node.rules ?? node.oneOf) || (node.enum?.length ?? 0) > 3 || typeof inner === "object";
}

export function childrenOf(node: SchemaNode, label: string): [label: string, child: Schema][] {
  const { properties = {}, items, additionalProperties, allOf = [], anyOf = [], oneOf = [], not } = node;
  const children = Object.entries(properties);
  for (const child of [items, additionalProperties]) if (child) children.push([`${label}Item`, child]);
  for (const child of [...allOf, ...anyOf, ...oneOf, not]) if (child) children.push([label, child]);
  const { tuple, patternProperties = [], conditions = {} } = node;
  const elements = [...(tuple?.prefix ?? []), tuple?.rest, ...patternProperties.flatMap(Object.values<Schema>)];
  for (const child of elements) if (child) children.push([`${label}Item`, child]);
  for (const child of schemasIn(conditions)) children.push([label, child]);
  return children;
}

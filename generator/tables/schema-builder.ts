import { setOwn } from "../../runtime/objects.js";
import { once } from "../../runtime/once.js";
import { nodeOf, type Schema, type SchemaNode } from "../../runtime/schema.js";
import type { KindTable, Table } from "../../runtime/table.js";
import type { Part } from "../../runtime/validate/part.js";
import { mapConditions } from "../model/plain.js";
import { bareScalarOf } from "../model/query.js";
import type { Branch, Constraints, Definition, NamedRef, ObjectType, Type } from "../model/types.js";
import { compileRule } from "./cel/index.js";
import { compileEcmaPattern } from "./ecma-pattern.js";
import { compilePattern } from "./pattern.js";

type TableSettings = Pick<KindTable, "keepsUnknownFields" | "builtin" | "statusSubresource" | "scale" | "deprecated">;

/** What the engine needs to know of a definition besides its names and schema. */
export function tableSettings({ flavor, keepsUnknownFields, resource }: Definition): TableSettings {
  return {
    ...(keepsUnknownFields && { keepsUnknownFields }),
    ...(flavor === "builtin" && { builtin: true }),
    ...(resource?.statusSubresource && { statusSubresource: true }),
    ...(resource?.scale && { scale: resource.scale }),
    ...(resource?.deprecated && { deprecated: resource.deprecated }),
  };
}

/** For a table whose schemas are built with `merges`. */
export function servingOf({ resource }: Definition): Pick<KindTable, "serving"> {
  if (!resource) return {};
  const { verbs, subresources, selectableFields, shortNames } = resource;
  return {
    serving: {
      ...(verbs && { verbs }),
      ...(subresources && { subresources }),
      ...(selectableFields && { selectableFields }),
      ...(shortNames.length > 0 && { shortNames }),
    },
  };
}

function mergingOf(type: Type): SchemaNode {
  const node: SchemaNode = {};
  if ("atomic" in type) node.atomic = type.atomic;
  if ("patchStrategy" in type) node.patchStrategy = type.patchStrategy.includes("merge") ? "merge" : "replace";
  if ("patchMergeKey" in type) node.patchMergeKey = type.patchMergeKey;
  return node;
}

/** Turns model types into the engine's schemas. Equal schemas come out as one object, so that they print once. */
export class SchemaBuilder {
  /** The `$ref` behind each lazy schema. */
  readonly references: Map<object, NamedRef> = new Map();
  /** The plain schema behind the table of each field that the user has described. */
  readonly describedTables: Map<object, Definition> = new Map();
  private readonly definition: Pick<Definition, "named" | "flavor">;
  private readonly liveParts: Part[] | undefined;
  private readonly merges: boolean;
  private readonly byType = new Map<Type, Schema>();
  private readonly byKey = new Map<string, Schema>();
  private readonly numbers = new Map<Schema, number>();

  /**
   * `liveParts` are given where the schemas will be run and not printed. `patternCompiler` is then among them.
   * `merges` adds what patches need to know.
   */
  constructor(definition: Pick<Definition, "named" | "flavor">, liveParts?: Part[], merges = liveParts !== undefined) {
    this.merges = merges;
    this.definition = definition;
    this.liveParts = liveParts;
  }

  /** The schema of a root or of a named type. */
  of(type: Type): Schema {
    let schema = this.byType.get(type);
    if (!schema) this.byType.set(type, (schema = this.build(type)));
    return schema;
  }

  /** What a `$ref` says over its target. */
  overridesOf(type: NamedRef): SchemaNode | undefined {
    const node = this.merges ? mergingOf(type) : {};
    if (type.nullable) node.nullable = true;
    if (type.default !== undefined) node.default = type.default;
    return Object.keys(node).length > 0 ? node : undefined;
  }

  private build(type: Type): Schema {
    if (type.type === "named") return this.reference(type);
    const scalar = bareScalarOf(type);
    if (scalar) return scalar;
    const node: SchemaNode = {};
    if (type.type === "list") node.type = "array";
    else if (type.type === "map") node.type = "object";
    else if (type.type !== "unknown" && type.type !== "union") node.type = type.type;
    if (type.anyType) node.anyType = true;
    if (type.nullable) node.nullable = true;
    if (type.default !== undefined) node.default = type.default;
    if (type.constraints) addConstraints(node, type.constraints, this.definition.flavor === "plain");
    if ("never" in type) node.never = true;
    if ("preserveUnknown" in type) node.preserveUnknown = true;
    if (type.unchecked) node.unchecked = type.unchecked;
    if (type.type === "string" && type.expects) node.expects = type.expects;
    if (type.type === "string" && type.listed && !type.listed.partial) node.listed = type.listed.values;
    if (type.type === "string" && type.listed?.loose) node.looselyListed = true;
    if ("binary" in type) node.binary = true;
    if (type.type === "object") addObjectTraits(node, type);
    if (type.type === "list") {
      if (type.listType) node.listType = type.listType;
      if (type.mapKeys) node.mapKeys = type.mapKeys;
      if (type.block) node.block = true;
    }
    if (this.merges) Object.assign(node, mergingOf(type));

    const isLeaf = !type.rules && !type.conditions && !["object", "list", "map", "union"].includes(type.type);
    if (isLeaf && node.type && Object.keys(node).length === 1) return node.type;
    const key = JSON.stringify([node, type.rules]) + this.addChildren(node, type);
    if (type.rules)
      node.rules = type.rules.map((rule) =>
        compileRule(rule, { self: type, hasCompiler: this.liveParts !== undefined }),
      );
    return this.share(key, node);
  }

  /** Returns a key that is equal for equal children. */
  private addChildren(node: SchemaNode, type: Type): string {
    let key = "";
    const child = (label: string, inner: Type): Schema => {
      const schema = this.build(inner);
      key += `${label.length}:${label}${typeof schema === "string" ? schema : this.numbers.get(schema)},`;
      return schema;
    };
    if (type.type === "list") node.items = child("", type.items);
    if (type.type === "list" && type.tuple) {
      const { prefix, rest } = type.tuple;
      node.tuple = { prefix: prefix.map((item) => child("prefix", item)), ...(rest && { rest: child("rest", rest) }) };
      key += "tuple";
    }
    if (type.conditions) {
      node.conditions = mapConditions(type.conditions, (inner) => child("condition", inner));
      key += JSON.stringify(mapConditions(type.conditions, () => 0));
    }
    if (type.type === "map") node.additionalProperties = child("", type.values);
    if (type.type === "union") {
      node.union = true;
      key += type.exclusive ? "oneOf" : "anyOf";
      node[type.exclusive ? "oneOf" : "anyOf"] = type.members.map((member) => child("", member));
    }
    if (type.type === "object") {
      if (type.fields.length > 0) node.properties = {};
      for (const { name, type: inner } of type.fields) setOwn(node.properties ?? {}, name, child(name, inner));
      for (const { name: field, describedBy } of type.fields) {
        if (!describedBy) continue;
        (node.described ??= []).push({ field, table: this.tableOf(describedBy) });
        key += `${field}=${describedBy.kind}`;
      }
      if (type.additional) node.additionalProperties = child("", type.additional);
      if (type.additional) key += "additional";
      for (const { pattern, type: inner } of type.patterns ?? []) {
        const keys = child("keys", { type: "string", constraints: { pattern } });
        (node.patternProperties ??= []).push({ keys, values: child("values", inner) });
      }
    }
    return key;
  }

  private tableOf(described: Definition): () => Table {
    const schema = (): Schema => new SchemaBuilder(described).of(described.root);
    const table = once(() => ({ ...tableSettings(described), schema: schema(), parts: this.liveParts ?? [] }));
    this.describedTables.set(table, described);
    return table;
  }

  private reference(type: NamedRef): Schema {
    const overrides = this.overridesOf(type);
    let resolved: Schema | undefined;
    const lazy = (): Schema => {
      const target = this.of(this.definition.named.get(type.id)?.type ?? { type: "unknown" });
      return (resolved ??= overrides ? { ...nodeOf(target), ...overrides } : target);
    };
    this.references.set(lazy, type);
    return this.share(JSON.stringify([type.id, overrides]), lazy);
  }

  private share(key: string, schema: Schema): Schema {
    const known = this.byKey.get(key);
    if (known) return known;
    this.byKey.set(key, schema);
    this.numbers.set(schema, this.numbers.size);
    return schema;
  }
}

function addObjectTraits(node: SchemaNode, object: ObjectType): void {
  const required = [...(node.required ?? [])];
  for (const field of object.fields) {
    const { name } = field;
    if (field.required) required.push(name);
    if (field.conditional) (node.conditional ??= []).push(name);
    if (field.immutable === "controller") (node.immutable ??= []).push(name);
    if (field.deprecated) (node.deprecated ??= []).push(name);
  }
  if (required.length > 0) node.required = required;
  if (object.metadata) node.metadata = object.metadata;
  if (object.embeddedResource) node.embeddedResource = true;
  if (object.undeclared) node.undeclared = object.undeclared;
  if (object.needs) node.needs = object.needs;
  if (object.closed) node.closed = true;
  if (object.setWhole) node.setWhole = true;
}

function addConstraints(node: SchemaNode, constraints: Constraints, isPlain = false): void {
  const { pattern, allOf, anyOf, oneOf, not, ...plain } = constraints;
  // Sorted, so that the order in which a file has its keywords leaves no trace.
  for (const key of Object.keys(plain).sort()) setOwn(node, key, plain[key as keyof typeof plain]);
  if (pattern) Object.assign(node, isPlain ? compileEcmaPattern(pattern) : { pattern: compilePattern(pattern) });
  if (allOf) node.allOf = allOf.map(branchNode);
  if (anyOf) node.anyOf = anyOf.map(branchNode);
  if (oneOf) node.oneOf = oneOf.map(branchNode);
  if (not) node.not = branchNode(not);
}

function branchNode({ properties, items, ...constraints }: Branch): SchemaNode {
  const node: SchemaNode = {};
  addConstraints(node, constraints);
  if (properties)
    node.properties = Object.fromEntries(properties.map(({ name, branch }) => [name, branchNode(branch)]));
  if (items) node.items = branchNode(items);
  return node;
}

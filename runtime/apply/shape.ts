// What server-side apply reads from a schema: which values are set whole, and what tells a list's items apart.
import { getOwn, isObject, type PlainObject } from "../objects.js";
import { nodeOf, type Schema, type SchemaNode } from "../schema.js";
import type { KindTable } from "../table.js";
import { OBJECT_META } from "../validate/metadata-schema.js";
import { goJson } from "./values.js";

const RESOURCE_FIELDS: { [name: string]: Schema } = {
  apiVersion: "string",
  kind: "string",
  metadata: { metadata: "object" },
};

const FREE_FORM: SchemaNode = { preserveUnknown: true };

const shapes = /* @__PURE__ */ new WeakMap<KindTable, Shape>();

export function shapeOf(table: KindTable): Shape {
  let shape = shapes.get(table);
  if (!shape) {
    const root: SchemaNode = { ...nodeOf(table.schema), embeddedResource: true };
    shapes.set(table, (shape = new Shape(root, table.builtin === true, table.keepsUnknownFields === true)));
  }
  return shape;
}

export class Shape {
  readonly node: SchemaNode;
  readonly #isBuiltin: boolean;
  /** Keeping unknown fields reaches all the way down here, which it does not in pruning. */
  readonly #isOpen: boolean;
  readonly #children = new Map<Schema, Shape>();

  constructor(node: SchemaNode, isBuiltin: boolean, isOpen: boolean) {
    this.node = node.metadata === "object" ? metadataNode() : node;
    this.#isBuiltin = isBuiltin;
    this.#isOpen = !node.metadata && (isOpen || node.preserveUnknown === true);
  }

  /** Whether an object here is merged field by field. A built-in kind's free-form value is not. */
  get hasFields(): boolean {
    const { type = "object", atomic, preserveUnknown, properties } = this.node;
    return type === "object" && !atomic && !(this.#isBuiltin && preserveUnknown && !properties);
  }

  /** Whether a list here is merged item by item. */
  get hasItems(): boolean {
    const { listType, patchStrategy, atomic } = this.node;
    return listType !== undefined || (!atomic && patchStrategy === "merge");
  }

  /** The fields that tell items apart. A set has none. */
  get keys(): string[] {
    const { mapKeys, listType, patchMergeKey } = this.node;
    return mapKeys ?? (patchMergeKey && !listType ? [patchMergeKey] : []);
  }

  get item(): Shape {
    return this.#child(this.node.items ?? FREE_FORM);
  }

  declares(name: string): boolean {
    return this.#declared(name) !== undefined;
  }

  allows(name: string): boolean {
    const { properties, additionalProperties, closed } = this.node;
    return this.declares(name) || additionalProperties !== undefined || (!closed && (this.#isOpen || !properties));
  }

  field(name: string): Shape {
    return this.#child(this.#declared(name) ?? this.node.additionalProperties ?? FREE_FORM);
  }

  /** The keys that an item has, or gets by default. */
  keysOf(item: unknown): PlainObject {
    const entries = this.keys.map((key): [string, unknown] => {
      const given = getOwn(item, key);
      return [key, given === undefined ? this.item.field(key).node.default : given];
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  /** An item's step in a `FieldSet`. */
  stepOf(item: unknown): string {
    return this.keys.length > 0 ? `k:${goJson(this.keysOf(item))}` : `v:${goJson(item)}`;
  }

  /** The shape that a step leads to. */
  at(step: string): Shape {
    return step.startsWith("f:") ? this.field(step.slice(2)) : this.item;
  }

  /** A value's fields or items by their steps, or nothing if it is set whole. Only repeated items share a step. */
  partsOf(value: unknown): Map<string, unknown[]> | undefined {
    if (isObject(value) && this.hasFields) {
      return new Map(Object.keys(value).map((name): [string, unknown[]] => [`f:${name}`, [value[name]]]));
    }
    if (!Array.isArray(value) || !this.hasItems) return undefined;
    const parts = new Map<string, unknown[]>();
    for (const item of value) {
      const step = this.stepOf(item);
      const repeats = parts.get(step) ?? [];
      repeats.push(item);
      parts.set(step, repeats);
    }
    return parts;
  }

  #declared(name: string): Schema | undefined {
    const { properties = {}, embeddedResource } = this.node;
    const isOwn = embeddedResource && Object.hasOwn(RESOURCE_FIELDS, name);
    return getOwn(isOwn ? RESOURCE_FIELDS : properties, name);
  }

  #child(schema: Schema): Shape {
    let shape = this.#children.get(schema);
    if (!shape) this.#children.set(schema, (shape = new Shape(nodeOf(schema), this.#isBuiltin, this.#isOpen)));
    return shape;
  }
}

/** Validation knows ObjectMeta's fields, but has no need to know how its lists merge. */
function metadataNode(): SchemaNode {
  const owner = nodeOf(nodeOf(OBJECT_META.properties?.["ownerReferences"] ?? {}).items ?? {});
  const list = { type: "array", patchStrategy: "merge" } as const;
  return {
    type: "object",
    properties: {
      ...OBJECT_META.properties,
      finalizers: { ...list, items: "string" },
      ownerReferences: { ...list, patchMergeKey: "uid", items: { ...owner, atomic: true } },
    },
  };
}

// Prunes, defaults, copies and checks a value in one pass.
import type { Format } from "../formats/format.js";
import { getOwn, serialized, setOwn, type PlainObject } from "../objects.js";
import { nodeOf, type Schema, type SchemaNode } from "../schema.js";
import { ARRAY, enumCheck, NULL, OBJECT, requiredCheck, sortOf, sortsOf, typeCheck } from "./keywords.js";
import { LIST_META, OBJECT_META, TIMESTAMPS } from "./metadata-schema.js";
import type { Check, Flavor, Part, Read } from "./part.js";
import { quote, suggestion, type Run } from "./run.js";

/** Any JSON, kept as it is. */
export const ANYTHING: SchemaNode = { preserveUnknown: true, nullable: true };

/** What the server has no schema for: it passes, but no key of an object is known. */
const UNDESCRIBED: SchemaNode = { nullable: true };

/** What becomes of undeclared fields throughout a table. */
export type Undeclared = "pruned" | "kept with a warning" | "kept";

let metadataCompiler: Compiler | undefined;

/** Turns the nodes of one table into readers, each when it is first needed. */
export class Compiler {
  readonly flavor: Flavor;
  readonly parts: Part[];
  readonly undeclared: Undeclared;
  private readonly readers = new Map<SchemaNode, Reader>();

  constructor(flavor: Flavor, parts: Part[], undeclared: Undeclared) {
    this.flavor = flavor;
    this.parts = parts;
    this.undeclared = undeclared;
  }

  readerOf(schema: Schema): Reader {
    const node = nodeOf(schema);
    let reader = this.readers.get(node);
    if (!reader) this.readers.set(node, (reader = new Reader(node, this)));
    return reader;
  }

  /** The checks for a node's own keywords, but for its type. */
  checksOf(node: SchemaNode): Check[] {
    const makers = new Set([requiredCheck, enumCheck, ...this.parts.map((part) => part.check)]);
    return [...makers].flatMap((make) => make?.(node, this) ?? []);
  }

  formatOf({ format }: SchemaNode): Format | undefined {
    const name = format?.replaceAll("-", "");
    return name ? this.parts.flatMap(({ formats }) => (formats && getOwn(formats, name)) ?? [])[0] : undefined;
  }

  /** Applies what a schema adds to ObjectMeta, if anything. That never prunes. */
  metadataConstraints({ metadata: _sort, type: _type, ...added }: SchemaNode): Reader | undefined {
    const addsNothing = Object.keys(added.properties ?? {}).length + this.checksOf(added).length === 0;
    return addsNothing ? undefined : new Compiler(this.flavor, this.parts, "kept").readerOf(added);
  }
}

/** Reads the values of one node. Every reader has the same shape and the same code, which keeps the hot path fast. */
export class Reader {
  readonly node: SchemaNode;
  private readonly compiler: Compiler;
  private isPrepared = false;
  private sorts = 0;
  /** The sorts of scalar that need no further look. */
  private plainSorts = 0;
  private checks: Check[] = [];
  private delegate: Read | undefined = undefined;
  private fields: Map<string, Reader> | undefined = undefined;
  private defaulted: [string, Reader][] = [];
  private otherFields: Reader | undefined = undefined;
  private items: Reader | undefined = undefined;

  constructor(node: SchemaNode, compiler: Compiler) {
    this.node = node;
    this.compiler = compiler;
  }

  read(input: unknown, run: Run): unknown {
    if (!this.isPrepared) this.prepare();
    if (this.delegate) return this.delegate(input, run);
    let value = serialized(input);
    const sort = sortOf(value);
    const fits = (sort & this.sorts) !== 0 || typeCheck(this.node, this.compiler)(value, run);
    if (sort === OBJECT) value = this.readFields(value as PlainObject, run);
    else if (sort === ARRAY) value = this.readItems(value as unknown[], run);
    if (!fits) return value;
    if (sort === NULL && this.compiler.flavor !== "plain") enumCheck(this.node, this.compiler)?.(value, run);
    else for (let index = 0; index < this.checks.length; index++) this.checks[index]!(value, run);
    return value;
  }

  /** Copies an object and reads its fields, without the checks on the object itself. */
  readFields(source: PlainObject, run: Run): PlainObject {
    const fields = this.fields ?? this.prepareFields();
    const copy: PlainObject = {};
    for (const key in source) {
      if (!Object.prototype.hasOwnProperty.call(source, key)) continue;
      let value = source[key];
      if (value === undefined) continue;
      const declared = fields.get(key);
      const reader = declared ?? this.otherFields ?? this.meetUnknown(key, run);
      if (!reader) continue;
      if (!(sortOf(value) & reader.plainSorts)) {
        if (value === null && (value = reader.replaceNull(declared ? "field" : "entry")) === undefined) continue;
        value = reader.readAt(key, value, run);
      }
      if (key === "__proto__") setOwn(copy, key, value);
      else copy[key] = value;
    }
    for (let index = 0; index < this.defaulted.length; index++) {
      const [key, reader] = this.defaulted[index]!;
      if (!Object.hasOwn(copy, key)) setOwn(copy, key, reader.readAt(key, reader.node.default, run));
    }
    return copy;
  }

  /** Reads a child, and places what it finds under the child's key or index. */
  readAt(step: string | number, value: unknown, run: Run): unknown {
    const start = run.findings.length;
    const copy = this.read(value, run);
    if (run.findings.length > start) run.nest(start, step);
    return copy;
  }

  private readItems(source: unknown[], run: Run): unknown[] {
    const reader = this.items ?? this.prepareItems();
    const copy: unknown[] = [];
    for (let index = 0; index < source.length; index++) {
      const item = source[index];
      copy.push(
        sortOf(item) & reader.plainSorts ? item : reader.readAt(index, item ?? reader.replaceNull("item"), run),
      );
    }
    return copy;
  }

  /** What a null becomes before it is checked. `undefined` drops it. */
  private replaceNull(place: "field" | "entry" | "item"): unknown {
    const { node, compiler } = this;
    if (node.nullable || compiler.flavor === "plain") return null;
    if (compiler.flavor === "builtin") {
      // Go leaves a field unset, and gives an entry or an item its type's zero.
      return place === "field" ? undefined : node.type === "string" ? "" : node.type === "object" ? {} : null;
    }
    if (place === "entry" && isUndescribed(node)) return null;
    const isKept = place === "item" || (compiler.undeclared === "kept with a warning" && !node.metadata);
    return node.default ?? (isKept ? null : undefined);
  }

  /** Reports an undeclared key, and gives its reader if it is kept. */
  private meetUnknown(key: string, run: Run): Reader | undefined {
    const { node, compiler } = this;
    const isKept = compiler.undeclared !== "pruned" && !node.closed;
    // A CRD's `additionalProperties: false` is a keyword like any other, whatever the client asks for.
    const mode = node.closed && compiler.flavor === "custom" ? "error" : run.unknownFields;
    if (mode !== "ignore") {
      const message = `unknown field ${quote(key)}${suggestion(key, this.fields!.keys())}`;
      run.report(isKept || mode === "warn" ? "warning" : "decoding", "UnknownField", message, key);
    }
    return isKept ? compiler.readerOf(ANYTHING) : undefined;
  }

  private prepare(): void {
    const { node, compiler } = this;
    this.delegate = node.metadata && metadataRead(node, compiler);
    for (const part of compiler.parts) this.delegate ??= part.read?.(node, compiler);
    if (!this.delegate) {
      this.sorts = sortsOf(node, compiler);
      this.checks = compiler.checksOf(node);
      if (this.checks.length === 0) this.plainSorts = this.sorts & ~(ARRAY | OBJECT | NULL);
    }
    this.isPrepared = true;
  }

  private prepareFields(): Map<string, Reader> {
    const { node, compiler } = this;
    const fields = Object.entries(node.properties ?? {}).map(([key, schema]): [string, Reader] => [
      key,
      compiler.readerOf(schema),
    ]);
    // Only a CRD prunes an object that declares no fields.
    const isFreeForm = fields.length === 0 && (compiler.flavor !== "custom" || compiler.undeclared !== "pruned");
    const keepsAll = !node.closed && (node.preserveUnknown || isFreeForm || compiler.undeclared === "kept");
    const others = node.additionalProperties ?? (keepsAll ? ANYTHING : undefined);
    this.otherFields = others && compiler.readerOf(others);
    this.defaulted = fields.filter(([, reader]) => reader.node.default !== undefined);
    return (this.fields = new Map(fields));
  }

  private prepareItems(): Reader {
    const { items, preserveUnknown } = this.node;
    const declared = items && nodeOf(items);
    // Keeping unknown fields reaches through a list to its items.
    const preserved = declared ? { ...declared, preserveUnknown: true as const } : ANYTHING;
    return (this.items = this.compiler.readerOf(preserveUnknown ? preserved : (declared ?? UNDESCRIBED)));
  }
}

/** Whether a node stands for a CRD's `additionalProperties: true`, the only way to have no type and still prune. */
export function isUndescribed(node: SchemaNode): boolean {
  return !node.type && !node.preserveUnknown;
}

/** Go decodes metadata into its own struct, whatever the schema says. The schema's additions come after. */
function metadataRead(node: SchemaNode, compiler: Compiler): Read {
  metadataCompiler ??= new Compiler("builtin", [TIMESTAMPS], "pruned");
  const decoder = metadataCompiler.readerOf(node.metadata === "list" ? LIST_META : OBJECT_META);
  const constraints = compiler.metadataConstraints(node);
  return (value, run) => {
    const decoded = decoder.read(value, run);
    return constraints ? constraints.read(decoded, run) : decoded;
  };
}

// Prunes, defaults, copies and checks a value in one pass.
import { getOwn, serialized, setOwn, without, type PlainObject } from "../objects.js";
import { nodeOf, type Schema, type SchemaNode } from "../schema.js";
import { ARRAY, NULL, OBJECT, requiredCheck, jsonTypeOf, jsonTypesOf, typeCheck } from "./keywords.js";
import { LIST_META, OBJECT_META, TIMESTAMPS } from "./metadata-schema.js";
import type { Check, Flavor, Format, Part, Read } from "./part.js";
import { quote, suggestion, type Run } from "./run.js";

/** Any JSON, kept as it is. */
export const ANYTHING: SchemaNode = { preserveUnknown: true, nullable: true };

/** What the server has no schema for: it passes, but no key of an object is known. */
const UNDESCRIBED: SchemaNode = { nullable: true };

/** What becomes of undeclared fields throughout a table. */
export type Undeclared = "pruned" | "kept with a warning" | "kept";

/** Shared by the many readers that have no checks or no defaults, which keeps it in the processor's cache. */
const NONE: never[] = [];

/** An object without a prototype, in which a key is found sooner than in a Map. */
type Fields = { [key: string]: Reader | undefined };

let metadataCompiler: Compiler | undefined;

/** Turns the nodes of one table into readers, each when it is first needed. */
export class Compiler {
  readonly flavor: Flavor;
  readonly parts: Part[];
  readonly undeclared: Undeclared;
  /** The minor number of the Kubernetes release that judges. */
  readonly release: number;
  readonly enumCheck: Part["check"];
  readonly #readers = new Map<SchemaNode, Reader>();
  readonly #requiredReaders = new Map<SchemaNode, Reader>();

  constructor(flavor: Flavor, parts: Part[], undeclared: Undeclared, release: number = Infinity) {
    this.release = release;
    this.flavor = flavor;
    this.parts = parts;
    this.undeclared = undeclared;
    this.enumCheck = parts.find((part) => part.enumCheck)?.enumCheck;
  }

  readerOf(schema: Schema, isRequired: boolean = false): Reader {
    const node = nodeOf(schema);
    const readers = isRequired ? this.#requiredReaders : this.#readers;
    let reader = readers.get(node);
    if (!reader) readers.set(node, (reader = new Reader(node, isRequired, this)));
    return reader;
  }

  /** The checks for a node's own keywords, but for `type` and `required`. */
  checksOf(node: SchemaNode): Check[] {
    const makers = new Set([this.enumCheck, ...this.parts.map((part) => part.check)]);
    return [...makers].flatMap<Check>((make) => make?.(node, this) ?? []);
  }

  formatOf({ format }: SchemaNode): Format | undefined {
    const name = format?.replaceAll("-", "");
    return name ? this.parts.flatMap<Format>(({ formats }) => (formats && getOwn(formats, name)) ?? [])[0] : undefined;
  }

  /** Applies what a schema adds to ObjectMeta, if anything. That never prunes. */
  metadataConstraints(node: SchemaNode): Reader | undefined {
    const added = without(node, "metadata", "type");
    const addsNothing = !added.properties && !added.required && this.checksOf(added).length === 0;
    return addsNothing ? undefined : new Compiler(this.flavor, this.parts, "kept").readerOf(added);
  }
}

/** Reads the values of one node. Every reader has the same shape and the same code, which keeps the hot path fast. */
export class Reader {
  readonly node: SchemaNode;
  readonly #isRequired: boolean;
  readonly #compiler: Compiler;
  #isPrepared = false;
  #types = 0;
  /** The scalar types that need no further look. */
  #plainTypes = 0;
  #checks: Check[] = NONE;
  #delegate: Read | undefined = undefined;
  #fields: Fields | undefined = undefined;
  #names: string[] | undefined;
  #Copy: (new () => PlainObject) | undefined = undefined;
  #requiredCount = 0;
  #defaulted: [string, Reader][] = NONE;
  #otherFields: Reader | undefined = undefined;
  #items: Reader | undefined = undefined;

  constructor(node: SchemaNode, isRequired: boolean, compiler: Compiler) {
    this.node = node;
    this.#isRequired = isRequired;
    this.#compiler = compiler;
  }

  read(input: unknown, run: Run): unknown {
    if (!this.#isPrepared) this.#prepare();
    if (this.#delegate) return this.#delegate(input, run);
    let value = serialized(input);
    const jsonType = jsonTypeOf(value);
    const fits = (jsonType & this.#types) !== 0 || typeCheck(this.node, this.#compiler)(value, run);
    if (jsonType === OBJECT) value = this.readFields(value as PlainObject, run);
    else if (jsonType === ARRAY) value = this.#readItems(value as unknown[], run);
    if (!fits) return value;
    if (jsonType === NULL) this.#compiler.enumCheck?.(this.node, this.#compiler)?.(value, run);
    else for (let index = 0; index < this.#checks.length; index++) this.#checks[index]?.(value, run);
    return value;
  }

  /** Copies an object and reads its fields, without the checks on the object itself but for `required`. */
  readFields(source: PlainObject, run: Run): PlainObject {
    const fields = this.#fields ?? this.#prepareFields();
    const copy = this.#Copy ? new this.#Copy() : {};
    let missing = this.#requiredCount;
    for (const key in source) {
      if (!Object.prototype.hasOwnProperty.call(source, key)) continue;
      let value = source[key];
      if (value === undefined) continue;
      const declared = fields[key];
      const reader = declared ?? this.#otherFields ?? this.#meetUnknown(key, run);
      if (!reader) continue;
      if (!(jsonTypeOf(value) & reader.#plainTypes)) {
        if (value === null && (value = reader.#replaceNull(declared ? "field" : "entry")) === undefined) continue;
        value = reader.readAt(key, value, run);
      }
      if (reader.#isRequired) missing--;
      if (key === "__proto__") setOwn(copy, key, value);
      else copy[key] = value;
    }
    if (this.#defaulted !== NONE) this.#fillDefaults(copy, run);
    if (missing > 0) requiredCheck(this.node)?.(copy, run);
    return copy;
  }

  /** Reads a child, and places what it finds under the child's key or index. */
  readAt(step: string | number, value: unknown, run: Run): unknown {
    const start = run.findings.length;
    const copy = this.read(value, run);
    if (run.findings.length > start) run.nest(start, step);
    return copy;
  }

  #fillDefaults(copy: PlainObject, run: Run): void {
    for (const [key, reader] of this.#defaulted) {
      if (!Object.hasOwn(copy, key)) setOwn(copy, key, reader.readAt(key, reader.node.default, run));
    }
  }

  #readItems(source: unknown[], run: Run): unknown[] {
    const reader = this.#items ?? this.#prepareItems();
    const copy: unknown[] = [];
    for (let index = 0; index < source.length; index++) {
      const item = source[index];
      copy.push(
        jsonTypeOf(item) & reader.#plainTypes ? item : reader.readAt(index, item ?? reader.#replaceNull("item"), run),
      );
    }
    return copy;
  }

  /** What a null becomes before it is checked. `undefined` drops it. */
  #replaceNull(place: "field" | "entry" | "item"): unknown {
    const { node } = this;
    const compiler = this.#compiler;
    if (node.nullable) return null;
    if (compiler.flavor === "builtin") {
      // Go leaves a field unset, and gives an entry or an item its type's zero.
      return place === "field" ? undefined : node.type === "string" ? "" : node.type === "object" ? {} : null;
    }
    if (place === "entry" && isUndescribed(node)) return null;
    const isKept = place === "item" || (compiler.undeclared === "kept with a warning" && !node.metadata);
    return node.default ?? (isKept ? null : undefined);
  }

  /** Reports an undeclared key, and gives its reader if it is kept. */
  #meetUnknown(key: string, run: Run): Reader | undefined {
    const { node } = this;
    const compiler = this.#compiler;
    const keepsOthers = compiler.undeclared !== "pruned";
    const message = (): string =>
      `unknown field ${quote(key)}${suggestion(key, (this.#names ??= Object.keys(this.#fields ?? {})), run)}`;
    if (node.closed && compiler.flavor === "custom") {
      // In a CRD, `additionalProperties: false` is a keyword like any other: it refuses the key, and does not prune it.
      run.report("schema", "UnknownField", message(), key);
      return compiler.readerOf(keepsOthers ? ANYTHING : UNDESCRIBED);
    }
    const isKept = keepsOthers && !node.closed;
    if (run.unknownFields !== "ignore") {
      run.report(isKept || run.unknownFields === "warn" ? "warning" : "decoding", "UnknownField", message(), key);
    }
    return isKept ? compiler.readerOf(ANYTHING) : undefined;
  }

  #prepare(): void {
    const { node } = this;
    const compiler = this.#compiler;
    this.#delegate = node.metadata && metadataRead(node, compiler);
    for (const part of compiler.parts) this.#delegate ??= part.read?.(node, compiler);
    if (!this.#delegate) {
      this.#types = jsonTypesOf(node, compiler);
      const checks = compiler.checksOf(node);
      if (checks.length > 0) this.#checks = checks;
      else this.#plainTypes = this.#types & ~(ARRAY | OBJECT | NULL);
    }
    this.#isPrepared = true;
  }

  #prepareFields(): Fields {
    const { node } = this;
    const compiler = this.#compiler;
    const fields = Object.entries(node.properties ?? {}).map(([key, schema]): [string, Reader] => [
      key,
      compiler.readerOf(schema, node.required?.includes(key)),
    ]);
    // Only a CRD prunes an object that declares no fields.
    const isFreeForm = fields.length === 0 && (compiler.flavor !== "custom" || compiler.undeclared !== "pruned");
    const keepsAll = !node.closed && (node.preserveUnknown || isFreeForm || compiler.undeclared === "kept");
    const others = node.additionalProperties ?? (keepsAll ? ANYTHING : undefined);
    this.#requiredCount = node.required?.length ?? 0;
    this.#Copy = plainObjectConstructor();
    this.#otherFields = others && compiler.readerOf(others);
    const defaulted = fields.filter(([, reader]) => reader.node.default !== undefined);
    if (defaulted.length > 0) this.#defaulted = defaulted;
    return (this.#fields = Object.assign(Object.create(null) as Fields, Object.fromEntries(fields)));
  }

  #prepareItems(): Reader {
    const { items, preserveUnknown } = this.node;
    const declared = items && nodeOf(items);
    // Keeping unknown fields reaches through a list to its items.
    const preserved = declared ? { ...declared, preserveUnknown: true as const } : ANYTHING;
    return (this.#items = this.#compiler.readerOf(preserveUnknown ? preserved : (declared ?? UNDESCRIBED)));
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

/**
 * Makes objects that cannot be told from `{}`. V8 remembers only so many ways in which one constructor's objects grow,
 * and a process that has parsed schemas has used up those of `{}`, which makes filling one ten times slower.
 */
function plainObjectConstructor(): new () => PlainObject {
  const constructor = function (): void {};
  constructor.prototype = Object.prototype;
  return constructor as unknown as new () => PlainObject;
}

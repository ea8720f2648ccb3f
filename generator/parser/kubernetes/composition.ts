// What Kubernetes' OpenAPI documents and catalogs have and CRDs lack: `$ref`, and an `allOf` that adds fields.
import { pascalCase } from "../../../runtime/builder-names.js";
import { isObject } from "../../../runtime/objects.js";
import type { Type } from "../../model/types.js";
import type { Cursor } from "../cursor.js";
import { openApiDraft } from "../linking/draft.js";
import { TypeLinker } from "../linking/linker.js";
import { mergeAllOf } from "../linking/merge.js";
import type { Node } from "../linking/node.js";
import { Resources } from "../linking/resources.js";
import { ANNOTATION_KEYWORDS } from "./keywords.js";
import { annotate, anyValue, readType, type SchemaContext, type SchemaStyle } from "./schema.js";

const NAMELESS_STEPS = new Set(["components", "schemas", "definitions", "properties", "items", "oneOf", "anyOf"]);

export class Composition {
  readonly linker: TypeLinker;
  private readonly resources: Resources;
  /** By id: the name of a top-level schema, or the pointer to any other. */
  private readonly targets = new Map<string, Cursor>();
  private readonly following = new Set<string>();
  private readonly merged = new WeakSet<object>();

  constructor(document: Cursor) {
    this.linker = new TypeLinker(document);
    this.resources = new Resources(document, "input:/", openApiDraft("3.0"), () => undefined);
  }

  /** `refer` turns the target of a `$ref` into a type: a reference to it, or something simpler. */
  context(style: SchemaStyle, refer: (id: string, target: Cursor) => Type): SchemaContext {
    const context: SchemaContext = {
      style,
      within: (cursor, read) => {
        this.linker.spend(1);
        const [id, target] = this.target(cursor.at("$ref"));
        if (this.following.has(id)) return undefined;
        this.following.add(id);
        const result = read(target);
        this.following.delete(id);
        return result;
      },
      readComposed: (cursor) => {
        this.linker.spend(1);
        if (typeof cursor.value === "boolean")
          return cursor.value ? anyValue() : { type: "unknown", constraints: { not: {} } };
        const schema = cursor.mapping();
        const reference = this.soleReference(cursor);
        if (reference) {
          const parts = [...cursor.at("allOf").items(), cursor];
          return parts.reduce((type, part) => annotate(type, part, context), refer(...this.target(reference)));
        }
        const isComposed = schema["$ref"] || (schema["allOf"] && style !== "pruning");
        if (!isComposed || this.merged.has(schema)) return undefined;
        const merged = this.merge(cursor);
        const read = (): Type => readType(merged, context);
        return this.linker.readMerge(merged.value, read, () => ({ name: nameOf(cursor), type: read() }));
      },
    };
    return context;
  }

  /** A reference to a named type, which is read in `context`. */
  refer(id: string, target: Cursor, context: SchemaContext): Type {
    return this.linker.refer(id, () => ({ name: id.replace(/^.*[./]/, ""), type: readType(target, context) }));
  }

  finish(): void {
    const [id = ""] = this.linker.finish();
    this.targets.get(id)?.fail("is defined only in terms of itself", "Put the $ref in a field or list.");
  }

  /** One schema that says what a schema, its `$ref` and its `allOf` say together. */
  merge(cursor: Cursor): Cursor {
    const get = (id: string): { node: Node } => ({ node: this.nodeOf(this.targets.get(id) as Cursor) });
    const schema = schemaOf(mergeAllOf(this.nodeOf(cursor), { get }).node);
    this.merged.add(schema);
    return cursor.holding(schema);
  }

  /** The top of a schema as the merge takes it. What lies below stays as it is written, to be read later. */
  private nodeOf(cursor: Cursor): Node {
    if (cursor.value === true) return {};
    const { $ref, allOf, type, properties, "x-kubernetes-validations": rules, ...rest } = cursor.mapping();
    if (rest["exclusiveMinimum"] === true) rest["exclusiveMinimum"] = rest["minimum"];
    if (rest["exclusiveMaximum"] === true) rest["exclusiveMaximum"] = rest["maximum"];
    const fields = cursor.at("properties").entries();
    const node = {
      ...rest,
      $ref: $ref && this.target(cursor.at("$ref"))[0],
      allOf: cursor
        .at("allOf")
        .items()
        .map((member) => this.nodeOf(member)),
      type: type && [type],
      properties: properties && fields.map(([name, field]) => [name, field.value ?? {}]),
      required: rest["required"] && cursor.at("required").texts(),
      rules,
    };
    return Object.fromEntries(Object.entries(node).filter(([, value]) => value !== undefined && value !== null));
  }

  private target(reference: Cursor): [id: string, target: Cursor] {
    const pointer = reference.text();
    if (!pointer.startsWith("#/")) {
      reference.fail(`${pointer} is outside this document`, "Bundle the documents into one file first.");
    }
    const target =
      this.resources.resolve(reference, this.resources.main)?.cursor ??
      reference.fail(`${pointer} does not exist`, "Add that schema, or correct the reference.");
    const id = /^#\/(definitions|components\/schemas)\/[^/]+$/.test(pointer) ? String(target.path().at(-1)) : pointer;
    this.targets.set(id, target);
    return [id, target];
  }

  /** The `$ref` of a schema that adds nothing to it but a description or default, with or without an `allOf` wrapper. */
  private soleReference(cursor: Cursor): Cursor | undefined {
    if (!cursor.at("$ref").exists && !cursor.at("allOf").exists) return undefined;
    const members = cursor.at("allOf").items();
    if (!members.every(({ value }) => isObject(value))) return undefined;
    const said = [cursor, ...members].flatMap((part) =>
      Object.keys(part.mapping())
        .filter((word) => !ANNOTATION_KEYWORDS.has(word) && !word.startsWith("x-"))
        .filter((word) => part !== cursor || word !== "allOf")
        .map((word) => ({ word, value: part.at(word) })),
    );
    const reference = said.find(({ word }) => word === "$ref")?.value;
    if (!reference) return undefined;
    const repeatsType = (type: Cursor): boolean => type.value === this.target(reference)[1].at("type").value;
    const addsNothing = said.every(({ word, value }) => value === reference || (word === "type" && repeatsType(value)));
    return addsNothing ? reference : undefined;
  }
}

function schemaOf({ allOf, type, properties, rules, ...rest }: Node): object {
  return {
    ...rest,
    ...(allOf && { allOf: allOf.map(schemaOf) }),
    ...(type && { type: type[0] }),
    ...(properties && { properties: Object.fromEntries(properties) }),
    ...(rules && { "x-kubernetes-validations": rules }),
  };
}

/** `NodeChildren`, for the items of `Node`'s `children`. */
function nameOf(cursor: Cursor): string {
  const steps = cursor.path().filter((step): step is string => typeof step === "string" && !NAMELESS_STEPS.has(step));
  return steps.map(pascalCase).join("");
}

import { pascalCase } from "../../../runtime/builder-names.js";
import { LIMITS } from "../../base/limits.js";
import type { NamedType, Type } from "../../model/types.js";
import type { Cursor } from "../cursor.js";
import { anyValue } from "../kubernetes/schema.js";
import { inheritedTag } from "./discriminator.js";
import { TypeLinker } from "../linking/linker.js";
import { mergeAllOf, type MergedSchema } from "../linking/merge.js";
import { type Node, restrictingKeywords, type ReferenceTarget, type Targets } from "../linking/node.js";
import { readStructure } from "./structure.js";
import { readTypeList, readUnion } from "./unions.js";

/** Merging a schema takes a small part of the work that reading it does. */
const MERGES_PER_SCHEMA = 10;

/** Decides what type each node has. */
export class TypeReader {
  readonly linker: TypeLinker;
  readonly targets: Targets;
  readonly isOpenApi: boolean;
  private readonly document: Cursor;
  /** The names of the fields that lead to the node being read. */
  private readonly trail: string[] = [];
  private readonly borrowed = new Set<Node>();
  private depth = 0;

  constructor(targets: Targets, isOpenApi: boolean, document: Cursor) {
    this.targets = targets;
    this.isOpenApi = isOpenApi;
    this.document = document;
    this.linker = new TypeLinker(document);
  }

  refer(id: string): Type {
    return this.linker.refer(id, () => this.readTarget(this.targets.get(id) as ReferenceTarget));
  }

  private readTarget({ id, names: [name = ""], node, standing }: ReferenceTarget): NamedType {
    this.trail.splice(0, Infinity, name);
    const isAlias = this.soleReference(node) !== undefined;
    const tag = standing === "own" || standing === "shared" ? inheritedTag(id, node, isAlias, this) : undefined;
    return { name, type: this.read(tag ? { ...node, allOf: [...(node.allOf ?? []), tag] } : node, id) };
  }

  merge(node: Node, ownId?: string): MergedSchema {
    const merged = mergeAllOf(node, this.targets, ownId);
    this.linker.spend(merged.cost / MERGES_PER_SCHEMA);
    return merged;
  }

  /** `readOnly` or `writeOnly`, as the nearest of a schema, its `$ref` and its `allOf` says. */
  flagOf(top: Node, keyword: "readOnly" | "writeOnly"): boolean {
    const parts = new Set([top]);
    for (const part of parts) {
      if (part[keyword] !== undefined) return part[keyword];
      const target = part.$ref === undefined ? undefined : this.targets.get(part.$ref);
      for (const inner of [...(part.allOf ?? []), ...(target ? [target.node] : [])]) parts.add(inner);
    }
    this.linker.spend(parts.size / MERGES_PER_SCHEMA ** 2);
    return false;
  }

  /** The type of a field that only some branches declare. One that leads back to such a branch takes any value. */
  readBorrowed(schemas: Node[], fieldName: string): Type {
    if (schemas.some((schema) => this.borrowed.has(schema))) return anyValue();
    for (const schema of schemas) this.borrowed.add(schema);
    const type = this.readChild(schemas.length > 1 ? { anyOf: schemas } : (schemas[0] ?? {}), fieldName);
    for (const schema of schemas) this.borrowed.delete(schema);
    return type;
  }

  /** Files are bounded in depth, but `$ref`s that are merged in place are not. */
  readChild(node: Node, fieldName?: string): Type {
    if (this.depth > LIMITS.nesting) {
      const hint = "Give the schema that repeats a name, and use $ref.";
      this.document.fail(`${this.trail[0]} nests more than ${LIMITS.nesting} schemas deep`, hint);
    }
    this.depth++;
    if (fieldName !== undefined) this.trail.push(fieldName);
    const type = this.read(node);
    if (fieldName !== undefined) this.trail.pop();
    this.depth--;
    return type;
  }

  /** Reads a node that has neither a `$ref` nor an `allOf` that could be merged. */
  readMerged(node: Node, ownId?: string): Type {
    this.linker.spend(1);
    if (node.never || node.enum?.length === 0 || node.type?.length === 0) return { type: "unknown", never: true };
    const type = readTypeList(node, this) ?? readUnion(node, this, ownId) ?? readStructure(node, this);
    return annotate(type, node);
  }

  private read(node: Node, ownId?: string): Type {
    if (node.$ref === undefined && !node.allOf) return this.readMerged(node, ownId);
    const reference = this.soleReference(node);
    if (reference !== undefined) return [...(node.allOf ?? []), node].reduce(annotate, this.refer(reference));
    const merged = this.merge(node, ownId).node;
    return ownId === undefined ? this.readInPlace(merged) : this.readMerged(merged, ownId);
  }

  private readInPlace(merged: Node): Type {
    const name = this.trail.map(pascalCase).join("");
    const read = (): Type => this.readMerged(merged);
    return this.linker.readMerge(merged, read, () => {
      this.trail.splice(0, Infinity, name);
      return { name, type: read() };
    });
  }

  /** The `$ref` of a schema that adds nothing to it but annotations, with or without an `allOf` around it. */
  private soleReference(node: Node): string | undefined {
    const parts = [node, ...(node.allOf ?? [])];
    const referrer = parts.find(({ $ref }) => $ref !== undefined);
    if (referrer?.$ref === undefined) return undefined;
    const ownType = this.targets.get(referrer.$ref)?.node.type?.join();
    const addsNothing = parts.every((part) =>
      restrictingKeywords(part).every((keyword) => {
        if (keyword === "type") return part.type?.join() === ownType;
        return keyword === "$ref" ? part === referrer : keyword === "allOf" && part === node;
      }),
    );
    return addsNothing && !parts.some(({ rules }) => rules) ? referrer.$ref : undefined;
  }
}

/** Adds what a schema says of any type. */
function annotate(type: Type, node: Node): Type {
  const description = node.description ?? node.title;
  if (description) type.description = description;
  if (node.nullable) {
    type.nullable = true;
    // Authors who write `nullable` seldom repeat the null in their enum.
    const { constraints } = type;
    if (constraints?.enum && !constraints.enum.includes(null)) constraints.enum = [...constraints.enum, null];
  }
  if (node.default !== undefined) type.default = node.default;
  for (const key of ["unchecked", "ignored"] as const) {
    if (node[key]) type[key] = [...new Set([...(type[key] ?? []), ...node[key]])];
  }
  return type;
}

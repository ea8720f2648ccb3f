import { hash } from "node:crypto";
import { pascalCase } from "../../../runtime/builder-names.js";
import { fingerprint } from "../../../runtime/objects.js";
import { LIMITS } from "../../base/limits.js";
import type { NamedType, Type } from "../../model/types.js";
import type { Cursor } from "../cursor.js";
import { anyValue } from "../kubernetes/schema.js";
import { inheritedTag } from "./discriminator.js";
import { tooManySchemas } from "./linker.js";
import { mergeAllOf, type Merged } from "../linking/merge.js";
import { type Node, restrictingKeywords, type Target, type Targets } from "../linking/node.js";
import { readStructure } from "./structure.js";
import { readTypeList, readUnion } from "./unions.js";

const MERGED = "#/merged/";
/** Merging a schema takes a small part of the work that reading it does. */
const MERGES_PER_SCHEMA = 10;

/** Decides what type each node has. */
export class TypeReader {
  readonly named: Map<string, NamedType> = new Map();
  readonly targets: Targets;
  readonly isOpenApi: boolean;
  private readonly document: Cursor;
  private readonly pending = new Map<string, Target>();
  /** The merges that are being read, by their content, with the name that each would take. */
  private readonly underWay = new Map<string, string[]>();
  /** The names of the fields that lead to the node being read. */
  private readonly trail: string[] = [];
  private readonly borrowed = new Set<Node>();
  private depth = 0;
  private cost = 0;

  constructor(targets: Targets, isOpenApi: boolean, document: Cursor) {
    this.targets = targets;
    this.isOpenApi = isOpenApi;
    this.document = document;
  }

  /** A type that stands for a target. The target itself is read later, so long chains use no stack. */
  refer(id: string): Type {
    const target = this.targets.get(id);
    if (target) this.pending.set(id, target);
    return { type: "named", id };
  }

  /** Reads every target referred to so far, and those that they refer to. */
  finish(): void {
    for (const { id, names, node, standing } of this.pending.values()) {
      if (this.named.has(id)) continue;
      const [name = ""] = names;
      this.trail.splice(0, Infinity, name);
      const isAlias = this.soleReference(node) !== undefined;
      const tag = standing === "own" || standing === "shared" ? inheritedTag(id, node, isAlias, this) : undefined;
      const whole = tag ? { ...node, allOf: [...(node.allOf ?? []), tag] } : node;
      this.named.set(id, { name, type: id.startsWith(MERGED) ? this.readMerged(node) : this.read(whole, id) });
    }
  }

  merge(node: Node, ownId?: string): Merged {
    const merged = mergeAllOf(node, this.targets, ownId);
    this.spend(merged.cost / MERGES_PER_SCHEMA);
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
    this.spend(parts.size / MERGES_PER_SCHEMA ** 2);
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
    this.spend(1);
    if (node.never || node.enum?.length === 0 || node.type?.length === 0) return { type: "unknown", never: true };
    const type = readTypeList(node, this) ?? readUnion(node, this, ownId) ?? readStructure(node, this);
    return annotate(type, node);
  }

  private read(node: Node, ownId?: string): Type {
    if (node.$ref === undefined && !node.allOf) return this.readMerged(node, ownId);
    const reference = this.soleReference(node);
    if (reference !== undefined) return [...(node.allOf ?? []), node].reduce(annotate, this.refer(reference));
    const merged = this.merge(node, ownId).node;
    return ownId === undefined ? this.readUnlessRecursive(merged) : this.readMerged(merged, ownId);
  }

  /** Merging copies a target in place, which never ends when the target holds the merge. Such a merge is named. */
  private readUnlessRecursive(node: Node): Type {
    const id = MERGED + hash("sha256", fingerprint(node));
    const outer = this.underWay.get(id);
    if (outer && !this.targets.has(id)) {
      this.targets.set(id, { id, names: [outer.map(pascalCase).join("")], standing: "inner", node });
    }
    let type = anyValue();
    if (!this.targets.has(id)) {
      this.underWay.set(id, [...this.trail]);
      type = this.readMerged(node);
      this.underWay.delete(id);
    }
    return this.targets.has(id) ? this.refer(id) : type;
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

  private spend(cost: number): void {
    if ((this.cost += cost) > LIMITS.expandedSchemas) tooManySchemas(this.document);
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

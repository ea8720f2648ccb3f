import { hash } from "node:crypto";
import { fingerprint } from "../../../runtime/objects.js";
import { LIMITS } from "../../base/limits.js";
import type { NamedType, Type } from "../../model/types.js";
import type { Cursor } from "../cursor.js";

/** Turns what a document's `$ref`s lead to into named types, within the limits on what a document may expand to. */
export class TypeLinker {
  readonly named: Map<string, NamedType> = new Map();
  private readonly document: Cursor;
  private readonly pending = new Map<string, () => NamedType>();
  /** The merges that are being read, by their content. */
  private readonly underWay = new Map<string, () => NamedType>();
  private cost = 0;

  constructor(document: Cursor) {
    this.document = document;
  }

  /** A type that stands for a named schema. The schema itself is read later, so long chains use no stack. */
  refer(id: string, read: () => NamedType): Type {
    if (!this.pending.has(id)) this.pending.set(id, read);
    return { type: "named", id };
  }

  /** Reads all that has been referred to. Gives the ids of the schemas that are defined only in terms of themselves. */
  finish(): string[] {
    for (const [id, read] of this.pending) this.named.set(id, read());
    return [...this.named.keys()].filter((id) => this.isMadeOfItself(id));
  }

  /** Merging copies a target in place, which never ends when the target holds the merge. Such a merge is named. */
  readMerge(merged: unknown, read: () => Type, readNamed: () => NamedType): Type {
    const id = `#/merged/${hash("sha256", fingerprint(merged))}`;
    const known = this.pending.get(id) ?? this.underWay.get(id);
    if (known) return this.refer(id, known);
    this.underWay.set(id, readNamed);
    const type = read();
    this.underWay.delete(id);
    return this.pending.has(id) ? { type: "named", id } : type;
  }

  /** Counts schemas that have been read. */
  spend(cost: number): void {
    if ((this.cost += cost) > LIMITS.expandedSchemas) tooManySchemas(this.document);
  }

  private isMadeOfItself(id: string): boolean {
    const reached = new Set([this.named.get(id)?.type]);
    for (const type of reached) {
      if (type?.type === "union") type.members.forEach((member) => reached.add(member));
      if (type?.type !== "named") continue;
      if (type.id === id) return true;
      reached.add(this.named.get(type.id)?.type);
    }
    return false;
  }
}

export function tooManySchemas(cursor: Cursor): never {
  const problem = `expands to more than the limit of ${LIMITS.expandedSchemas} schemas`;
  return cursor.fail(problem, "Use plain $refs in place of nested allOf.");
}

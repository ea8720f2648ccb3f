import type { NamedType, Type } from "../../model/types.js";
import type { Cursor } from "../cursor.js";

/** The `$ref`s of one document: where they lead, and the named types read from them. */
export class References {
  readonly named: Map<string, NamedType> = new Map();
  private readonly document: Cursor;
  private readonly pending: { id: string; name: string; cursor: Cursor }[] = [];
  private readonly seen = new Set<string>();
  private readonly following = new Set<string>();
  private reading: { id: string; cursor: Cursor } | undefined;

  constructor(document: Cursor) {
    this.document = document;
  }

  /** The schema that a `$ref` names, and its id: the name of a top-level schema, or the pointer to any other. */
  target(reference: Cursor): { id: string; cursor: Cursor } {
    const pointer = reference.text();
    if (!pointer.startsWith("#/")) {
      reference.fail(`${pointer} is outside this document`, "Bundle the documents into one file first.");
    }
    const steps = pointer.slice(2).split("/").map(decodeStep);
    let cursor = this.document;
    for (const step of steps) {
      cursor = (Array.isArray(cursor.value) ? cursor.items()[Number(step)] : undefined) ?? cursor.at(step);
    }
    if (!cursor.exists) reference.fail(`${pointer} does not exist`, "Add that schema, or correct the reference.");
    const isTopLevel = /^#\/(definitions|components\/schemas)\/[^/]+$/.test(pointer);
    return { id: isTopLevel ? (steps.at(-1) ?? "") : pointer, cursor };
  }

  /** A type that stands for a named schema. The schema itself is read later, so long chains use no stack. */
  refer(id: string, name: string, cursor: Cursor): Type {
    if (!this.seen.has(id)) this.pending.push({ id, name, cursor });
    this.seen.add(id);
    return { type: "named", id };
  }

  /** Reads every schema referred to so far, and those that they refer to. */
  readAll(read: (cursor: Cursor, id: string) => Type): void {
    for (const { id, name, cursor } of this.pending) {
      this.reading = { id, cursor };
      this.named.set(id, { name, type: read(cursor, id) });
    }
    for (const { id, cursor } of this.pending.splice(0)) {
      if (this.isMadeOfItself(id))
        cursor.fail("is defined only in terms of itself", "Put the $ref in a field or list.");
    }
  }

  /** The id of the named schema that is being read, when a place is its top. */
  idAt(cursor: Cursor): string | undefined {
    return this.reading?.cursor === cursor ? this.reading.id : undefined;
  }

  /** Runs `read` with a schema marked as under way. Gives nothing when it already is. */
  follow<Result>(id: string, read: () => Result): Result | undefined {
    if (this.following.has(id)) return undefined;
    this.following.add(id);
    try {
      return read();
    } finally {
      this.following.delete(id);
    }
  }

  private isMadeOfItself(id: string): boolean {
    const reached = new Set<Type | undefined>([this.named.get(id)?.type]);
    for (const type of reached) {
      if (type?.type === "union") type.members.forEach((member) => reached.add(member));
      if (type?.type !== "named") continue;
      if (type.id === id) return true;
      reached.add(this.named.get(type.id)?.type);
    }
    return false;
  }
}

function decodeStep(step: string): string {
  const decoded = step.replace(/(%[0-9a-f]{2})+/gi, (escapes) =>
    Buffer.from(escapes.replaceAll("%", ""), "hex").toString(),
  );
  return decoded.replaceAll("~1", "/").replaceAll("~0", "~");
}

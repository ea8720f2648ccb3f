import { hash } from "node:crypto";
import { pascalCase } from "../../../runtime/builder-names.js";
import { fingerprint } from "../../../runtime/objects.js";
import type { Type } from "../../model/types.js";
import type { Cursor } from "../cursor.js";
import type { References } from "./references.js";

const NAMELESS_STEPS = new Set(["components", "schemas", "definitions", "properties", "items", "oneOf", "anyOf"]);

/** Merging copies a `$ref`'s target in place, which never ends when the target holds the merge. Such a merge is named. */
export class RecursiveMerges {
  private readonly references: References;
  private readonly underWay = new Map<string, Cursor>();
  private readonly named = new Map<string, Type>();

  constructor(references: References) {
    this.references = references;
  }

  /** What `read` gives for a merged schema, or a reference to it if it turns out to contain itself. */
  typeOf(merged: Cursor, read: () => Type): Type {
    const id = `#/merged/${hash("sha256", fingerprint(merged.value))}`;
    const outer = this.underWay.get(id);
    if (outer && !this.named.has(id)) this.named.set(id, this.references.refer(id, nameOf(outer), outer));
    let type = this.named.get(id);
    if (!type) {
      this.underWay.set(id, merged);
      type = read();
      this.underWay.delete(id);
    }
    const reference = this.named.get(id);
    return reference ? { ...reference } : type;
  }
}

/** `NodeChildren`, for the items of `Node`'s `children`. */
function nameOf(cursor: Cursor): string {
  const steps = cursor.path().filter((step): step is string => typeof step === "string" && !NAMELESS_STEPS.has(step));
  return steps.map(pascalCase).join("");
}

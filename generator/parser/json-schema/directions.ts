import { without } from "../../../runtime/objects.js";
import { append } from "../../base/lists.js";
import { childTypes } from "../../model/query.js";
import type { Direction, Field, Type } from "../../model/types.js";
import type { NamedTypes } from "./definitions.js";
import type { KindNamer } from "./names.js";
import { makeRequired } from "./structure.js";

const SUFFIXES = { request: "InRequest", response: "InResponse" };

/**
 * Gives types as they are in a request or in a response. A named type that `readOnly` or `writeOnly` changes, at any
 * depth, gets a variant such as `PetInRequest`. The others are used as they are.
 */
export class Directed {
  private readonly direction: Direction;
  private readonly named: NamedTypes;
  private readonly changed = new Set<string>();
  private readonly variants = new Map<string, string>();

  constructor(direction: Direction, named: NamedTypes) {
    this.direction = direction;
    this.named = named;
    const users = new Map<string, string[]>();
    for (const [id, { type: root }] of named) {
      const types = new Set([root]);
      for (const type of types) {
        for (const child of childTypes(type)) types.add(child);
        if (type.type === "named") append(users, type.id, id);
        if (type.type === "object" && type.fields.some((field) => this.changes(field))) this.changed.add(id);
      }
    }
    for (const id of this.changed) for (const user of users.get(id) ?? []) this.changed.add(user);
  }

  of(type: Type): Type {
    switch (type.type) {
      case "named":
        if (!this.changed.has(type.id)) return type;
        this.variants.set(type.id, `${type.id} ${SUFFIXES[this.direction]}`);
        return { ...type, id: this.variants.get(type.id) ?? type.id };
      case "string":
        return this.direction === "response" ? without(type, "binary") : type;
      case "list": {
        const { prefix = [], rest } = type.tuple ?? {};
        const tuple = { prefix: prefix.map((item) => this.of(item)), ...(rest && { rest: this.of(rest) }) };
        return { ...type, items: this.of(type.items), ...(type.tuple && { tuple }) };
      }
      case "map":
        return { ...type, values: this.of(type.values) };
      case "union":
        return { ...type, members: type.members.map((member) => this.of(member)) };
      case "object":
        return {
          ...type,
          fields: type.fields.flatMap((field) => this.fieldOf(field)),
          ...(type.additional && { additional: this.of(type.additional) }),
          ...(type.patterns && { patterns: type.patterns.map((entry) => ({ ...entry, type: this.of(entry.type) })) }),
        };
      default:
        return type;
    }
  }

  /** Adds the variants that have been referred to, and those that they refer to. */
  finish(names: KindNamer): void {
    for (const [id, variantId] of this.variants) {
      const original = this.named.get(id);
      if (!original) continue;
      const name = original.name + SUFFIXES[this.direction];
      const kind = original.definedBy && names.claim([name]);
      this.named.set(variantId, { name: kind ?? name, type: this.of(original.type), ...(kind && { definedBy: kind }) });
    }
  }

  private changes({ only }: Field): boolean {
    return only !== undefined && (only.direction !== this.direction || only.required === true);
  }

  private fieldOf(field: Field): Field[] {
    const { only } = field;
    // A request keeps the field as `never`, since the compiler looks for keys to spare only in a fresh literal.
    if (only && only.direction !== this.direction) {
      const never: Type = { type: "unknown", never: true };
      return this.direction === "request" ? [{ name: field.name, type: never, only, notes: field.notes ?? [] }] : [];
    }
    const directed = { ...field, type: this.of(field.type) };
    if (only?.required) makeRequired(directed);
    return [directed];
  }
}

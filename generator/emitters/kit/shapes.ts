import { mustBeGiven } from "../../model/query.js";
import type { Field, ObjectType, Type } from "../../model/types.js";
import { fieldDoc } from "./tsdoc.js";

/** Tells which objects would be declared alike, documentation included, so that each shape is written once. */
export class Shapes {
  private readonly numbers = new Map<string, number>();
  private readonly shapes = new Map<ObjectType, number>();
  private readonly docs = new Map<Field, string>();

  /** Equal for objects with the same members. An object's own description belongs to the field that holds it. */
  of(object: ObjectType): number {
    let shape = this.shapes.get(object);
    if (shape === undefined) {
      const { preserveUnknown, embeddedResource, setWhole, choice, reference, additional } = object;
      const hasTraits = preserveUnknown ?? embeddedResource ?? setWhole ?? choice ?? reference;
      let key = hasTraits ? JSON.stringify([preserveUnknown, embeddedResource, setWhole, choice, reference]) : "";
      if (object.keys) key += JSON.stringify(object.keys);
      if (object.coreType) key += object.coreType;
      if (additional) key += this.keyOf(additional);
      for (const { pattern, type } of object.patterns ?? []) key += `/${this.number(pattern)}${this.keyOf(type)}`;
      for (const field of object.fields) {
        const presence = mustBeGiven(field) ? "!" : "?";
        key += `;${this.number(field.name)}${presence}${this.number(this.docOf(field))}${this.keyOf(field.type)}`;
        if (field.describedBy) key += field.describedBy.kind;
      }
      shape = this.number(key);
      this.shapes.set(object, shape);
    }
    return shape;
  }

  docOf(field: Field): string {
    let doc = this.docs.get(field);
    if (doc === undefined) this.docs.set(field, (doc = fieldDoc(field)));
    return doc;
  }

  private keyOf(type: Type): string {
    const values = type.constraints?.enum ? JSON.stringify(type.constraints.enum) : "";
    return `${type.nullable ? "|" : ":"}${values}${this.structureOf(type)}`;
  }

  private structureOf(type: Type): string {
    switch (type.type) {
      case "object":
        return type.metadata ?? `#${this.of(type)}`;
      case "unknown":
        return type.never ? "never" : type.type;
      case "list":
        if (type.tuple) {
          const { prefix, rest = type.items } = type.tuple;
          const required = Math.min(prefix.length, type.constraints?.minItems ?? 0);
          const most = prefix.length > 0 ? type.constraints?.maxItems : "";
          return `[${[required, most, ...[...prefix, rest].map((item) => this.elementKey(item))].join()}]`;
        }
        return `[${type.block ? "block" : ""}${this.elementKey(type.items)}]`;
      case "map":
        return `{${JSON.stringify(type.keys) ?? ""}${this.elementKey(type.values)}}`;
      case "string":
        return type.binary ? "binary" : type.listed ? JSON.stringify(type.listed.values) : type.type;
      case "union":
        return `(${type.members.map((member) => this.elementKey(member)).join()})`;
      case "named":
        return `$${this.number(type.id)}`;
      default:
        return type.type;
    }
  }

  private elementKey(type: Type): string {
    return `${this.number(type.description ?? "")}${this.keyOf(type)}`;
  }

  private number(text: string): number {
    let number = this.numbers.get(text);
    if (number === undefined) this.numbers.set(text, (number = this.numbers.size));
    return number;
  }
}

import type { Reference } from "../../model/facts.js";
import { bareScalarOf, formatGroupKind } from "../../model/query.js";
import type { Field, Type } from "../../model/types.js";
import { code, describeConstraints, describeRule } from "./prose.js";
import { commentText } from "./text.js";

/** The text of a field's doc comment: its description, what the schema and its family add, then the tags. */
export function fieldDoc(field: Field): string {
  const { type, notes = [], requiredByRule, immutable, deprecated } = field;
  // Most fields have nothing to add to their description.
  const isBare = notes.length === 0 && !requiredByRule && !immutable && !deprecated && bareScalarOf(type);
  if (isBare && isBare !== "integer") return commentText(type.description ?? "");
  const saysImmutable = immutable && /\bimmutable\b/i.test(type.description ?? "");
  const facts = [...notes];
  const targets = referenceIn(type)?.targets.map((target) => code(formatGroupKind(target))) ?? [];
  if (targets.length > 0) facts.push(`Refers to ${targets.join(" or ")}.`);
  if (requiredByRule) facts.push(requiredByRule);
  if (immutable && !saysImmutable) facts.push("Immutable.");
  return typeDoc(type, facts, deprecated);
}

export function typeDoc(type: Type, facts: string[] = [], deprecated?: string): string {
  const sentences = [...facts, ...demandsOf(type)];
  const element = elementOf(type);
  // An object among the items is documented where it is declared.
  if (element && element.type !== "object") {
    const ownText = element.description !== type.description && element.description;
    const each = [...(ownText ? [ownText] : []), ...demandsOf(element)];
    if (each.length > 0) sentences.push(`Each ${type.type === "list" ? "item" : "value"}: ${each.join(" ")}`);
  }
  const description = commentText(type.description ?? "");
  if (sentences.length === 0 && type.default === undefined && !deprecated) return description;
  const tags = [];
  if (type.default !== undefined) tags.push(`@defaultValue ${commentText(code(JSON.stringify(type.default)))}`);
  if (deprecated) tags.push(`@deprecated ${commentText(deprecated)}`);
  return [description, commentText(sentences.join("\n")), tags.join("\n")].filter(Boolean).join("\n\n");
}

function demandsOf(type: Type): string[] {
  const sentences = describeConstraints(type);
  // TypeScript has one kind of number, so the rest is said in words.
  if (type.type === "integer" && !type.constraints?.enum && !type.constraints?.format) sentences.unshift("An integer.");
  if (type.rules) sentences.push(...type.rules.map(describeRule));
  return sentences;
}

function elementOf(type: Type): Type | undefined {
  return type.type === "list" ? type.items : type.type === "map" ? type.values : undefined;
}

function referenceIn(type: Type): Reference | undefined {
  const object = elementOf(type) ?? type;
  return object.type === "object" ? object.reference : undefined;
}

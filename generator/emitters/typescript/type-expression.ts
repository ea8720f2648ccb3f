import type { Field, Json, ListType, Tuple, Type } from "../../model/types.js";
import type { ModuleContext } from "./context.js";
import { shownName } from "../kit/names.js";
import { kindSymbol } from "../kit/symbols.js";
import { LINE_WIDTH, quote } from "../kit/text.js";

/** A type as it is written where it is used. It names no global, since a kind may be called `Record` or `Array`. */
export function typeExpression(type: Type, context: ModuleContext): string {
  return alternativesOf(type, context).join(" | ");
}

/** The type that the user's schema gives an open field, if it has one. */
export function describedType({ describedBy }: Field, { file }: ModuleContext): string | undefined {
  return describedBy && file.type(kindSymbol(describedBy));
}

/** ` <type>` to follow a colon or an equals sign, with a long union broken over lines. `lead` is what precedes it. */
export function typeAfter(lead: string, type: Type, indent: string, context: ModuleContext): string {
  const alternatives = alternativesOf(type, context);
  const line = ` ${alternatives.join(" | ")}`;
  if (alternatives.length < 3 || lead.length + line.length < LINE_WIDTH) return line;
  return alternatives.map((alternative) => `\n${indent}  | ${alternative}`).join("");
}

export function alternativesOf(type: Type, context: ModuleContext): string[] {
  const alternatives = literalsOf(type) ?? structureOf(type, context);
  return type.nullable && !alternatives.includes("unknown") ? [...new Set([...alternatives, "null"])] : alternatives;
}

/** Such a type is declared as an interface, which cannot include null, so each use of its name has to add it. */
export function isNullableObject(type: Type | undefined): boolean {
  return type?.type === "object" && type.nullable === true;
}

function literalsOf(type: Type): string[] | undefined {
  const values = type.constraints?.enum;
  const isScalar = (value: Json): boolean => value === null || typeof value !== "object";
  if (!values?.every(isScalar) || type.type === "object") return undefined;
  const allowed = values.filter((value) => value !== null || type.type === "unknown");
  const literals = allowed.map((value) => (typeof value === "string" ? quote(value) : JSON.stringify(value)));
  return literals.length > 0 ? [...new Set(literals)] : undefined;
}

function structureOf(type: Type, context: ModuleContext): string[] {
  switch (type.type) {
    case "string":
      // Plain `string` would absorb the literals, and editors would not offer them.
      if (type.listed) return [...type.listed.values.map(quote), "(string & {})"];
      return type.binary ? ["string", context.runtimeType("binary", "BinaryData")] : ["string"];
    case "boolean":
      return [type.type];
    case "unknown":
      return [type.never ? "never" : "unknown"];
    case "integer":
    case "number":
      return ["number"];
    case "intOrString":
    case "quantity":
      return ["number", "string"];
    case "list":
      return [type.tuple?.prefix.length ? tupleOf(type.tuple, type, context) : `${operand(type.items, context)}[]`];
    case "map":
      return [
        `{ ${type.keys ? `[key in ${type.keys.map(quote).join(" | ")}]?` : "[key: string]"}: ${typeExpression(type.values, context)} }`,
      ];
    case "union":
      return [...new Set(type.members.flatMap((member) => alternativesOf(member, context)))];
    case "named": {
      const { flavor, named } = context.definition;
      const takesNull = flavor === "plain" && isNullableObject(named.get(type.id)?.type);
      return [context.nameOf(type, "name"), ...(takesNull ? ["null"] : [])];
    }
    case "object":
      if (!type.metadata) return [shownName(context.names.of(type))];
      return [context.runtimeType("metadata", type.metadata === "list" ? "ListMeta" : "ObjectMeta")];
  }
}

/** The items that `minItems` does not demand are optional. */
function tupleOf({ prefix, rest }: Tuple, { items, constraints }: ListType, context: ModuleContext): string {
  const { minItems = 0, maxItems = Infinity } = constraints ?? {};
  const members = prefix.map((item, index) =>
    index < minItems ? typeExpression(item, context) : `${operand(item, context)}?`,
  );
  const others = maxItems > prefix.length ? operand(rest ?? items, context) : "never";
  return `[${[...members, ...(others === "never" ? [] : [`...${others}[]`])].join(", ")}]`;
}

/** A type that `[]` or `?` can follow. */
function operand(type: Type, context: ModuleContext): string {
  const alternatives = alternativesOf(type, context);
  return alternatives.length > 1 ? `(${alternatives.join(" | ")})` : alternatives.join("");
}

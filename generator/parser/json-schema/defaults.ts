import { isDeepStrictEqual } from "node:util";
import { getOwn, isObject } from "../../../runtime/objects.js";
import { childTypes, resolve } from "../../model/query.js";
import type { Constraints, Json, NamedType, Type } from "../../model/types.js";
import { matchesEcmaPattern } from "../../tables/ecma-pattern.js";

/**
 * Outside Kubernetes nothing checks a default, so documents have `default: "5"` on integers and `default: ""` on enums.
 * Applying one of those would make a valid value fail.
 */
export function dropUnfitDefaults(named: Map<string, NamedType>): void {
  const applying = new Set<Type>();
  const defaultFits = (type: Type): boolean => {
    if (type.default === undefined) return true;
    // It asks for itself again, and would never end.
    if (applying.has(type)) return false;
    applying.add(type);
    const result = fits(type.default, type);
    applying.delete(type);
    return result;
  };
  const fits = (value: Json, declared: Type): boolean => {
    const type = resolve(declared, { named });
    if (value === null && (declared.nullable ?? type.nullable)) return true;
    if (!meets(value, type.constraints ?? {})) return false;
    switch (type.type) {
      case "unknown":
        return !type.never;
      case "integer":
        return Number.isInteger(value);
      case "intOrString":
      case "quantity":
        return typeof value === "string" || typeof value === "number";
      case "union":
        return type.members.some((member) => fits(value, member));
      case "list":
        return (
          Array.isArray(value) &&
          value.every((item, index) => fits(item, type.tuple?.prefix[index] ?? type.tuple?.rest ?? type.items))
        );
      case "map":
        return isObject(value) && Object.values(value).every((item) => fits(item, type.values));
      case "object":
        return (
          isObject(value) &&
          type.fields.every((field) => {
            const given = getOwn<Json>(value, field.name);
            if (given !== undefined) return fits(given, field.type);
            const source = field.type.default === undefined ? resolve(field.type, { named }) : field.type;
            return !field.required && defaultFits(source);
          })
        );
      default:
        return typeof value === type.type;
    }
  };

  const types = new Set([...named.values()].map(({ type }) => type));
  for (const type of types) for (const child of childTypes(type)) types.add(child);
  // Children first: an object's default depends on those of its fields.
  for (const type of [...types].reverse()) if (!defaultFits(type)) delete type.default;
}

function meets(value: Json, constraints: Constraints): boolean {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum, minLength = 0, minItems = 0 } = constraints;
  if (constraints.enum && !constraints.enum.some((allowed) => isDeepStrictEqual(allowed, value))) return false;
  if (typeof value === "number") return (exclusiveMinimum ? value > minimum : value >= minimum) && value <= maximum;
  if (Array.isArray(value)) return value.length >= minItems;
  if (typeof value !== "string") return true;
  const { pattern } = constraints;
  return value.length >= minLength && (pattern === undefined || matchesEcmaPattern(pattern, value));
}

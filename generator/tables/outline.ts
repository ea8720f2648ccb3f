import { reachableTypes } from "../model/query.js";
import type { Definition, Type } from "../model/types.js";

const outlines = new WeakMap<Type, Type>();

/** A type without its constraints: the shape that builders and pointers follow. */
export function outlineOf(type: Type): Type {
  let outline = outlines.get(type);
  if (!outline) outlines.set(type, (outline = strip(type)));
  return outline;
}

function strip(type: Type): Type {
  switch (type.type) {
    case "named":
      return { type: "named", id: type.id };
    case "list":
      return { type: "list", items: strip(type.items), ...(type.block && { block: true }) };
    case "map":
      return { type: "map", values: strip(type.values) };
    case "union":
      return { type: "union", members: type.members.map(strip) };
    case "object": {
      const { metadata, setWhole, preserveUnknown, additional } = type;
      const fields = type.fields.map((field) => ({ name: field.name, type: strip(field.type) }));
      const traits = {
        ...(metadata && { metadata }),
        ...(setWhole && { setWhole }),
        ...(preserveUnknown && { preserveUnknown }),
      };
      return { type: "object", fields, ...traits, ...(additional && { additional: strip(additional) }) };
    }
    default:
      return { type: "unknown" };
  }
}

/** A pointer takes `at` and `last` for steps into a list, unless an outline tells it that they are fields. */
export function confusesPointers(definition: Pick<Definition, "root" | "named">): boolean {
  return [...reachableTypes(definition)].some(
    (type) => type.type === "object" && type.fields.some(({ name }) => name === "at" || name === "last"),
  );
}

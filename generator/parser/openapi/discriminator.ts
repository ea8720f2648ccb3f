import type { Cursor } from "../cursor.js";
import { mergeAllOf } from "./merge.js";
import type { References } from "./references.js";

/**
 * The schema that a union's `discriminator` adds to one member: its property must hold a value that selects the member.
 * Nothing where the member says as much itself.
 */
export function tagOf(member: Cursor, discriminator: Cursor, references: References): object | undefined {
  const property = discriminator.at("propertyName").optionalText();
  if (property === undefined || !member.at("$ref").exists) return undefined;
  const { id } = references.target(member.at("$ref"));
  const mapped = discriminator
    .at("mapping")
    .entries()
    .filter(([, target]) => target.value === id || target.value === member.at("$ref").value)
    .map(([tag]) => tag)
    .sort();
  const tags = mapped.length > 0 ? mapped : [id];

  const whole = member.holding(mergeAllOf(member, references).schema);
  // A union within a union tells its own members apart.
  if (mapped.length === 0 && (whole.at("oneOf").exists || whole.at("anyOf").exists)) return undefined;
  const field = whole.at("properties").at(property);
  const declared = field.exists ? mergeAllOf(field, references).schema : {};
  if ("const" in declared) return undefined;
  if (Array.isArray(declared["enum"])) {
    const selecting = declared["enum"].filter((value) => tags.includes(value as string));
    if (selecting.length === 0 || selecting.length === declared["enum"].length) return undefined;
  }
  return { required: [property], properties: { [property]: { type: "string", enum: tags } } };
}

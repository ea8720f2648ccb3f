import type { Node } from "../linking/node.js";
import type { TypeReader } from "./reader.js";

type Discriminator = NonNullable<Node["discriminator"]>;

/**
 * The schema that a `discriminator` adds to the target that it selects: its property must hold one of the target's tags.
 * Nothing where the target says as much itself.
 */
export function tagOf(id: string, { property, mapping }: Discriminator, reader: TypeReader): Node | undefined {
  const mapped = mapping.flatMap(([tag, target]) => (target === id ? [tag] : [])).sort();
  const tags = mapped.length > 0 ? mapped : (reader.targets.get(id)?.names.slice(0, 1) ?? []);

  const whole = reader.merge({ $ref: id }).node;
  // A union within a union tells its own members apart.
  if (mapped.length === 0 && (whole.oneOf ?? whole.anyOf)) return undefined;
  const field = whole.properties?.find(([name]) => name === property)?.[1];
  const allowed = field && reader.merge(field).node.enum;
  const selecting = allowed?.filter((value) => tags.includes(value as string));
  if (selecting && (selecting.length === 0 || selecting.length === allowed?.length)) return undefined;
  return { required: [property], properties: [[property, { type: ["string"], enum: tags }]] };
}

/** The tag of a named schema that extends, at any depth, a base with a discriminator. */
export function inheritedTag(id: string, node: Node, isAlias: boolean, reader: TypeReader): Node | undefined {
  if (!node.allOf || node.discriminator) return undefined;
  const bases = [...reader.merge(node, id).included].map((base) => reader.targets.get(base)?.node ?? {});
  const discriminatorOf = (base: Node): Discriminator | undefined =>
    [base, ...(base.allOf ?? [])].find((part) => part.discriminator)?.discriminator;
  const base = bases.find(discriminatorOf);
  const discriminator = base && discriminatorOf(base);
  if (!discriminator) return undefined;
  const isMapped = discriminator.mapping.some(([, target]) => target === id);
  // Another name for a subtype is not a new one, and a base that lists its subtypes has no others.
  const listed = base.oneOf ?? base.anyOf;
  const isSubtype = listed ? listed.some(({ $ref }) => $ref === id) : !isAlias || base === bases[0];
  return isMapped || isSubtype ? tagOf(id, discriminator, reader) : undefined;
}

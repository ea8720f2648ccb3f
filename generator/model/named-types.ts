import { digestOf } from "../base/digest.js";
import { reachableTypes } from "./query.js";
import { type Heading, headingOf } from "./selection.js";
import type { Definition, NamedType } from "./types.js";

const digests = new WeakMap<NamedType, string>();

/** A heading with `namedTypes`, by which an emitter can tell that kinds from different documents share a type. */
export function headingForEmitters(definition: Definition): Heading {
  const heading = headingOf(definition);
  if (!definition.resource || definition.named.size === 0) return heading;
  const entries = [...reachableTypes(definition)].flatMap((type) => {
    const named = type.type === "named" && definition.named.get(type.id);
    if (!named) return [];
    if (!digests.has(named)) digests.set(named, digestOf(JSON.stringify(named.type)));
    return [[type.id, digests.get(named) as string] as const];
  });
  return { ...heading, namedTypes: Object.fromEntries(entries) };
}

import { isDeepStrictEqual } from "node:util";
import { reachableTypes } from "./query.js";
import type { Definition } from "./types.js";

/** Whether two definitions say the same of a kind, wherever each came from. */
export function sameDefinition(a: Definition, b: Definition): boolean {
  return isDeepStrictEqual(meaningOf(a), meaningOf(b));
}

function meaningOf(definition: Definition): unknown {
  const { root, resource, named, keepsUnknownFields } = definition;
  const used = [...reachableTypes(definition)].flatMap((type) => (type.type === "named" ? [type.id] : []));
  return {
    root,
    keepsUnknownFields,
    // Which other versions a document happens to carry says nothing of this one.
    resource: { ...resource, servedVersions: [], storage: true, storedVersions: [], conversion: undefined },
    named: new Map(used.map((id) => [id, named.get(id)])),
  };
}

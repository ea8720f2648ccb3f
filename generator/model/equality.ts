import { isDeepStrictEqual } from "node:util";
import { reachableTypes } from "./query.js";
import type { Definition } from "./types.js";

/** Whether two definitions say the same of a kind, wherever each came from. */
export function sameDefinition(a: Definition, b: Definition): boolean {
  const meanings = [meaningOf(a), meaningOf(b)] as const;
  return (
    isDeepStrictEqual(...meanings) || isDeepStrictEqual(withoutPatching(meanings[0]), withoutPatching(meanings[1]))
  );
}

/** Documents differ in whether they say how a list or a map is patched, which changes neither a type nor a verdict. */
function withoutPatching(meaning: unknown): unknown {
  const isPatching = (key: string): boolean => ["atomic", "patchStrategy", "patchMergeKey"].includes(key);
  return JSON.parse(
    JSON.stringify(meaning, function (this: { type?: unknown }, key, value: unknown) {
      return isPatching(key) && ["object", "map", "list", "named"].includes(this.type as string) ? undefined : value;
    }),
  );
}

function meaningOf(definition: Definition): unknown {
  const { root, resource, named, keepsUnknownFields } = definition;
  const used = [...reachableTypes(definition)].flatMap((type) => (type.type === "named" ? [type.id] : []));
  return {
    root,
    keepsUnknownFields,
    // Which other versions and paths a document happens to carry says nothing of this one.
    resource: {
      ...resource,
      servedVersions: [],
      verbs: [],
      subresources: [],
      storage: true,
      storedVersions: [],
      unservedVersions: [],
      selectableFields: [],
      conversion: undefined,
    },
    named: Object.fromEntries(used.map((id) => [id, named.get(id)])),
  };
}

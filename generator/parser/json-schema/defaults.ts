import { ALL_PARTS } from "../../../runtime/all-parts.js";
import { hasPlainType } from "../../../runtime/validate/plain/index.js";
import { childTypes } from "../../model/query.js";
import type { NamedType } from "../../model/types.js";
import { SchemaBuilder } from "../../tables/schema-builder.js";

/**
 * Outside Kubernetes nothing checks a default, so documents have `default: "5"` on integers and `default: ""` on enums.
 * Those are neither applied nor shown.
 */
export function dropUnfitDefaults(named: Map<string, NamedType>): void {
  const builder = new SchemaBuilder({ flavor: "plain", named }, ALL_PARTS);
  const types = new Set([...named.values()].map(({ type }) => type));
  for (const type of types) for (const child of childTypes(type)) types.add(child);
  for (const type of types) {
    if (type.default === undefined) continue;
    if (!hasPlainType({ schema: builder.of(type), parts: ALL_PARTS }, type.default)) delete type.default;
  }
}

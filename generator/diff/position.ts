import { apiVersionOf, type ResolvedType } from "../model/query.js";
import type { Definition, Type } from "../model/types.js";
import type { ChangeDetail } from "./details.js";
import type { Difference } from "./difference.js";
import { jsonText } from "./quoting.js";
import type { Audience, Change } from "./types.js";
import { describeChange } from "./wording.js";

/** The step into a list's items or a map's values. */
export const ITEM: unique symbol = Symbol("item");

/** A number is a position in a tuple. */
export type Step = string | number | typeof ITEM;

/** Where a change is, and who uses the value there. */
export interface SchemaPosition {
  path: Step[];
  audiences: Audience[];
  /** Within one of several `oneOf` members that could fit the same value. */
  contested?: boolean;
}

/** The same spot in the old schema and the new. */
export interface ComparedTypes extends SchemaPosition {
  before: ResolvedType;
  after: ResolvedType;
  parent?: ComparedTypes;
  /** Reached through a `$ref`, so what lies beneath it is compared once for all paths. */
  shared: boolean;
}

/** The two versions of one definition. */
export interface ComparedDefinitions {
  before: Definition;
  after: Definition;
}

export const EVERYONE: Audience[] = ["writers", "readers"];

export const WHOLE_KIND: SchemaPosition = { path: [], audiences: EVERYONE };

export function fieldText(path: Step[]): string {
  const steps = path.map((step) => {
    if (step === ITEM) return "[*]";
    if (typeof step === "number") return `[${step}]`;
    return /^[^\s.[\]"]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
  });
  return steps.join("").replace(/^\./, "");
}

/** A type with its `$ref`s followed, and with what each reference says laid over its target. */
export function flatten(type: Type, definition: Definition): ResolvedType {
  if (type.type !== "named") return type;
  const named = definition.named.get(type.id);
  if (!named) throw new Error(`The model has no type named ${type.id}`);
  const flat = { ...flatten(named.type, definition) };
  if (type.description !== undefined) flat.description = type.description;
  if (type.default !== undefined) flat.default = type.default;
  if (type.nullable) flat.nullable = true;
  if (type.rules) flat.rules = [...(flat.rules ?? []), ...type.rules];
  if (type.unchecked) flat.unchecked = [...(flat.unchecked ?? []), ...type.unchecked];
  if (type.constraints) {
    flat.constraints = flat.constraints
      ? { ...flat.constraints, allOf: [...(flat.constraints.allOf ?? []), type.constraints] }
      : type.constraints;
  }
  return flat;
}

/** Decides what a difference means where it was found. */
export function changeAt(definition: Definition, location: SchemaPosition, difference: Difference): Change {
  const breaks = location.audiences.filter((audience) => difference[audience]);
  const uncertain = breaks.length > 0 && breaks.every((audience) => difference[audience] === "unsure");
  return {
    apiVersion: apiVersionOf(definition),
    kind: definition.kind,
    field: fieldText(location.path),
    breaking: breaks.length > 0,
    message: describeChange(difference.detail, difference.doubt, uncertain),
    breaks,
    uncertain,
    bump: breaks.length > 0 ? "major" : difference.cosmetic ? "patch" : "minor",
    // A copy in plain JSON, as a schema may hold integers that only a bigint can.
    detail: JSON.parse(jsonText(difference.detail)) as ChangeDetail,
    ...(difference.doubt && { doubt: difference.doubt }),
  };
}

/** Whether an old object could hold keys that its schema did not declare. */
export function keptUndeclared(place: ComparedTypes, pair: ComparedDefinitions): boolean {
  const { before } = place;
  if (before.type === "object" && (before.additional || before.patterns || before.metadata)) return true;
  if (before.type === "object" && before.closed) return false;
  return pair.before.keepsUnknownFields === true || preserves(place);
}

/** A list's `x-kubernetes-preserve-unknown-fields` reaches its items. */
function preserves(place: ComparedTypes): boolean {
  const { parent } = place;
  return "preserveUnknown" in place.before || (parent?.before.type === "list" && preserves(parent));
}

// Defaults and nullability: the changes that make the server store something else for the same input.

import { isDeepStrictEqual } from "node:util";
import { ALL_PARTS } from "../../runtime/all-parts.js";
import { validateKind } from "../../runtime/validate/index.js";
import { validatePlain } from "../../runtime/validate/plain/index.js";
import { schemaOf } from "../tables/index.js";
import { tableWith } from "../tables/live.js";
import { apiVersionOf, childTypes, type ResolvedType } from "../model/query.js";
import type { Definition, Type } from "../model/types.js";
import { withResourceFields } from "../parser/kubernetes/schema.js";
import { isTransition } from "./cel.js";
import type { Doubt } from "./details.js";
import { compatible, narrows, trait, unless, widens, type Difference } from "./difference.js";
import { keywordThatSees, listThatCompares, ruleThatReads } from "./observers.js";
import type { ComparedDefinitions, ComparedTypes } from "./position.js";

export function* compareDefaults(place: ComparedTypes, pair: ComparedDefinitions): Iterable<Difference> {
  const [before, after] = [place.before.default, place.after.default];
  if (isDeepStrictEqual(before, after)) return;
  if (before !== undefined) {
    // Objects that leave it out still pass, perhaps, but they no longer mean the same.
    yield narrows({ type: "default", before, after });
  } else if (after !== undefined) {
    const doubt: Doubt | undefined =
      faultOfDefault(place.after, pair.after) ??
      (hasTransitionRule(place.after) ? { type: "transitionRule" } : undefined) ??
      observerOf(place);
    yield unless(doubt, compatible({ type: "default", after }));
  }
}

export function* compareNullability(place: ComparedTypes): Iterable<Difference> {
  const { before, after } = place;
  if (before.nullable && !after.nullable) yield narrows(trait("nullable", false));
  if (before.nullable || !after.nullable) return;

  // The server used to drop a null here, or default it. In a list it was refused, so nothing valid changes.
  const wasRefused = place.parent?.before.type === "list" && before.default === undefined && before.type !== "unknown";
  const doubt: Doubt | undefined = after.constraints?.enum ? { type: "refusedNull" } : observerOf(place);
  yield unless(wasRefused ? undefined : doubt, widens(trait("nullable", true)));
}

/** Why a type refuses its own default, if it does. */
export function faultOfDefault(type: ResolvedType, definition: Definition): Doubt | undefined {
  // An object with that one field, left out. A built-in kind's own checks would miss all its other fields.
  const holder = {
    ...definition,
    root: { type: "object", fields: withResourceFields([{ name: "value", type }]) },
  } satisfies Definition;
  const object = { apiVersion: apiVersionOf(definition), kind: definition.kind, metadata: { name: "a" } };
  const results = definition.resource
    ? [undefined, object].map((old) => validateKind(tableWith(holder, undefined), object, { old }))
    : [validatePlain({ schema: schemaOf(holder), parts: ALL_PARTS }, {})];
  return results.every(({ valid }) => valid) ? undefined : { type: "refusedDefault" };
}

function observerOf(place: ComparedTypes): Doubt | undefined {
  const { parent, path } = place;
  const below = path.slice(parent?.path.length);
  return keywordThatSees(place) ?? listThatCompares(place) ?? (parent && ruleThatReads(parent, below));
}

function hasTransitionRule(type: Type): boolean {
  return (type.rules?.some(isTransition) ?? false) || childTypes(type).some(hasTransitionRule);
}

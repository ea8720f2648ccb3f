import { nearest } from "../../runtime/suggest.js";
import { InputError } from "../base/errors.js";
import type { GroupKind, ReferenceFact } from "../model/facts.js";
import { fieldOf, formatGroupKind, objectWithin, visitFields } from "../model/query.js";
import type { Definition, Field, ObjectType } from "../model/types.js";
import { hasFields, objectAt } from "./dialect.js";
import { parseGroupKind } from "./kinds.js";

/** Replaces the targets of the fields that the user names. Several facts about one field give it several targets. */
export function applyReferenceFacts(definition: Definition, facts: ReferenceFact[]): void {
  const own = facts.filter((fact) => isAbout(fact, definition));
  for (const { field } of own) {
    const object = referenceAt(definition, field);
    if (!object) continue;
    const targets = new Set(own.filter((fact) => fact.field === field).map((fact) => fact.target));
    const reference = (object.reference ??= { by: fieldOf(object, "kind") ? "kind" : "name", targets: [] });
    // In place, as a selector shares the list with its reference.
    reference.targets.splice(0, Infinity, ...[...targets].sort().map(parseGroupKind));
  }
}

/** Throws for a fact about one of these kinds that fits none of its versions. */
export function checkReferenceFacts(definitions: Definition[], facts: ReferenceFact[]): void {
  for (const fact of facts) {
    const versions = definitions.filter((definition) => isAbout(fact, definition));
    if (versions.length === 0 || versions.some((definition) => referenceAt(definition, fact.field))) continue;
    const guess = nearest(fact.field, versions.flatMap(referencePaths));
    throw new InputError(`references: ${fact.kind} has no reference at ${fact.field}`, {
      hint: guess
        ? `Did you mean ${guess}?`
        : "Give the path, without indexes, of an object that has a `name` and is not a type shared by $ref.",
    });
  }
}

/** Throws for a fact about none of these kinds. It is for callers that have read every input. */
export function checkKindsExist(kinds: GroupKind[], facts: { kind: string }[], setting: string): void {
  const stray = facts.find((fact) => !kinds.some((kind) => isAbout(fact, kind)));
  if (!stray) return;
  const guess = nearest(stray.kind, kinds.map(formatGroupKind));
  throw new InputError(`${setting}: no input defines ${stray.kind}`, {
    hint: guess ? `Did you mean ${guess}?` : "Write the kind as <group>/<Kind>, with no version.",
  });
}

function isAbout(fact: { kind: string }, kind: GroupKind): boolean {
  return fact.kind === formatGroupKind(kind);
}

function referenceAt(definition: Definition, path: string): ObjectType | undefined {
  const names = path.split(".");
  const field = fieldOf(objectAt(definition, ...names.slice(0, -1)), names.at(-1) ?? "");
  return field && referenceIn(field, definition);
}

/** A shared type does not qualify: its target would spread to every other field of that type. */
function referenceIn({ type }: Field, definition: Definition): ObjectType | undefined {
  const isShared = (type.type === "list" ? type.items : type.type === "map" ? type.values : type).type === "named";
  const object = objectWithin(type, definition);
  return !isShared && hasFields(object, "name") ? object : undefined;
}

function referencePaths(definition: Definition): string[] {
  const paths: string[] = [];
  visitFields(definition, (field, path) => {
    if (referenceIn(field, definition)) paths.push(path.join("."));
  });
  return paths;
}

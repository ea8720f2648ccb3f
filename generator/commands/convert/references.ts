// Which references become calls of `refTo`, and the order of constants that those calls need.

import { fingerprint, getOwn } from "../../../runtime/objects.js";
import { kindRefTo, refTo, type KindRefOptions } from "../../../runtime/references.js";
import { groupBy } from "../../base/lists.js";
import { valueAt } from "../../base/values.js";
import { referencesIn, type HeldReference } from "../../dialects/references.js";
import { fieldOf, mustBeGiven } from "../../model/query.js";
import type { ObjectType } from "../../model/types.js";
import type { Helper } from "./names.js";
import type { ConvertedManifest } from "./types.js";
import { typeAt } from "./typing.js";

/** A call that gives exactly the JSON of a reference. */
export interface ObjectLink {
  holder: ConvertedManifest;
  target: ConvertedManifest;
  helper: Helper;
  options: KindRefOptions;
}

export interface LinkPlan {
  /** Input order, except that an object comes after those that it refers to. */
  order: ConvertedManifest[];
  /** By the reference object that each replaces. */
  links: Map<unknown, ObjectLink>;
}

const NAMESPACE_OPTIONS: KindRefOptions[] = [{}, { namespace: false }, { namespace: true }];
const GROUP_KEYS = ["group", "apiGroup", "apiVersion"] as const;

export function planReferences(items: ConvertedManifest[]): LinkPlan {
  const byName = groupBy(items, ({ manifest }) => manifest.name);
  const links = new Map<unknown, ObjectLink>();
  const started = new Set<ConvertedManifest>();
  const finished = new Set<ConvertedManifest>();

  function* dependenciesOf(item: ConvertedManifest): Generator<ConvertedManifest, void> {
    started.add(item);
    for (const held of referencesIn(item.definition, item.object)) {
      const [target, ...rivals] = (byName.get(held.name) ?? []).filter((other) => isMeant(other, held, item));
      const value = valueAt(item.object, held.path);
      const type = typeAt(item.definition, held.path);
      const link = target && rivals.length === 0 && type?.type === "object" && linkTo(target, value, type);
      if (!link) continue;
      if (!started.has(target)) yield target;
      // A target that is still unfinished is waiting for this object, so the reference stays a literal.
      if (finished.has(target)) links.set(value, { ...link, holder: item });
    }
    finished.add(item);
  }

  // A chain of references may be longer than the call stack.
  for (const item of items) {
    const stack = started.has(item) ? [] : [dependenciesOf(item)];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const { value: next } = top.next();
      if (next) stack.push(dependenciesOf(next));
      else stack.pop();
    }
  }
  return { order: [...finished], links };
}

/** A shared name is not enough: the kind and the namespace must be the ones that the controller would look in. */
function isMeant({ definition, manifest }: ConvertedManifest, held: HeldReference, holder: ConvertedManifest): boolean {
  const { by, targets } = held.reference;
  const isTarget = targets.some(({ group, kind }) => group === definition.group && kind === definition.kind);
  const isNamedKind = held.kind === definition.kind && (held.group ?? definition.group) === definition.group;
  const hasRightKind = {
    name: isTarget,
    kind: isNamedKind && (isTarget || targets.length === 0),
    secret: definition.group === "" && definition.kind === "Secret",
    selector: false,
  };
  const isInReach =
    definition.resource?.scope === "Cluster" || manifest.namespace === (held.namespace ?? holder.manifest.namespace);
  return hasRightKind[by] && isInReach;
}

function linkTo(target: ConvertedManifest, value: unknown, type: ObjectType): Omit<ObjectLink, "holder"> | undefined {
  const helper = getOwn(value, "kind") === undefined ? "refTo" : "kindRefTo";
  const groupAs = helper === "kindRefTo" ? GROUP_KEYS.find((key) => getOwn(value, key) !== undefined) : undefined;
  const options = NAMESPACE_OPTIONS.map((choice) => ({ ...choice, ...(groupAs && { groupAs }) })).find((choice) => {
    if (choice.namespace && !target.manifest.namespace) return false;
    const result = helper === "refTo" ? refTo(target.object, choice) : kindRefTo(target.object, choice);
    return fingerprint(result) === fingerprint(value) && compiles(helper, choice, type);
  });
  return options && { target, helper, options };
}

/** Whether a field's type takes what the helper is declared to return. */
function compiles(helper: Helper, { namespace, groupAs }: KindRefOptions, type: ObjectType): boolean {
  const certain = ["name", helper === "kindRefTo" && "kind", groupAs, namespace && "namespace"].filter(
    (key) => typeof key === "string",
  );
  const possible = namespace === undefined ? [...certain, "namespace"] : certain;
  const takesAnyText = (key: string): boolean => {
    const declared = fieldOf(type, key)?.type;
    return !declared || (declared.type === "string" && (key === "kind" || !declared.constraints?.enum));
  };
  return (
    type.additional === undefined &&
    possible.every(takesAnyText) &&
    type.fields.filter(mustBeGiven).every(({ name }) => certain.includes(name)) &&
    (type.choice?.alternatives.some(
      ({ present, absent }) =>
        present.every((key) => certain.includes(key)) && !absent.some((key) => possible.includes(key)),
    ) ??
      true)
  );
}

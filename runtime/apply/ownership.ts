// Who owns which fields after a write, and what an apply removes or may not change.
import { parseJson } from "../json.js";
import { getOwn, isObject, without, type PlainObject } from "../objects.js";
import {
  difference,
  fieldAt,
  type FieldSet,
  intersection,
  isEmpty,
  NO_FIELDS,
  union,
  withoutTrees,
} from "./field-set.js";
import { compare, type FieldComparison, fieldsOf, fittedTo, removeFields, withParents } from "./fields.js";
import {
  isSameManager,
  managedFieldsOf,
  type Manager,
  managersOf,
  withManagers,
  withOldUpdatesJoined,
} from "./managers.js";
import { merge, misfitsOf } from "./merge.js";
import type { Shape } from "./shape.js";
import { goJson, isEqual } from "./values.js";

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** What no manager owns. */
const UNOWNED: FieldSet = /* @__PURE__ */ (() => {
  const metadata = ["name", "namespace", "creationTimestamp", "selfLink", "uid", "generation", "resourceVersion"];
  const paths = [["apiVersion"], ["kind"], ["metadata"], ...metadata.map((name) => ["metadata", name])];
  return paths.map(fieldAt).reduce(union);
})();

export interface Write {
  shape: Shape;
  manager: string;
  apiVersion: string;
  subresource: string;
  time: string;
  /** The fields that this endpoint discards, with all below them, such as the status of a write to the object itself. */
  ignored: FieldSet;
}

export interface ApplyOutcome {
  object: PlainObject;
  /** The other managers whose fields it changes, each with those fields. Unless it is forced, the apply is refused. */
  conflicts: Manager[];
}

/** The new object with its `managedFields`, after any write but an apply. For a create, `live` is an empty object. */
export function recordUpdate(write: Write, live: PlainObject, object: PlainObject): PlainObject {
  const given = write.subresource ? undefined : managedFieldsOf(object);
  const isReset = isEqual(given, []) || isEqual(given, [{}]);
  const sent = given ? managersOf(object) : [];
  const managers = isReset ? [] : sent.length > 0 ? sent : managersOf(live);
  // An object whose fields are not tracked stays so until it is applied.
  if (managers.length === 0 && getOwn(live["metadata"], "uid")) return withManagers(object, []);
  const bare = withManagers(object, []);
  // The server does not refuse a write that it cannot track, but forgets who owns what.
  if (misfitsOf(write.shape, bare, true).length > 0) return bare;
  return withManagers(object, afterUpdate(write, managers, withManagers(live, []), bare));
}

function afterUpdate(write: Write, managers: Manager[], live: PlainObject, object: PlainObject): Manager[] {
  const change = changeOf(write, live, object);
  const others = managers.map((other) => afterChange(write.shape, other, change));
  const fields = difference(change.changed, UNOWNED);
  if (isEmpty(fields)) return others;
  const self = managerOf(write, "Update", fields);
  self.fields = union(fields, others.find((other) => isSameManager(other, self))?.fields ?? NO_FIELDS);
  return withOldUpdatesJoined([...others.filter((other) => !isSameManager(other, self)), self]);
}

/** Server-side apply of a configuration that has no misfits. `blank` is the kind's empty object. */
export function recordApply(write: Write, stored: PlainObject, config: PlainObject, blank: PlainObject): ApplyOutcome {
  const { shape } = write;
  const live = withManagers(stored, []);
  let managers = managersOf(stored);
  if (managers.length === 0) managers = afterUpdate({ ...write, manager: "before-first-apply" }, [], blank, live);
  managers = managers.map((each) => ({ ...each, fields: fittedTo(shape, each.fields) }));

  const self = managerOf(write, "Apply", withoutTrees(fieldsOf(shape, config), write.ignored));
  const last = managers.find((other) => isSameManager(other, self));
  const others = managers.filter((other) => other !== last);
  const owned = others.map(({ fields }) => fields).reduce(union, self.fields);
  const merged = merge(shape, live, config);
  const object = (last ? withoutAbandoned(shape, merged, last.fields, owned) : merged) as PlainObject;

  const change = changeOf(write, live, object);
  const conflicts = others.map((other) => ({ ...other, fields: intersection(other.fields, change.changed) }));
  self.fields = difference(self.fields, UNOWNED);
  if (isEqual(live, object)) self.time = last?.time;
  const isKubectl = write.manager === "kubectl";
  const inherited = isKubectl ? appliedByClient(shape, live) : NO_FIELDS;
  return {
    object: withManagers(isKubectl ? withLastApplied(object, config) : object, [
      ...others.map((other) => afterChange(shape, other, change)),
      self,
    ]),
    conflicts: conflicts
      .map((other) => ({ ...other, fields: difference(other.fields, inherited) }))
      .filter(({ fields }) => !isEmpty(fields)),
  };
}

/** Removes what a manager applied last time and nobody owns now. */
function withoutAbandoned(shape: Shape, merged: unknown, last: FieldSet, owned: FieldSet): unknown {
  const present = (value: unknown): FieldSet => withParents(shape, fieldsOf(shape, value));
  const [all, before] = [present(merged), withParents(shape, last)];
  const wanted = union(present(removeFields(shape, merged, before)), withParents(shape, owned));
  const gone = difference(all, present(removeFields(shape, merged, difference(all, wanted))));
  return removeFields(shape, merged, intersection(gone, before));
}

function changeOf({ shape, ignored }: Write, live: PlainObject, object: PlainObject): FieldComparison {
  const { changed, removed } = compare(shape, live, object);
  return { changed: withoutTrees(changed, ignored), removed: withoutTrees(removed, ignored) };
}

function afterChange(shape: Shape, other: Manager, { changed, removed }: FieldComparison): Manager {
  return { ...other, fields: difference(difference(fittedTo(shape, other.fields), changed), removed) };
}

function managerOf(write: Write, operation: Manager["operation"], fields: FieldSet): Manager {
  const { manager, apiVersion, subresource, time } = write;
  return { manager, operation, apiVersion, subresource, time, fields };
}

/** The configuration that a client-side `kubectl apply` last sent, if the object records one. */
export function lastAppliedOf(object: unknown): PlainObject | undefined {
  const text = getOwn(getOwn(getOwn(object, "metadata"), "annotations"), LAST_APPLIED);
  try {
    const config = typeof text === "string" ? parseJson(text) : undefined;
    return isObject(config) ? config : undefined;
  } catch {
    return undefined;
  }
}

/** kubectl may take over what it set by a client-side apply, as long as nobody has changed it since. */
function appliedByClient(shape: Shape, live: PlainObject): FieldSet {
  const config = lastAppliedOf(live);
  if (!config || config["apiVersion"] !== live["apiVersion"]) return NO_FIELDS;
  const { changed, removed } = compare(shape, config, live);
  return difference(fieldsOf(shape, config), union(changed, removed));
}

/** Keeps the record of a client-side apply current, so that kubectl can go back to that. */
function withLastApplied(object: PlainObject, config: PlainObject): PlainObject {
  if (!lastAppliedOf(object)) return object;
  const annotated = (target: PlainObject, text?: string): PlainObject => {
    const metadata = target["metadata"] as { annotations?: PlainObject } | undefined;
    if (!metadata?.annotations) return target;
    const annotations = { ...without(metadata.annotations, LAST_APPLIED), ...(text ? { [LAST_APPLIED]: text } : {}) };
    return { ...target, metadata: { ...metadata, annotations } };
  };
  return annotated(object, `${goJson(annotated(config))}\n`);
}

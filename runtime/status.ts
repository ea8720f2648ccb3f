import type { Input } from "./input.js";
import { getOwn, isObject, toPlain } from "./objects.js";

/** A condition, for kinds whose schema does not describe their own. */
export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
  observedGeneration?: number;
}

type ConditionOf<Resource> = Resource extends { status?: { conditions?: (infer Item)[] | null } | null }
  ? unknown extends Item
    ? Condition
    : Item
  : Condition;

/** The part of `metadata` that the server writes. Times are ISO strings. */
export interface ServerMetadata {
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
  managedFields?: {
    manager?: string;
    operation?: string;
    apiVersion?: string;
    time?: string;
    subresource?: string;
    fieldsType?: string;
    fieldsV1?: { [field: string]: unknown };
  }[];
}

export const SERVER_FIELDS: (keyof ServerMetadata)[] = [
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
  "managedFields",
];

/** The entry of `status.conditions` with this type, if there is one. */
export function condition<Resource extends object>(object: Resource, type: string): ConditionOf<Resource> | undefined {
  const conditions = read(object, "status", "conditions");
  const entries = (Array.isArray(conditions) ? conditions : []) as ConditionOf<Resource>[];
  return entries.find((entry) => read(entry, "type") === type);
}

/**
 * Whether the `Ready` condition is `True` for the current spec: a status or condition whose `observedGeneration`
 * is behind `metadata.generation` describes an older one.
 */
export function isReady(object: object): boolean {
  return isTrueNow(object, "Ready");
}

/**
 * As `isReady`, for a Crossplane resource: `Synced` must be `True` as well. A resource stays `Ready` while its provider
 * fails to apply a change, and only `Synced` tells.
 */
export function isReadyAndSynced(object: object): boolean {
  return isTrueNow(object, "Ready") && isTrueNow(object, "Synced");
}

function isTrueNow(object: object, type: string): boolean {
  const entry: unknown = condition(object, type);
  const generation = read(object, "metadata", "generation");
  const isStale = (observed: unknown): boolean =>
    typeof observed === "number" && typeof generation === "number" && observed < generation;
  return (
    read(entry, "status") === "True" &&
    !isStale(read(entry, "observedGeneration")) &&
    !isStale(read(object, "status", "observedGeneration"))
  );
}

/** A condition to set. Its time may be left to `setCondition`. */
type NewCondition<Entry> = Input<Omit<Entry, "lastTransitionTime">> & {
  readonly type: string;
  readonly status: string;
  readonly lastTransitionTime?: string | undefined;
};

/**
 * A copy of the object with a condition added, or put in the place of the one of its type. `lastTransitionTime` moves
 * only when the condition's status does: to the time that is given, or else to now.
 */
export function setCondition<Resource extends object>(
  object: Resource,
  entry: NoInfer<NewCondition<ConditionOf<Resource>>>,
): Resource & { status: { conditions: ConditionOf<Resource>[] } } {
  const conditions = [read(object, "status", "conditions") ?? []].flat() as unknown[];
  const index = conditions.findIndex((other) => read(other, "type") === entry.type);
  const since =
    read(conditions[index], "status") === entry.status ? read(conditions[index], "lastTransitionTime") : undefined;
  // The server keeps times to the second.
  const lastTransitionTime = since ?? entry.lastTransitionTime ?? new Date().toISOString().replace(/\.\d+/, "");
  conditions[index < 0 ? conditions.length : index] = { ...(entry as object), lastTransitionTime };
  return toPlain({ ...object, status: { ...(read(object, "status") as object), conditions } }) as never;
}

/** Reads what the server set in `metadata`, including the fields that `ObjectMeta` leaves out. */
export function serverMetadata(object: object): ServerMetadata {
  const entries = SERVER_FIELDS.map((name) => [name, read(object, "metadata", name) ?? undefined]);
  return toPlain(Object.fromEntries(entries)) as ServerMetadata;
}

function read(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, name) => (isObject(parent) ? getOwn(parent, name) : undefined), value);
}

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

const SERVER_FIELDS: (keyof ServerMetadata)[] = [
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
  const ready: unknown = condition(object, "Ready");
  const generation = read(object, "metadata", "generation");
  const isStale = (observed: unknown): boolean =>
    typeof observed === "number" && typeof generation === "number" && observed < generation;
  return (
    read(ready, "status") === "True" &&
    !isStale(read(ready, "observedGeneration")) &&
    !isStale(read(object, "status", "observedGeneration"))
  );
}

/** Reads what the server set in `metadata`, including the fields that `ObjectMeta` leaves out. */
export function serverMetadata(object: object): ServerMetadata {
  const entries = SERVER_FIELDS.map((name) => [name, read(object, "metadata", name) ?? undefined]);
  return toPlain(Object.fromEntries(entries)) as ServerMetadata;
}

function read(value: unknown, ...path: string[]): unknown {
  return path.reduce((parent, name) => (isObject(parent) ? getOwn(parent, name) : undefined), value);
}

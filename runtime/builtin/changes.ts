// What an update may not change. These rules come after those that fill in defaults.
import { fingerprint, isObject } from "../objects.js";
import type { Field, FieldRule } from "./field.js";
import { amountOf } from "./quantity.js";

/** Fields in which `false` or `0` is the same as nothing. Go keeps most others behind a pointer. */
const PLAIN_SCALAR =
  /^(host(Network|PID|IPC|Port)|stdin(Once)?|tty|readOnly|initialDelaySeconds|minReadySeconds|partition|chapAuth\w+|sslEnabled|weight|port|value|count|start|lun)$/;
/** Fields in which `""` or `{}` is not the same as nothing. */
const POINTER =
  /^(storageClassName|securityContext|affinity|\w+Affinity|\w*[sS]elector(?<!nodeSelector)|lifecycle|capabilities|dnsConfig|modifyVolumeStatus|\w+Options|emptyDir|\w*[sS]ecretRef|required\w+)$/;
const QUANTITIES = /^(limits|requests|capacity|overhead|allocatedResources|sizeLimit|divisor)$/;

/** A value in the form that the server compares. Gives nothing for one that it takes for missing. */
function canonical(value: unknown, key: string): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => canonical(item, "") ?? null) : undefined;
  if (isObject(value)) {
    const isMap =
      /^(labels|annotations|matchLabels|nodeSelector|data|binaryData|parameters|options|volumeAttributes|allocatedResourceStatuses)$/.test(
        key,
      );
    const entries = Object.entries(value)
      .map(([name, child]) => [name, isMap ? child : canonical(child, QUANTITIES.test(key) ? key : name)])
      .filter(([, child]) => child !== undefined);
    return entries.length > 0 || POINTER.test(key) ? Object.fromEntries(entries) : undefined;
  }
  if (QUANTITIES.test(key))
    return value === undefined || (key === "divisor" && !amountOf(value)) ? undefined : String(amountOf(value));
  if (value === "") return POINTER.test(key) ? value : undefined;
  return value === null || (!value && PLAIN_SCALAR.test(key)) ? undefined : value;
}

export function isSame(one: Field, other: Field): boolean {
  const key = String(one.step);
  return fingerprint(canonical(one.value, key)) === fingerprint(canonical(other.value, key));
}

export function hasChanged(field: Field): boolean {
  const { old } = field;
  return old !== undefined && !isSame(field, old);
}

export function frozen(field: Field): void {
  if (hasChanged(field)) field.fail("field is immutable", "Invalid", "frozen");
}

export function frozenOnceSet(field: Field): void {
  if (field.old?.isGiven && hasChanged(field)) field.fail("cannot be changed once it is set");
}

/** Only some fields of an object may change. */
export function frozenBut(...free: string[]): FieldRule {
  return (field) => {
    const keys = new Set([...field.keys, ...(field.old?.keys ?? [])]);
    const changed = [...keys].filter((key) => !free.includes(key) && hasChanged(field.child(key)));
    if (field.old && changed.length > 0)
      field.fail(`an update cannot change ${changed.sort().join(", ")}`, "Forbidden");
  };
}

/** The server keeps the stored value, or lets this one differ from it: either way, it is no change. */
export function asStored(field: Field): void {
  if (field.old) field.set(field.old.value);
}

/** A value that the cluster fills in. `kubectl apply` leaves it alone when a manifest does not mention it. */
export function filledByCluster(field: Field): void {
  if (!field.isSet && isApplied(field)) asStored(field);
}

/** Whether this update is a manifest on its way to a stored object, rather than an edited copy of that object. */
export function isApplied(field: Field): boolean {
  const { old } = field.subject;
  return old !== undefined && old.at("metadata.uid").isGiven && !field.root.at("metadata.resourceVersion").isGiven;
}

export function onCreate(...rules: FieldRule[]): FieldRule {
  return (field) => {
    if (!field.subject.old) field.check(rules);
  };
}

/** For rules that the server applies to new values only. */
export function ifNew(...rules: FieldRule[]): FieldRule {
  return (field) => {
    if (!field.subject.old || hasChanged(field)) field.check(rules);
  };
}

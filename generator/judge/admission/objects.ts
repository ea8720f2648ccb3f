// An object at the two points where admission sees it: after decoding, and just before it is stored.
import { prepared, withDefaults } from "../../../runtime/defaults/index.js";
import { fingerprint, isObject, toPlain, without, type PlainObject } from "../../../runtime/objects.js";
import { leavesOf, listAt, mapAt, textAt, valueAt } from "../../base/values.js";
import type { Manifest } from "../../manifests/types.js";
import type { Definition } from "../../model/types.js";
import { decodedBy } from "../engine.js";
import type { AdmissionRequest, HeldObject } from "./types.js";

/** Stands for a value that only the cluster knows. */
export const UNKNOWN = "\0unknown";

/** Stand in for what the server allocates. A policy may ask whether they are there, but cannot count on their values. */
const ALLOCATED = { uid: "00000000-0000-4000-8000-000000000000", creationTimestamp: "2026-01-01T00:00:00Z" };
const CLUSTER_IP = "10.96.0.100";
const NODE_PORT = 31_000;

/** Pruned, with every default. Without a definition, only the metadata of a custom resource changes. */
export function defaulted(object: PlainObject, definition: Definition | undefined, release: number): PlainObject {
  return withDefaults(definition ? decodedBy(definition, object) : object, release);
}

export function heldObject(manifest: Manifest, definition: Definition | undefined, release: number): HeldObject {
  const unknowns = new Set<unknown>([UNKNOWN]);
  if (!manifest.unknowns?.length) return { object: defaulted(manifest.object, definition, release), unknowns };
  const object = toPlain(manifest.object) as PlainObject;
  for (const { path, inKey } of manifest.unknowns) {
    const [value, parent] = [valueAt(object, path), mapAt(object, ...path.slice(0, -1))];
    unknowns.add(inKey ? path.at(-1) : value);
    // What a default derives from an unknown value is unknown too.
    if (path.at(-1) === "image" && definition?.flavor === "builtin") parent["imagePullPolicy"] ??= UNKNOWN;
    if (path[0] === "stringData" && manifest.kind === "Secret" && !inKey) {
      object["data"] = { ...mapAt(object, "data"), [String(path[1])]: value };
      Reflect.deleteProperty(parent, String(path[1]));
    }
  }
  return { object: defaulted(object, definition, release), unknowns };
}

export function withMetadata(object: PlainObject, metadata: PlainObject): PlainObject {
  return { ...object, metadata: toPlain({ ...mapAt(object, "metadata"), ...metadata }) };
}

/** The object as validating admission sees it. */
export function aboutToBeStored({
  object,
  old,
  definition,
  release,
}: Omit<AdmissionRequest, "manifest" | "unknowns">): PlainObject {
  const { name, generateName } = mapAt(object, "metadata");
  const { uid, creationTimestamp, resourceVersion } = old
    ? mapAt(old, "metadata")
    : { ...ALLOCATED, resourceVersion: undefined };
  const named = withMetadata(object, {
    name: name ?? `${String(generateName).slice(0, 58)}bcdfg`,
    uid,
    creationTimestamp,
    resourceVersion,
    managedFields: UNKNOWN,
  });
  if (definition.flavor === "builtin")
    return prepared(definition.kind === "Service" ? withAddresses(toPlain(named) as PlainObject, old) : named, {
      old,
      release,
    });

  const hasStatus = definition.resource?.statusSubresource;
  const stored = toPlain(hasStatus ? { ...named, status: old?.["status"] } : named) as PlainObject;
  const contentOf = (value: PlainObject): string => fingerprint(toPlain(without(value, "metadata")));
  const before = Number(valueAt(old, ["metadata", "generation"]) ?? 0);
  return withMetadata(stored, { generation: old && contentOf(old) === contentOf(stored) ? before : before + 1 });
}

/** Where the status that a new object has in admission is not the one that its defaults give. */
export function withFirstStatus(object: PlainObject, { definition, old }: AdmissionRequest): PlainObject {
  if (old || definition.flavor !== "builtin") return object;
  const adding = (key: string): PlainObject => ({ ...object, status: { ...mapAt(object, "status"), [key]: UNKNOWN } });
  // A claim gets its phase only when it is read back.
  if (definition.kind === "PersistentVolumeClaim") return { ...object, status: {} };
  if (definition.kind === "PersistentVolume") return adding("lastPhaseTransitionTime");
  return listAt(object, "spec", "schedulingGates").length > 0 ? adding("conditions") : object;
}

/** A stored object that is only a manifest has not been through the server yet. */
export function asStored(request: Omit<AdmissionRequest, "manifest" | "unknowns" | "old">): PlainObject {
  if (textAt(request.object, "metadata", "uid")) return request.object;
  return withMetadata(aboutToBeStored({ ...request, old: undefined }), { resourceVersion: UNKNOWN });
}

function withAddresses(service: PlainObject, old: PlainObject | undefined): PlainObject {
  const [spec, before] = [mapAt(service, "spec"), mapAt(old, "spec")];
  if (spec["type"] === "ExternalName") return service;
  spec["clusterIP"] ??= before["clusterIP"] ?? CLUSTER_IP;
  const isBalanced = spec["type"] === "LoadBalancer";
  if (isBalanced && spec["externalTrafficPolicy"] === "Local")
    spec["healthCheckNodePort"] ??= before["healthCheckNodePort"] ?? NODE_PORT - 1;
  if (spec["type"] !== "NodePort" && !(isBalanced && spec["allocateLoadBalancerNodePorts"])) return service;
  for (const [index, port] of listAt(spec, "ports").filter(isObject).entries()) {
    const earlier = listAt(before, "ports").find((other) => textAt(other, "name") === textAt(port, "name"));
    port["nodePort"] ??= valueAt(earlier, ["nodePort"]) ?? NODE_PORT + index;
  }
  return service;
}

export function holdsUnknown(value: unknown, unknowns: ReadonlySet<unknown>): boolean {
  return [...leavesOf(value)].some(([path, leaf]) => unknowns.has(leaf) || path.some((step) => unknowns.has(step)));
}

import { fingerprint } from "../objects.js";
import { utf8Length } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import { filledByCluster, frozen, frozenBut, frozenOnceSet, isSame } from "./changes.js";
import { accessModes, claimSpec, volumeMode } from "./claim-spec.js";
import type { Field, FieldRule } from "./field.js";
import { builtinKind } from "./kind.js";
import { nonNegativeAmount, positiveAmount, resourceAmount } from "./quantity.js";
import {
  always,
  defaulted,
  each,
  eachWithin,
  exclusive,
  forbidden,
  gated,
  ifUnset,
  ifZero,
  maxBytes,
  needed,
  nonNegative,
  notEmpty,
  oneOf,
  range,
  refuseRepeats,
  required,
  since,
  someOf,
  union,
  unique,
  uniqueBy,
  unused,
  when,
} from "./rules.js";
import { labelSelector, nodeSelector } from "./selectors.js";
import { dnsLabel, driverName, expect, noBacksteps, QUALIFIED_NAME, qualifiedName, subdomain } from "./text.js";
import { volumeDrivers } from "./volume-drivers.js";

/** The server drops a `dataSource` of a kind that it does not know, and copies either field to the other. */
function mirrorDataSource(spec: Field): void {
  const [source, reference] = [spec.at("dataSource"), spec.at("dataSourceRef")];
  const groupAndKind = `${source.at("apiGroup").text}/${source.at("kind").text}`;
  if (reference.at("namespace").isGiven) gated(reference);
  if (!reference.isSet && !["/PersistentVolumeClaim", "snapshot.storage.k8s.io/VolumeSnapshot"].includes(groupAndKind))
    source.set(undefined);
  source.check(ifUnset(reference.value));
  reference.check(ifUnset(source.value));
}

function claimUpdate(spec: Field): void {
  const { old } = spec;
  if (!old) return;
  spec.check({ volumeName: filledByCluster, storageClassName: filledByCluster, volumeMode: frozen });
  const legacyClass = spec.root.at("metadata.annotations").child("volume.beta.kubernetes.io/storage-class");
  if (legacyClass.isSet) frozen(legacyClass);
  const free: string[] = [];
  if (!old.at("volumeName").isGiven) free.push("volumeName");
  if (!old.at("storageClassName").isSet && spec.release >= 26) free.push("storageClassName");
  // A manifest does not say whether its claim is bound.
  if (old.root.at("status.phase").is("Bound", undefined)) {
    const size = spec.at("resources.requests.storage");
    const floor = spec.release >= 32 ? old.root.at("status.capacity.storage") : undefined;
    const hasShrunk = resourceAmount(size) < resourceAmount(size.old ?? size);
    if (hasShrunk && !(floor?.isSet && resourceAmount(size) > resourceAmount(floor)))
      size.fail("cannot be made smaller", "Forbidden");
    size.set(size.old?.value);
    free.push("volumeAttributesClassName");
  }
  spec.check(frozenBut(...free));
}

export const persistentVolumeClaim: Part = /* @__PURE__ */ builtinKind(() => ({
  spec: always(mirrorDataSource, claimSpec, claimUpdate),
}));

function volumeSources(): { [name: string]: FieldRule } {
  const secret = { name: [required, subdomain], namespace: [required, dnsLabel] };
  const drivers = volumeDrivers();
  const also = (name: string, rule: FieldRule): FieldRule => [drivers[name] ?? [], rule];
  return {
    ...drivers,
    iscsi: also("iscsi", { secretRef: { name: required } }),
    glusterfs: also("glusterfs", { endpointsNamespace: [notEmpty, dnsLabel] }),
    cinder: also("cinder", { secretRef: { namespace: required } }),
    azureFile: also("azureFile", { secretNamespace: notEmpty }),
    storageos: also("storageos", { secretRef: { namespace: required } }),
    local: { path: [required, noBacksteps] },
    csi: {
      driver: [required, driverName],
      volumeHandle: required,
      controllerPublishSecretRef: secret,
      controllerExpandSecretRef: secret,
      nodePublishSecretRef: secret,
      nodeExpandSecretRef: since(27, secret),
    },
  };
}

/** The server overlooks a `flexVolume` beside the kinds of storage that it looks at first. */
function hasStrayFlexVolume(spec: Field): boolean {
  const earlier =
    "hostPath gcePersistentDisk awsElasticBlockStore glusterfs flocker nfs rbd quobyte cephfs iscsi cinder fc";
  return spec.at("flexVolume").isSet && earlier.split(" ").some((name) => spec.at(name).isSet);
}

function capacity(field: Field): void {
  if (field.keys.join() !== "storage")
    field.fail("must give storage, and nothing else", field.keys.length > 0 ? "NotSupported" : "Required");
  for (const entry of field.entries) entry.check(ifUnset(0), positiveAmount);
}

export const persistentVolume: Part = /* @__PURE__ */ builtinKind((object) => {
  const sources = volumeSources();
  const spec = object.at("spec");
  const isRoot = /^\/[/.]*$/.test(spec.at("hostPath.path").text);
  const sourceKept = (): void => {
    const expansion = spec.at("csi.controllerExpandSecretRef");
    if (expansion.old && !expansion.old.isSet) expansion.set(undefined);
    for (const name of Object.keys(sources)) frozen(spec.at(name));
  };
  const fields = {
    accessModes,
    capacity,
    persistentVolumeReclaimPolicy: isRoot ? defaulted("Retain", "Delete") : defaulted("Retain", "Delete", "Recycle"),
    storageClassName: subdomain,
    volumeMode: [volumeMode, frozen],
    nodeAffinity: [
      when(spec.at("local").isSet, needed("for a local volume")),
      { required: [required, nodeSelector] },
      frozenOnceSet,
    ],
    volumeAttributesClassName: since(
      34,
      notEmpty,
      subdomain,
      when(!spec.at("csi").isSet, unused("for a volume that is not csi")),
      (field) => {
        if (field.old?.isSet && !field.isSet) field.fail("cannot be removed", "Forbidden");
      },
    ),
  };
  const { flexVolume = [], ...others } = sources;
  const oneSource = hasStrayFlexVolume(spec) ? [{ flexVolume }, union(others)] : union(sources);
  return { spec: always(oneSource, fields, sourceKept) };
});

function parameters(field: Field): void {
  const bytes = field.entries.reduce((sum, { step, text }) => sum + utf8Length(String(step) + text), 0);
  if (field.keys.length > 512 || bytes > 262144)
    field.fail("must have at most 512 entries, of 262144 bytes in all", "TooLong");
  if (field.keys.includes("")) field.fail("must not have an empty key");
}

function provisioner(field: Field): void {
  required(field);
  expect(field, { ...QUALIFIED_NAME, test: (text) => QUALIFIED_NAME.test(text.toLowerCase()) });
}

function topologies(field: Field): void {
  const requirement = { key: [required, qualifiedName], values: [required, unique()] };
  field.check(each({ matchLabelExpressions: [each(requirement), unique("key")] }));
  const meaning = (list: Field): string[] =>
    list.items.map((item) => fingerprint([item.at("key").text, item.at("values").texts().sort()])).sort();
  // The server counts an empty term as a repeat.
  for (const term of field.items) term.at("matchLabelExpressions").check(required);
  refuseRepeats(
    field.items.map((term) => term.at("matchLabelExpressions")),
    meaning,
  );
}

export const storageClass: Part = /* @__PURE__ */ builtinKind(() => ({
  provisioner: [provisioner, frozen],
  parameters: [parameters, frozen],
  reclaimPolicy: [ifUnset("Delete"), oneOf("Delete", "Retain", ""), frozen],
  volumeBindingMode: [ifUnset("Immediate"), oneOf("Immediate", "WaitForFirstConsumer"), frozen],
  allowedTopologies: topologies,
}));

export const volumeAttributesClass: Part = /* @__PURE__ */ builtinKind(() => {
  const filled = (field: Field): void => {
    if (field.keys.length === 0) field.fail("must have at least one entry", "Required");
  };
  return { driverName: [provisioner, frozen], parameters: [parameters, filled, frozen] };
});

export const csiDriver: Part = /* @__PURE__ */ builtinKind((object) => {
  const frozenBefore29 = when(object.release < 29, frozen);
  const distinctAudiences = (requests: Field): void => {
    refuseRepeats(
      requests.items.map((request) => request.at("audience")),
      ({ text }) => text,
    );
  };
  return {
    spec: always({
      attachRequired: [ifUnset(true), frozen],
      podInfoOnMount: [ifUnset(false), when(object.release < 30, frozen)],
      fsGroupPolicy: [
        ifUnset("ReadWriteOnceWithFSType"),
        oneOf("ReadWriteOnceWithFSType", "File", "None"),
        frozenBefore29,
      ],
      volumeLifecycleModes: [ifZero(["Persistent"]), eachWithin(oneOf("Persistent", "Ephemeral")), frozen],
      tokenRequests: [each({ expirationSeconds: range(600, 2 ** 32) }), distinctAudiences],
      nodeAllocatableUpdatePeriodSeconds: since(35, range(10)),
      serviceAccountTokenInSecrets: when(
        !object.at("spec.tokenRequests").isGiven,
        forbidden("without tokenRequests", "Invalid"),
      ),
      preventPodSchedulingIfMissing: gated,
    }),
  };
});

export const csiNode: Part = /* @__PURE__ */ builtinKind(() => {
  const driver = {
    name: [required, driverName],
    nodeID: [required, maxBytes(256)],
    allocatable: { count: nonNegative },
    topologyKeys: [each(required, qualifiedName), unique()],
  };
  const kept = (drivers: Field): void => {
    const stored = new Map(drivers.old?.items.map((one) => [one.at("name").text, one]));
    for (const one of drivers.items) {
      const before = stored.get(one.at("name").text) ?? one;
      if (one.release >= 35) one.at("allocatable").set(before.at("allocatable").value);
      if (!isSame(one, before)) one.within.fail("cannot be changed");
    }
  };
  return { spec: { drivers: [each(driver), uniqueBy("name"), kept] } };
});

export const csiStorageCapacity: Part = /* @__PURE__ */ builtinKind(() => ({
  nodeTopology: [labelSelector, frozen],
  storageClassName: [required, subdomain, frozen],
  capacity: nonNegativeAmount,
}));

export const volumeAttachment: Part = /* @__PURE__ */ builtinKind(() => {
  const sources = ["persistentVolumeName", "inlineVolumeSpec"];
  const source = always(someOf(...sources), exclusive(...sources), {
    persistentVolumeName: [notEmpty, subdomain],
    inlineVolumeSpec: { accessModes, csi: required },
  });
  return { spec: always({ attacher: [required, driverName], nodeName: [required, subdomain], source }, frozen) };
});

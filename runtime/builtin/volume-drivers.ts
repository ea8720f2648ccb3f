// The kinds of storage that both a pod's volumes and PersistentVolumes can name.
import type { Field, FieldRule } from "./field.js";
import {
  byDefault,
  exclusive,
  forbidden,
  ifUnset,
  needed,
  oneOf,
  range,
  required,
  requires,
  someOf,
  when,
} from "./rules.js";
import { dnsLabel, expect, noBacksteps, shaped } from "./text.js";

export function hostPath(field: Field): void {
  const types = ["DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"];
  field.check({ path: [required, noBacksteps], type: oneOf("", ...types) });
}

function iscsi(field: Field): void {
  const name = shaped(
    /^(iqn(?=.{0,255}\.\d{4}-\d{2}\.[-.a-zA-Z\d]+:[^,;*&$|\s]+$)|eui.[a-zA-Z\d]{16}$|naa.[a-zA-Z\d]{32}$)/,
    "an iSCSI name in the iqn, eui or naa form",
  );
  const usesChap = field.at("chapAuthDiscovery").isGiven || field.at("chapAuthSession").isGiven;
  field.check({
    targetPortal: required,
    iqn: [required, name],
    initiatorName: [when(field.at("initiatorName").isSet, required), name],
    iscsiInterface: byDefault("default"),
    lun: range(0, 255),
    secretRef: when(usesChap, needed("for CHAP")),
  });
}

function fibreChannel(field: Field): void {
  const hasTargets = field.at("targetWWNs").isGiven;
  if (hasTargets === field.at("wwids").isGiven)
    field.at("targetWWNs").fail("is required unless wwids is given, and excludes it");
  if (hasTargets) field.at("lun").check(field.at("lun").isSet ? range(0, 255) : needed("with targetWWNs"));
}

function flexVolume(field: Field): void {
  field.check({ driver: required });
  for (const option of field.at("options").entries) {
    const [domain = ""] = String(option.step).toLowerCase().split("/");
    if (/(^|\.)(kubernetes|k8s)\.io$/.test(domain))
      option.check(forbidden("under a domain that Kubernetes reserves", "Invalid"));
  }
}

function azureDisk(field: Field): void {
  field.check({
    diskName: required,
    cachingMode: [ifUnset("ReadWrite"), oneOf("None", "ReadOnly", "ReadWrite")],
    kind: [ifUnset("Shared"), oneOf("Shared", "Dedicated", "Managed")],
    fsType: ifUnset("ext4"),
  });
  const isManaged = field.at("kind").is("Managed");
  const form = isManaged
    ? shaped(/^\/subscriptions\//, "a path that starts /subscriptions/")
    : shaped(/^https:\/\//, "an https:// URL");
  field.check({ diskURI: [required, form] });
}

function hostsAndPorts(field: Field): void {
  const test = (text: string): boolean => text.split(",").every((pair) => /^(\[[^\]]*\]|[^:]*):[^:]*$/.test(pair));
  expect(field, { test, description: "host:port pairs, parted by commas" });
}

export function volumeDrivers(): { [name: string]: FieldRule } {
  return {
    hostPath,
    gcePersistentDisk: { pdName: required, partition: range(0, 255) },
    awsElasticBlockStore: { volumeID: required, partition: range(0, 255) },
    nfs: { server: required, path: [required, shaped(/^\//, "an absolute path")] },
    iscsi,
    glusterfs: requires("endpoints", "path"),
    flocker: [
      someOf("datasetName", "datasetUUID"),
      exclusive("datasetName", "datasetUUID"),
      { datasetName: shaped(/^[^/]*$/, `free of "/"`) },
    ],
    rbd: {
      monitors: required,
      image: required,
      pool: byDefault("rbd"),
      user: byDefault("admin"),
      keyring: byDefault("/etc/ceph/keyring"),
    },
    cinder: { volumeID: required, secretRef: { name: required } },
    cephfs: { monitors: required },
    quobyte: {
      registry: [required, hostsAndPorts],
      volume: required,
      tenant: shaped(/^[^]{0,64}$/, "at most 64 characters"),
    },
    fc: fibreChannel,
    flexVolume,
    azureFile: requires("secretName", "shareName"),
    vsphereVolume: { volumePath: required },
    photonPersistentDisk: { pdID: required },
    portworxVolume: { volumeID: required },
    azureDisk,
    storageos: { volumeName: [required, dnsLabel], volumeNamespace: dnsLabel, secretRef: { name: required } },
    scaleIO: [
      requires("gateway", "system", "volumeName"),
      { storageMode: byDefault("ThinProvisioned"), fsType: byDefault("xfs") },
    ],
  };
}

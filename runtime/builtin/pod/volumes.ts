import { once } from "../../once.js";
import { claimSpec } from "../claim-spec.js";
import type { Field } from "../field.js";
import { nonNegativeAmount } from "../quantity.js";
import {
  always,
  byDefault,
  each,
  exclusive,
  gated,
  ifUnset,
  oneOf,
  range,
  refuseRepeats,
  required,
  someOf,
  union,
  when,
} from "../rules.js";
import { templateMetadata } from "../selectors.js";
import { dnsLabel, driverName, relativePath, subdomain } from "../text.js";
import { volumeDrivers } from "../volume-drivers.js";
import { pullPolicyOf } from "./container.js";
import { fileFieldRef, resourceFieldRef } from "./downward.js";

function fileMode(field: Field): void {
  if (field.number < 0 || field.number > 0o777)
    field.reject("must be a file mode from 0 to 0777 in octal, or 511 in decimal");
}

function defaultMode(field: Field): void {
  field.check(ifUnset(0o644), fileMode);
}

function filePath(field: Field): void {
  field.check(required, relativePath);
  if (/^\.\.[^/]/.test(field.text)) field.reject(`must not start with ".."`);
}

function keyFiles(field: Field): void {
  field.check(each({ key: required, path: filePath, mode: fileMode }));
}

function podFiles(field: Field): void {
  field.check(
    each(someOf("fieldRef", "resourceFieldRef"), exclusive("fieldRef", "resourceFieldRef"), {
      path: filePath,
      mode: fileMode,
      fieldRef: fileFieldRef,
      resourceFieldRef: [resourceFieldRef, { containerName: required }],
    }),
  );
}

function projected(field: Field): void {
  const source = {
    secret: { name: required, items: keyFiles },
    configMap: { name: required, items: keyFiles },
    downwardAPI: { items: podFiles },
    serviceAccountToken: { path: filePath, expirationSeconds: [ifUnset(3600), range(600, 2 ** 32)] },
  };
  field.check({
    defaultMode,
    sources: each(source, { clusterTrustBundle: gated, podCertificate: gated }, exclusive(...Object.keys(source))),
  });
  const files = field
    .at("sources")
    .items.flatMap((item) => ["secret", "configMap", "downwardAPI"].flatMap((key) => item.at(`${key}.items`).items));
  refuseRepeats(files.map((file) => file.at("path")).filter((path) => path.isGiven));
}

function image(field: Field): void {
  field.check({
    // A controller may fill in a template's.
    reference: when(field.root.at("kind").is("Pod"), required),
    pullPolicy: [byDefault(pullPolicyOf(field.at("reference").text)), oneOf("Always", "IfNotPresent", "Never")],
  });
}

const volumeSource = /* @__PURE__ */ once(() =>
  union({
    emptyDir: { sizeLimit: nonNegativeAmount },
    hostPath: [],
    gitRepo: { repository: required, directory: relativePath },
    secret: { secretName: required, defaultMode, items: keyFiles },
    persistentVolumeClaim: { claimName: required },
    downwardAPI: { defaultMode, items: podFiles },
    configMap: { name: required, defaultMode, items: keyFiles },
    ...volumeDrivers(),
    projected,
    image,
    csi: { driver: [required, driverName], nodePublishSecretRef: { name: [required, subdomain] } },
    ephemeral: { volumeClaimTemplate: [required, { metadata: templateMetadata, spec: always(claimSpec) }] },
  }),
);

function volume(field: Field): void {
  if (field.keys.every((key) => key === "name")) field.at("emptyDir").set({});
  if (field.at("image").isSet && field.release < 35) {
    field.warn("Unchecked", "is an image volume, which the server drops with its mounts unless a feature gate is on");
    return;
  }
  field.check({ name: [required, dnsLabel] }, volumeSource());
}

/** Gives the names of the volumes that are at fault. Those that the workload replaces are not judged. */
export function checkVolumes(field: Field, replaced: string[]): Set<string> {
  const own = field.items.filter((item) => !item.at("name").is(...replaced));
  const faulty = own.filter((item) => item.findings(volume).length > 0);
  const names = own.filter((item) => item.release >= 35 || !item.at("image").isSet).map((item) => item.at("name"));
  refuseRepeats(names.filter((name) => name.isGiven));
  return new Set(faulty.map((item) => item.at("name").text));
}

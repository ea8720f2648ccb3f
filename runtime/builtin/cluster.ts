// Namespaces, nodes, and the small kinds that describe a cluster.
import { pathSegmentRule } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import { cidr, onePerFamily } from "./addresses.js";
import { frozen, frozenOnceSet, onCreate } from "./changes.js";
import type { Field } from "./field.js";
import { builtinKind, domainFinalizers } from "./kind.js";
import { taintEffect, toleration } from "./pod/scheduling.js";
import { overhead } from "./resources.js";
import {
  always,
  each,
  eachWithin,
  gated,
  ifUnset,
  nonNegative,
  oneOf,
  range,
  required,
  uniqueBy,
  unused,
  when,
} from "./rules.js";
import { labels } from "./selectors.js";
import { dnsLabel, labelName, labelValue, letterLabel, portNumber, qualifiedName, shaped, subdomain } from "./text.js";

/** The server writes the name over this label. */
function ownNameLabel(object: Field): void {
  object.at("metadata.labels").child("kubernetes.io/metadata.name").excuse();
}

export const namespace: Part = /* @__PURE__ */ builtinKind(
  () => [ownNameLabel, { spec: { finalizers: onCreate(eachWithin(qualifiedName), domainFinalizers) } }],
  { name: labelName },
);

export const serviceAccount: Part = /* @__PURE__ */ builtinKind(() => []);

export const node: Part = /* @__PURE__ */ builtinKind((object) => {
  const [range, ranges] = [object.at("spec.podCIDR"), object.at("spec.podCIDRs")];
  // Where the two disagree, the older field wins.
  if (range.isGiven && !range.is(ranges.texts()[0])) ranges.set([range.text]);
  return {
    spec: always({
      podCIDRs: [each(cidr), onePerFamily, frozenOnceSet],
      providerID: frozenOnceSet,
      externalID: frozen,
      taints: [
        each({ key: [required, qualifiedName], value: labelValue, effect: [required, taintEffect] }),
        uniqueBy("key", "effect"),
      ],
    }),
  };
});

export const priorityClass: Part = /* @__PURE__ */ builtinKind((object) => {
  const name = object.at("metadata.name");
  const reserved = name.is("system-node-critical")
    ? 2_000_001_000
    : name.is("system-cluster-critical")
      ? 2_000_000_000
      : undefined;
  if (name.text.startsWith("system-") && !object.at("value").is(reserved ?? NaN))
    name.fail(`must not start with "system-", which Kubernetes reserves`, "Forbidden");
  const withinUserRange = (field: Field): void => {
    if (!name.text.startsWith("system-") && field.number > 1e9) field.reject("must be at most 1000000000", "Forbidden");
  };
  return {
    value: [withinUserRange, frozen],
    preemptionPolicy: [ifUnset("PreemptLowerPriority"), oneOf("PreemptLowerPriority", "Never"), frozen],
  };
});

export const runtimeClass: Part = /* @__PURE__ */ builtinKind(
  () => ({
    handler: [required, dnsLabel, frozen],
    overhead: { podFixed: overhead },
    scheduling: {
      nodeSelector: labels,
      tolerations: [each(toleration), uniqueBy("key", "operator", "value", "effect")],
    },
  }),
  { anyFinalizer: true },
);

export const lease: Part = /* @__PURE__ */ builtinKind(
  () => {
    const microTime = shaped(/[.,]\d{6}[Z+-]/, 'a time with six decimals, such as "2024-05-01T10:00:00.000000Z"');
    return {
      spec: {
        acquireTime: microTime,
        renewTime: microTime,
        leaseDurationSeconds: range(1),
        leaseTransitions: nonNegative,
        strategy: gated,
        preferredHolder: gated,
      },
    };
  },
  { anyFinalizer: true },
);

export const apiService: Part = /* @__PURE__ */ builtinKind(
  (object) => {
    const [name, spec] = [object.at("metadata.name"), object.at("spec")];
    const expected = `${spec.at("version").text}.${spec.at("group").text}`;
    if (name.isGiven && !name.is(expected))
      name.reject(`must be the version and the group: ${JSON.stringify(expected)}`);
    object
      .at("metadata.generateName")
      .check(unused("here, as the name follows from the version and the group", "Invalid"));
    const isRemote = spec.at("service").isSet;
    return {
      spec: always({
        group: [when(!spec.at("version").is("v1"), required), subdomain],
        version: [required, letterLabel],
        groupPriorityMinimum: [ifUnset(0), range(1, 20000)],
        versionPriority: [ifUnset(0), range(1, 1000)],
        service: { namespace: required, name: required, port: [ifUnset(443), portNumber] },
        caBundle: when(!isRemote, unused("without a service", "Invalid")),
        insecureSkipTLSVerify: when(
          !isRemote || spec.at("caBundle").isGiven,
          unused("without a service, or beside a caBundle", "Invalid"),
        ),
      }),
    };
  },
  { name: pathSegmentRule, anyFinalizer: true },
);

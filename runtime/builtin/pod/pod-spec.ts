// PodSpec, which every workload shares.
import { ipAddress } from "../addresses.js";
import { isSubdomain } from "../../validate/metadata.js";
import type { Field, FieldRule } from "../field.js";
import { resourceAmount } from "../quantity.js";
import { overhead, requestsAndLimits } from "../resources.js";
import {
  always,
  byDefault,
  forbidden,
  defaulted,
  each,
  exclusive,
  gated,
  ifGiven,
  ifSet,
  ifUnset,
  MAX_INT32,
  maxBytes,
  maxItems,
  needed,
  notEmpty,
  oneOf,
  range,
  refuseRepeats,
  required,
  since,
  someOf,
  unique,
  uniqueBy,
  unused,
  when,
} from "../rules.js";
import { annotations, labels } from "../selectors.js";
import { dnsLabel, expect, qualifiedName, subdomain } from "../text.js";
import { podAnnotations } from "./annotations.js";
import { container, type PodSurroundings } from "./container.js";
import { affinity, toleration, topologySpread } from "./scheduling.js";
import { hostRules, podSecurity } from "./security.js";
import { checkVolumes } from "./volumes.js";

function searchDomain(field: Field): void {
  const test = (text: string): boolean => {
    if (field.release < 33) return isSubdomain(text.replace(/\.$/, ""));
    return (
      text === "." ||
      isSubdomain(
        text
          .replace(/\.$/, "")
          .replace(/(^|\.)_(?=[a-z\d])/g, "$1")
          .replaceAll("_", "-"),
      )
    );
  };
  field.check(required);
  expect(field, { test, description: "a domain name" });
}

function operatingSystem(field: Field): void {
  const name = field.at("name");
  name.check(required);
  name.within.check(ifGiven(oneOf("linux", "windows")));
}

function dns(spec: Field): void {
  spec.check({ dnsPolicy: defaulted("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None") });
  const ifNone = when(spec.at("dnsPolicy").is("None"), needed("when dnsPolicy is None"));
  const config = ifSet(() => ({
    nameservers: [ifNone, maxItems(3), each(ipAddress)],
    searches: [maxItems(32), each(searchDomain)],
    options: each(someOf("name")),
  }));
  spec.check({ dnsConfig: [ifNone, config] });
  const searches = spec.at("dnsConfig.searches");
  if (searches.texts().join(" ").length > 2048) searches.fail("must take at most 2048 characters in all");
}

function hostPorts(spec: Field): void {
  const portsOf = (one: Field): Field[] => one.at("ports").items;
  const main = spec.at("containers").items.flatMap(portsOf);
  const init = spec.at("initContainers").items.map(portsOf);
  if (spec.at("hostNetwork").isGiven) {
    // Only a Pod itself takes its host ports from its container ports.
    const fills = spec.root.at("kind").is("Pod") || spec.release < 28;
    if (fills)
      for (const port of [main, ...init].flat())
        if (!port.at("hostPort").isGiven) port.at("hostPort").set(port.at("containerPort").value);
    for (const port of main) {
      const hostPort = port.at("hostPort");
      if (hostPort.isGiven && !hostPort.is(port.at("containerPort").value))
        hostPort.reject("must equal containerPort when hostNetwork is true");
    }
  }
  for (const ports of [main, ...init]) {
    const claimed = ports.map((port) => port.at("hostPort")).filter((port) => port.isGiven);
    refuseRepeats(claimed, (port) => [port.number, port.parent.at("protocol").text, port.parent.at("hostIP").text]);
  }
}

/** The most that a pod's containers need of a resource at any one time. */
export function totalOf(spec: Field, list: string, name: string): bigint {
  const amount = (one: Field): bigint => resourceAmount(one.at(`resources.${list}`).child(name));
  let [sidecars, peak] = [BigInt(0), BigInt(0)];
  for (const one of spec.at("initContainers").items) {
    if (sidecars + amount(one) > peak) peak = sidecars + amount(one);
    if (one.at("restartPolicy").is("Always")) sidecars += amount(one);
  }
  const running = spec.at("containers").items.reduce((sum, one) => sum + amount(one), sidecars);
  return running > peak ? running : peak;
}

function podResources(field: Field): void {
  const spec = field.parent;
  field.check(requestsAndLimits, { claims: forbidden("for a pod as a whole") });
  for (const entry of [...field.at("requests").entries, ...field.at("limits").entries]) {
    if (!/^(cpu|memory|hugepages-.*)$/.test(String(entry.step)))
      entry.fail("cannot be set for a pod as a whole", "NotSupported");
  }
  for (const request of field.at("requests").entries) {
    if (totalOf(spec, "requests", String(request.step)) > resourceAmount(request))
      request.reject("must cover the requests of the containers");
  }
  for (const limit of field.at("limits").entries) {
    const name = String(limit.step);
    if (name.startsWith("hugepages-") && totalOf(spec, "limits", name) > resourceAmount(limit))
      limit.reject("must cover the limits of the containers");
    for (const own of spec.at("containers").items.map((one) => one.at("resources.limits").child(name))) {
      if (resourceAmount(own) > resourceAmount(limit))
        own.reject(`must be at most the pod's limit of ${String(limit.value)}`);
    }
  }
}

function resourceClaims(field: Field): void {
  const sources = ["resourceClaimName", "resourceClaimTemplateName"];
  const name = [notEmpty, subdomain];
  const claim = { name: [required, dnsLabel], resourceClaimName: name, resourceClaimTemplateName: name };
  field.check(each(claim, someOf(...sources), exclusive(...sources)), unique("name"));
}

function hostnameOverride(field: Field): void {
  field.check(notEmpty, subdomain, maxBytes(64));
  for (const key of ["hostNetwork", "setHostnameAsFQDN"])
    if (field.parent.at(key).isGiven) field.check(forbidden(`together with ${key}`));
}

export function containersOf(spec: Field): Field[] {
  return [...spec.at("containers").items, ...spec.at("initContainers").items];
}

/** `added` are volumes that the workload gives its pods. */
export function podSpec(spec: Field, added: Field[] = []): void {
  // The old spelling is a fallback for the new one, and is then overwritten by it.
  spec.check({ serviceAccountName: byDefault(spec.at("serviceAccount").value) });
  spec.at("serviceAccount").set(spec.at("serviceAccountName").value);
  spec.check({
    restartPolicy: defaulted("Always", "OnFailure", "Never"),
    terminationGracePeriodSeconds: ifUnset(30),
    schedulerName: byDefault("default-scheduler"),
    resourceClaims: ifSet(() => since(34, resourceClaims)),
  });
  const pod: PodSurroundings = {
    volumes: new Map([...spec.at("volumes").items, ...added].map((volume) => [volume.at("name").text, volume])),
    faultyVolumes: checkVolumes(
      spec.at("volumes"),
      added.map((volume) => volume.at("name").text),
    ),
    claims: new Set(spec.at("resourceClaims").texts("name")),
    gracePeriod: spec.at("terminationGracePeriodSeconds").number,
    restartPolicy: spec.at("restartPolicy").text,
  };
  spec.check(dns, {
    containers: [required, each(container(pod, false))],
    initContainers: each(container(pod, true)),
    resources: since(34, ifGiven(podResources)),
    overhead,
    securityContext: always(podSecurity),
    hostUsers: since(33),
    os: ifGiven(operatingSystem),
    serviceAccountName: subdomain,
    nodeName: subdomain,
    nodeSelector: labels,
    affinity,
    tolerations: each(toleration),
    topologySpreadConstraints: topologySpread,
    schedulingGates: ifSet(() => since(27, each({ name: [required, qualifiedName] }), uniqueBy("name"))),
    readinessGates: ifSet(() => each({ conditionType: [required, qualifiedName] })),
    priorityClassName: subdomain,
    runtimeClassName: [notEmpty, subdomain],
    preemptionPolicy: oneOf("PreemptLowerPriority", "Never"),
    activeDeadlineSeconds: range(1, MAX_INT32),
    hostname: dnsLabel,
    hostnameOverride: ifSet(() => since(35, hostnameOverride)),
    workloadRef: gated,
    schedulingGroup: gated,
    subdomain: dnsLabel,
    hostAliases: ifSet(() => each({ ip: ipAddress, hostnames: each(required, subdomain) })),
  });
  const containers = containersOf(spec);
  refuseRepeats(containers.map((one) => one.at("name")).filter((name) => name.isGiven));
  hostPorts(spec);
  hostRules(spec, containers);
}

export function templateSpec(added: Field[] = []): FieldRule {
  return (spec) => {
    podSpec(spec, added);
    spec.check({ ephemeralContainers: unused("in a template") });
  };
}

export function podTemplate(spec: FieldRule = templateSpec()): FieldRule {
  return always({ metadata: { labels, annotations }, spec: always(spec) }, podAnnotations);
}

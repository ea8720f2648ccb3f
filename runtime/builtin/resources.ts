// Lists of resources, such as a container's requests and limits.
import { isQualifiedName } from "../validate/metadata.js";
import { quote } from "../validate/run.js";
import type { Field } from "./field.js";
import { amountOf, nonNegativeAmount, ONE, resourceAmount } from "./quantity.js";
import { ifUnset } from "./rules.js";
import { expectKey, type Form } from "./text.js";

const COUNTED =
  /^(pods|resourcequotas|services(\.nodeports|\.loadbalancers)?|replicationcontrollers|secrets|configmaps|persistentvolumeclaims)$/;
const COMPUTE = /^(cpu|memory|ephemeral-storage|hugepages-.*)$/;

function isNative(name: string): boolean {
  return !name.includes("/") || name.includes("kubernetes.io/");
}

function isExtended(name: string): boolean {
  return !isNative(name) && !name.startsWith("requests.") && isQualifiedName(`requests.${name}`);
}

export const CONTAINER_RESOURCE: Form = {
  test: (name) =>
    isQualifiedName(name) && (name.includes("/") ? isNative(name) || isExtended(name) : COMPUTE.test(name)),
  description: "cpu, memory, ephemeral-storage, hugepages-<size>, or a name with a domain such as example.com/gpu",
};

export const QUOTA_RESOURCE: Form = {
  test: (name) =>
    isQualifiedName(name) &&
    (name.includes("/") ||
      COUNTED.test(name) ||
      COMPUTE.test(name.replace(/^requests\./, "")) ||
      /^(requests\.storage|limits\.(cpu|memory|ephemeral-storage))$/.test(name)),
  description: "a resource that Kubernetes knows, such as pods or requests.cpu, or a name with a domain",
};

export function resourceList(field: Field, names: Form): void {
  for (const entry of field.entries) {
    const name = String(entry.step);
    entry.check(ifUnset(0));
    expectKey(entry, names);
    nonNegativeAmount(entry);
    if ((COUNTED.test(name) || isExtended(name)) && resourceAmount(entry) % ONE) entry.reject("must be a whole number");
  }
}

function containerResourceList(field: Field): void {
  if (!field.isSet) return;
  resourceList(field, CONTAINER_RESOURCE);
  for (const entry of field.entries.filter(({ step }) => isHugePages(String(step)))) {
    const page = amountOf(String(entry.step).slice("hugepages-".length));
    const bytes = ((resourceAmount(entry) + ONE - BigInt(1)) / ONE) * ONE;
    if (page <= BigInt(0) || page % ONE || bytes % page) entry.reject("must be a whole number of pages of that size");
  }
}

/** Whether a request may be below its limit. */
export function mayOvercommit(name: string): boolean {
  return isNative(name) && !isHugePages(name);
}

function isHugePages(name: string): boolean {
  return name.startsWith("hugepages-");
}

export function requestsAndLimits(field: Field): void {
  if (!field.isSet) return;
  const [requests, limits] = [field.at("requests"), field.at("limits")];
  field.check({ limits: containerResourceList, requests: containerResourceList });
  for (const request of requests.entries) {
    const name = String(request.step);
    const limit = limits.child(name);
    const excess = resourceAmount(request) - resourceAmount(limit);
    if (!limit.isSet) {
      if (!mayOvercommit(name)) limit.within.fail(`needs a limit for ${quote(name)}, equal to its request`, "Required");
    } else if (mayOvercommit(name) ? excess > BigInt(0) : excess !== BigInt(0)) {
      const relation = mayOvercommit(name) ? "be at most" : "equal";
      request.within.reject(`the request for ${name} must ${relation} its limit of ${String(limit.value)}`);
    }
  }
  needsComputeBesideHugePages(field, [...requests.keys, ...limits.keys]);
}

export function overhead(field: Field): void {
  containerResourceList(field);
  needsComputeBesideHugePages(field, field.keys);
}

function needsComputeBesideHugePages(field: Field, names: string[]): void {
  if (names.some(isHugePages) && !names.includes("cpu") && !names.includes("memory")) {
    field.fail("needs cpu or memory beside huge pages", "Forbidden");
  }
}

// A Service's addresses and node ports, as in a cluster with one IPv4 range.
import { isEqual } from "../apply/values.js";
import type { PlainObject } from "../objects.js";
import type { Exchange } from "./exchange.js";
import { type ClusterObject, itemsAt, valueAt, withValue } from "./objects.js";
import { invalid, notModelled } from "./refusals.js";
import type { ObjectStore } from "./store.js";

const FIRST_NODE_PORT = 30000;
const NODE_PORTS = 2768;

const hasAddress = (service: unknown): boolean => valueAt(service, "spec.type") !== "ExternalName";
const isBalanced = (service: unknown): boolean => valueAt(service, "spec.type") === "LoadBalancer";
const hasNodePorts = (service: unknown): boolean => valueAt(service, "spec.type") === "NodePort" || isBalanced(service);
const hasHealthCheck = (service: unknown): boolean =>
  isBalanced(service) && valueAt(service, "spec.externalTrafficPolicy") === "Local";
const isExternal = (service: unknown): boolean =>
  hasNodePorts(service) || (hasAddress(service) && valueAt(service, "spec.externalIPs") !== undefined);

/** Fields of the spec that only some types have. */
const NEEDS: [fields: string[], isNeeded: (service: unknown) => boolean][] = [
  [["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy"], hasAddress],
  [["healthCheckNodePort"], hasHealthCheck],
  [["allocateLoadBalancerNodePorts", "loadBalancerClass"], isBalanced],
  [["externalTrafficPolicy"], isExternal],
];

/** An update keeps what was allocated though it leaves that out, and loses what its new type has no use for. */
export function withAllocations(
  exchange: Exchange,
  given: ClusterObject,
  old: ClusterObject | undefined,
): ClusterObject {
  if (valueAt(given, "spec.ipFamilyPolicy") === "RequireDualStack" && valueAt(given, "spec.clusterIP") !== "None") {
    throw notModelled("a dual-stack Service");
  }
  let service = old ? carriedOver(given, old) : given;
  const own = new Set(old && allocationsOf(old));
  const isTaken = (value: unknown): boolean => exchange.allocated.has(value) && !own.has(value);
  const { counters } = exchange;
  const refuse = (field: string, message: string): Error =>
    invalid(exchange.kind.table, given.metadata.name ?? "", [{ reason: "FieldValueInvalid", message, field }]);

  let address = valueAt(service, "spec.clusterIP") as string | undefined;
  if (isTaken(address)) {
    const why = `failed to allocate IP ${String(address)}: provided IP is already allocated`;
    throw refuse("spec.clusterIPs", `Invalid value: ["${String(address)}"]: ${why}`);
  }
  while (hasAddress(service) && (!address || isTaken(address))) {
    const number = 256 + ++counters.addresses;
    address = [10, number >> 16, (number >> 8) % 256, number % 256].join(".");
  }
  service = withValue(service, "spec.clusterIP", address);
  if (!hasNodePorts(service)) return service;

  const named = new Set(nodePortsOf(service));
  const freePort = (): number => {
    for (let tries = 0; tries < NODE_PORTS; tries++) {
      const port = FIRST_NODE_PORT + (counters.ports++ % NODE_PORTS);
      if (!isTaken(port) && !named.has(port)) return port;
    }
    throw notModelled("a cluster that has run out of node ports");
  };
  const allocates = valueAt(service, "spec.allocateLoadBalancerNodePorts") !== false;
  const byPort = new Map(itemsAt(service, "spec.ports").map(({ port, nodePort }) => [port, nodePort]));
  const ports = itemsAt(service, "spec.ports").map((item, index): PlainObject => {
    const { port, nodePort } = item;
    if (typeof nodePort === "number") {
      const isOutside = nodePort < FIRST_NODE_PORT || nodePort >= FIRST_NODE_PORT + NODE_PORTS;
      const why = isOutside ? "not in the valid range. The range of valid ports is 30000-32767" : "already allocated";
      if (!isOutside && !isTaken(nodePort)) return item;
      throw refuse(
        `spec.ports[${String(index)}].nodePort`,
        `Invalid value: ${String(nodePort)}: provided port is ${why}`,
      );
    }
    if (!allocates) return item;
    // On create, the protocols of one port share a node port.
    byPort.set(port, (old ? undefined : byPort.get(port)) ?? freePort());
    return { ...item, nodePort: byPort.get(port) };
  });
  if (ports.length > 0) service = withValue(service, "spec.ports", ports);
  const needsPort = hasHealthCheck(service) && !valueAt(service, "spec.healthCheckNodePort");
  return needsPort ? withValue(service, "spec.healthCheckNodePort", freePort()) : service;
}

/** The addresses and node ports that a store's Services hold, kept up to date. */
export function allocatedIn(store: ObjectStore): Set<unknown> {
  const allocated = new Set<unknown>();
  store.listeners.add(({ kind, before, after }) => {
    if (!kind.is("Service")) return;
    for (const value of before ? allocationsOf(before) : []) allocated.delete(value);
    for (const value of after ? allocationsOf(after) : []) allocated.add(value);
  });
  return allocated;
}

function allocationsOf(service: ClusterObject): unknown[] {
  return [valueAt(service, "spec.clusterIP"), ...nodePortsOf(service)].filter((value) => value && value !== "None");
}

function nodePortsOf(service: ClusterObject): unknown[] {
  const ports = itemsAt(service, "spec.ports").map(({ nodePort }) => nodePort);
  return [...ports, valueAt(service, "spec.healthCheckNodePort")].filter(Boolean);
}

function carriedOver(given: ClusterObject, old: ClusterObject): ClusterObject {
  let service = given;
  for (const [fields, isNeeded] of NEEDS.filter(([, isNeeded]) => isNeeded(old))) {
    for (const field of fields) {
      const [value, before] = [valueAt(given, `spec.${field}`), valueAt(old, `spec.${field}`)];
      if (!isNeeded(given) && isEqual(value, before)) service = withValue(service, `spec.${field}`, undefined);
      else if (isNeeded(given) && /^(clusterIPs?|health\w+)$/.test(field))
        service = withValue(service, `spec.${field}`, value ?? before);
    }
  }
  if (!hasNodePorts(old) || !valueAt(given, "spec.ports")) return service;
  const [before, now] = [nodePortsOf(old), nodePortsOf(given)];
  const isUnchanged = now.every((port) => before.includes(port));
  const ports = itemsAt(given, "spec.ports").map((item) => {
    if (!hasNodePorts(given)) return isUnchanged ? withValue(item, "nodePort", undefined) : item;
    const kept = itemsAt(old, "spec.ports").find(({ name }) => name === item["name"])?.["nodePort"];
    return item["nodePort"] || now.includes(kept) ? item : withValue(item, "nodePort", kept);
  });
  return withValue(service, "spec.ports", ports);
}

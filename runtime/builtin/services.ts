// Services, and the endpoints behind them.
import { isSubdomain } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import { bitsOf, ipAddress, networkOf, onePerFamily, routableAddress, unambiguous } from "./addresses.js";
import { frozen, hasChanged } from "./changes.js";
import type { Field, FieldRule } from "./field.js";
import { builtinKind } from "./kind.js";
import {
  advisory,
  always,
  byDefault,
  choice,
  defaulted,
  each,
  eachWithin,
  forbidden,
  ifGiven,
  ifUnset,
  ifZero,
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
} from "./rules.js";
import { labels } from "./selectors.js";
import {
  dnsLabel,
  expect,
  labelName,
  labelValue,
  portNumber,
  portNumberOrName,
  qualifiedName,
  subdomain,
} from "./text.js";

const SOURCE_RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges";

function protocol(field: Field): void {
  field.check(defaulted("TCP", "UDP", "SCTP"));
}

function namedPorts(field: Field): void {
  const name = [when(field.items.length > 1, needed("when there are several ports")), dnsLabel];
  field.check(each({ name, port: portNumber, protocol, appProtocol: [notEmpty, qualifiedName] }));
}

function servicePorts(spec: Field): void {
  const ports = spec.at("ports");
  const isHeadless = spec.at("clusterIP").is("None");
  ports.check(
    when(!isHeadless && !spec.at("type").is("ExternalName"), required),
    namedPorts,
    unique("name"),
    uniqueBy("port", "protocol"),
  );
  for (const port of ports.items) {
    if (spec.release < 33 && spec.at("type").is("LoadBalancer") && port.at("port").is(10250))
      port.fail("must not expose the kubelet's port, 10250");
    port.check({
      targetPort: [ifZero(port.at("port").number), portNumberOrName],
      nodePort: ifGiven(
        when(
          spec.at("type").is("ClusterIP"),
          forbidden("when the type is ClusterIP"),
          advisory("no cluster can allocate it", portNumber),
        ),
      ),
    });
  }
  const nodePorts = ports.items.map((port) => port.at("nodePort")).filter((port) => port.isGiven);
  refuseRepeats(nodePorts, (port) => [port.number, port.parent.at("protocol").text]);
}

function clusterAddresses(spec: Field): void {
  const [address, addresses, families] = [spec.at("clusterIP"), spec.at("clusterIPs"), spec.at("ipFamilies")];
  if (spec.at("type").is("ExternalName")) {
    for (const key of ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"])
      spec.at(key).check(unused("when the type is ExternalName"));
    return;
  }
  const stored = spec.old?.at("type").is("ExternalName") ? undefined : spec.old;
  // An update keeps the addresses that it leaves out, and the first of the list follows the single one.
  if (stored && !address.isGiven) address.set(stored.at("clusterIP").value);
  if (stored && hasChanged(address) && !hasChanged(addresses)) addresses.set(undefined);
  if (address.isGiven && !address.is("None", ...addresses.texts())) ipAddress(address);
  if (addresses.isGiven && !address.is(addresses.texts()[0])) addresses.fail("must start with clusterIP");
  if (addresses.items.length > 1 || !addresses.child(0).is("None")) addresses.check(each(ipAddress), onePerFamily);
  if (stored?.at("clusterIP").isGiven) frozen(address);
  if (address.is("None") && spec.at("type").is("NodePort", "LoadBalancer"))
    address.fail(`cannot be None when the type is ${spec.at("type").text}`);

  spec.check({
    ipFamilies: [each(oneOf("IPv4", "IPv6")), unique()],
    ipFamilyPolicy: oneOf("SingleStack", "PreferDualStack", "RequireDualStack"),
  });
  const policy = spec.at("ipFamilyPolicy");
  const isSingle = policy.is("SingleStack") || (!policy.isSet && !spec.old && !address.is("None"));
  if (
    isSingle &&
    !policy.old?.is("PreferDualStack", "RequireDualStack") &&
    (families.items.length > 1 || addresses.items.length > 1)
  ) {
    policy.fail("must be PreferDualStack or RequireDualStack for two IP families");
  }
  (addresses.isGiven ? addresses.items : [address]).forEach((one, index) => {
    const bits = bitsOf(one.text);
    const family = families.child(index);
    if (bits && family.is(bits.length === 32 ? "IPv6" : "IPv4"))
      one.reject(`must be an ${family.text} address, as ipFamilies says`);
  });
}

/** When its type changes, the server clears what the new type has no use for, unless the update changed that too. */
function clearOnTypeChange(spec: Field): void {
  const type = spec.at("type");
  if (!hasChanged(type)) return;
  const clear = (...keys: string[]): void => {
    for (const field of keys.map((key) => spec.at(key))) if (!hasChanged(field)) field.set(undefined);
  };
  if (type.is("ExternalName"))
    clear("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy");
  if (!type.is("LoadBalancer")) clear("allocateLoadBalancerNodePorts", "loadBalancerClass", "healthCheckNodePort");
  if (!type.is("ClusterIP", "ExternalName")) return;
  if (!spec.at("externalIPs").isGiven || type.is("ExternalName")) clear("externalTrafficPolicy");
  const stored = spec.old?.at("ports").items.map((port) => port.at("nodePort").value) ?? [];
  const nodePorts = spec.at("ports").items.map((port) => port.at("nodePort"));
  if (nodePorts.every((port) => !port.isGiven || port.is(...stored))) for (const port of nodePorts) port.set(undefined);
}

function outsideTraffic(spec: Field): void {
  const type = spec.at("type");
  const isBalanced = type.is("LoadBalancer");
  const isExposed =
    isBalanced || type.is("NodePort") || (type.is("ClusterIP") && spec.at("externalIPs").isGiven && spec.release >= 28);
  const balancedOnly = "unless the type is LoadBalancer";
  const policy = spec.at("externalTrafficPolicy");
  if (!isExposed && spec.old?.at("externalIPs").isGiven && !hasChanged(policy)) policy.set(undefined);
  policy.check(
    when(
      isExposed,
      defaulted("Cluster", "Local"),
      unused("for a Service that takes no traffic from outside", "Invalid"),
    ),
  );
  const isChecked = isBalanced && policy.is("Local");
  const healthPort = spec.at("healthCheckNodePort");
  if (!isChecked && !hasChanged(healthPort) && spec.old) healthPort.set(undefined);
  const sourceRange = (field: Field): void => {
    const ranges = field.step === SOURCE_RANGES ? field.text.trim().split(",") : [field.text];
    if (!ranges.every((text) => networkOf(text.trim()))) field.reject("must be a CIDR range such as 10.0.0.0/16");
    else for (const text of ranges) unambiguous(field, text.trim());
  };
  spec.check({
    externalIPs: each(routableAddress),
    healthCheckNodePort: ifGiven(
      when(
        isChecked,
        [portNumber, when(healthPort.old?.isGiven === true, frozen)],
        forbidden("unless a LoadBalancer's externalTrafficPolicy is Local", "Invalid"),
      ),
    ),
    loadBalancerSourceRanges: when(isBalanced, each(sourceRange), unused(balancedOnly)),
    loadBalancerClass: when(
      isBalanced,
      [notEmpty, qualifiedName, when(type.old?.is("LoadBalancer") === true, frozen)],
      forbidden(balancedOnly),
    ),
    allocateLoadBalancerNodePorts: when(!isBalanced, forbidden(balancedOnly)),
  });
  const annotation = spec.root.at("metadata.annotations").child(SOURCE_RANGES);
  if (!spec.at("loadBalancerSourceRanges").isGiven)
    annotation.check(when(isBalanced, ifGiven(sourceRange), forbidden(balancedOnly)));
}

function startsWithLetter(name: Field): void {
  if (/^\d/.test(name.text)) name.reject("must start with a letter before Kubernetes 1.36");
}

export const service: Part = /* @__PURE__ */ builtinKind(
  (object) => {
    const isAlias = object.at("spec.type").is("ExternalName");
    const hostName = (field: Field): void => {
      expect(field, { test: (text) => isSubdomain(text.replace(/\.$/, "")), description: "a domain name" });
    };
    const isSticky = object.at("spec.sessionAffinity").is("ClientIP");
    const distributions = ["PreferClose", ...(object.release >= 34 ? ["PreferSameZone", "PreferSameNode"] : [])];
    const fields = {
      selector: labels,
      externalName: when(isAlias, [required, hostName]),
      sessionAffinity: defaulted("None", "ClientIP"),
      sessionAffinityConfig: when(isSticky, { clientIP: { timeoutSeconds: range(1, 86400) } }),
      internalTrafficPolicy: oneOf("Cluster", "Local"),
      trafficDistribution: since(31, oneOf(...distributions)),
    };
    const type = defaulted("ClusterIP", "NodePort", "LoadBalancer", "ExternalName");
    return {
      metadata: when(object.release < 36, { name: startsWithLetter, generateName: startsWithLetter }),
      spec: always({ type }, clearOnTypeChange, clusterAddresses, servicePorts, outsideTraffic, fields),
    };
  },
  { name: labelName },
);

export const endpoints: Part = /* @__PURE__ */ builtinKind(() => {
  const addresses = each({ ip: routableAddress, hostname: dnsLabel, nodeName: [notEmpty, subdomain] });
  return {
    subsets: each(someOf("addresses", "notReadyAddresses"), {
      addresses,
      notReadyAddresses: addresses,
      ports: namedPorts,
    }),
  };
});

export const endpointSlice: Part = /* @__PURE__ */ builtinKind((object) => {
  const type = object.at("addressType");
  const address = (field: Field): void => {
    if (type.is("FQDN")) {
      field.check(required);
      expect(field, {
        test: (text) => isSubdomain(text.replace(/\.$/, "")) && /\.[^.]/.test(text),
        description: "a domain name with a dot",
      });
    } else if (type.is("IPv4", "IPv6")) {
      routableAddress(field);
      if (bitsOf(field.text)?.length === (type.is("IPv4") ? 128 : 32)) field.reject(`must be an ${type.text} address`);
    }
  };
  const hint = (name: FieldRule): FieldRule => [maxItems(8), each({ name }), unique("name")];
  const endpoint = {
    addresses: [required, maxItems(100), eachWithin(address)],
    hostname: [notEmpty, dnsLabel],
    nodeName: [notEmpty, subdomain],
    hints: { forZones: hint(labelValue), forNodes: since(34, hint([required, subdomain])) },
  };
  const distinctNames = (ports: Field): void => {
    refuseRepeats(ports.items.map((port) => port.at("name")));
  };
  const port = {
    name: [byDefault(""), dnsLabel],
    protocol: [ifUnset("TCP"), oneOf("TCP", "UDP", "SCTP")],
    appProtocol: [notEmpty, qualifiedName],
  };
  return {
    addressType: [choice("IPv4", "IPv6", "FQDN"), frozen],
    endpoints: [maxItems(1000), each(endpoint)],
    ports: [maxItems(20000), each(port), distinctNames],
  };
});

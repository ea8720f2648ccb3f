import { isSubdomain, type NameRule } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import { type Network, bitsOf, cidr, cidrOfFamily, isCanonical, networkOf, onePerFamily } from "./addresses.js";
import { frozen, hasChanged, onCreate } from "./changes.js";
import type { Field } from "./field.js";
import { builtinKind } from "./kind.js";
import {
  always,
  choice,
  each,
  exclusive,
  forbidden,
  ifUnset,
  maxBytes,
  maxItems,
  needed,
  notEmpty,
  oneOf,
  range,
  required,
  someOf,
  when,
} from "./rules.js";
import { labelSelector, nodeSelector } from "./selectors.js";
import {
  dnsLabel,
  expect,
  labelName,
  letterLabel,
  pathSegment,
  portName,
  portNumber,
  portNumberOrName,
  prefixedPath,
  shaped,
  subdomain,
} from "./text.js";

function hostName(field: Field): void {
  const test = (text: string): boolean => text.length <= 253 && isSubdomain(text.replace(/^\*\./, ""));
  expect(field, { test, description: `a lowercase domain name, which may start with "*."` });
}

function typedReference(field: Field): void {
  field.check({ apiGroup: [notEmpty, subdomain], kind: [required, pathSegment], name: [required, pathSegment] });
}

function backend(field: Field): void {
  const port = (chosen: Field): void => {
    const [hasName, hasNumber] = [chosen.at("name").isGiven, chosen.at("number").isGiven];
    if (hasName === hasNumber)
      field.fail(
        `needs a service port with ${hasName ? "only one of name and number" : "a name or a number"}`,
        hasName ? "Invalid" : "Required",
      );
    else chosen.check(hasName ? { name: portName } : { number: portNumber });
  };
  field.check(someOf("service", "resource"), exclusive("service", "resource"), {
    resource: typedReference,
    service: { name: [required, when(field.release >= 36, dnsLabel, letterLabel)], port },
  });
}

function ingressPath(field: Field): void {
  const absolute = shaped(/^\//, `a path that starts with "/"`);
  const plain = shaped(
    /^(?![^]*(\/\/|\/\.\.?(\/|$)|%2[fF]))/,
    `a path without "//", "." or ".." steps, or an escaped "/"`,
  );
  const type = field.at("pathType");
  field.check({
    pathType: choice("Exact", "Prefix", "ImplementationSpecific"),
    path: when(
      type.is("Exact", "Prefix"),
      [required, absolute, plain],
      when(type.is("ImplementationSpecific"), absolute),
    ),
    backend: always(backend),
  });
}

export const ingress: Part = /* @__PURE__ */ builtinKind((object) => {
  const notAnAddress = (field: Field): void => {
    if (bitsOf(field.text)) field.reject("must be a domain name, not an IP address");
  };
  const classAnnotation = (field: Field): void => {
    const [annotation, className] = [field.child("kubernetes.io/ingress.class"), object.at("spec.ingressClassName")];
    if (annotation.isSet && className.isSet && (field.release < 27 || !annotation.is(className.text)))
      annotation.fail("must agree with spec.ingressClassName");
  };
  return {
    metadata: { annotations: onCreate(classAnnotation) },
    spec: always(someOf("rules", "defaultBackend"), {
      ingressClassName: [notEmpty, subdomain],
      defaultBackend: backend,
      rules: each({ host: [hostName, notAnAddress], http: { paths: [required, each(ingressPath)] } }),
      tls: each({ hosts: each(required, hostName), secretName: subdomain }),
    }),
  };
});

export const ingressClass: Part = /* @__PURE__ */ builtinKind((object) => {
  const isNamespaced = object.at("spec.parameters.scope").is("Namespace");
  const namespace = when(
    isNamespaced,
    [needed("when the scope is Namespace"), dnsLabel],
    forbidden("unless the scope is Namespace"),
  );
  return {
    spec: always({
      controller: [required, maxBytes(250), prefixedPath, frozen],
      parameters: [typedReference, { scope: oneOf("Cluster", "Namespace"), namespace }],
    }),
  };
});

function policyPort(field: Field): void {
  const [port, end] = [field.at("port"), field.at("endPort")];
  field.check({ protocol: oneOf("TCP", "UDP", "SCTP"), port: when(port.isSet, portNumberOrName) });
  if (typeof port.value !== "number") end.check(forbidden("unless port is a number", "Invalid"));
  else end.check(range(Math.max(port.number, 1), 65535));
}

function ipBlock(field: Field): void {
  const whole = networkOf(field.at("cidr").text);
  const inside = (part: Field): void => {
    const { address, prefix } = networkOf(part.text) ?? {};
    if (!whole || address === undefined || prefix === undefined) return;
    const isInside =
      address.length === whole.address.length && prefix.startsWith(whole.prefix) && prefix !== whole.prefix;
    if (!isInside) part.reject("must be a smaller range inside cidr");
  };
  field.check({ cidr: field.at("cidr").isGiven ? cidr : required, except: each(cidr, inside) });
}

function peer(field: Field): void {
  field.check(someOf("podSelector", "namespaceSelector", "ipBlock"), {
    podSelector: labelSelector,
    namespaceSelector: labelSelector,
    ipBlock,
  });
  if (field.at("ipBlock").isSet && field.keys.length > 1)
    field.fail("must not have a selector beside ipBlock", "Forbidden");
}

export const networkPolicy: Part = /* @__PURE__ */ builtinKind(() => ({
  spec: {
    podSelector: labelSelector,
    ingress: each({ ports: each(policyPort), from: each(peer) }),
    egress: each({ ports: each(policyPort), to: each(peer) }),
    policyTypes: [maxItems(2), each(oneOf("Ingress", "Egress"))],
  },
}));

export const serviceCidr: Part = /* @__PURE__ */ builtinKind(() => {
  const exact = (field: Field): void => {
    const network = networkOf(field.text);
    const isExact =
      network &&
      isCanonical(field.text.replace(/\/(0|[1-9]\d*)$/, "")) &&
      !network.address.includes("1", network.prefix.length);
    if (!isExact)
      field.reject("must be a range in its usual spelling, with no bits set beyond the prefix, such as 10.0.0.0/16");
  };
  const onlyGrows = (field: Field): void => {
    if (field.old?.items.some(({ step }) => hasChanged(field.child(step))))
      field.fail("an update can only add a second range");
  };
  return { spec: always({ cidrs: [required, onePerFamily, each(exact), onlyGrows] }) };
});

const addressName: NameRule = (name) => (isCanonical(name) ? undefined : "must be an IP address in its usual spelling");

export const ipAddressKind: Part = /* @__PURE__ */ builtinKind(
  () => {
    const reference = {
      group: subdomain,
      resource: [required, pathSegment],
      name: [required, pathSegment],
      namespace: pathSegment,
    };
    return { spec: always({ parentRef: [required, reference, frozen] }) };
  },
  { name: addressName },
);

export const clusterCidr: Part = /* @__PURE__ */ builtinKind(
  (object) => {
    const networks = ["spec.ipv4", "spec.ipv6"].flatMap((key): Network | [] => networkOf(object.at(key).text) ?? []);
    const room = Math.min(...networks.map(({ address, prefix }) => address.length - prefix.length));
    return {
      spec: always(someOf("ipv4", "ipv6"), {
        nodeSelector: [nodeSelector, frozen],
        ipv4: [cidrOfFamily(4), frozen],
        ipv6: [cidrOfFamily(6), frozen],
        perNodeHostBits: [ifUnset(0), when(networks.length > 0, range(4, room)), frozen],
      }),
    };
  },
  { name: labelName },
);

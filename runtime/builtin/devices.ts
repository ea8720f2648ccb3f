// Dynamic resource allocation: the classes of devices, and claims on them.
import { isObject } from "../objects.js";
import { isQualifiedName, isSubdomain } from "../validate/metadata.js";
import type { Part } from "../validate/part.js";
import { frozen } from "./changes.js";
import { expression } from "./expressions.js";
import type { Field } from "./field.js";
import { builtinKind } from "./kind.js";
import {
  always,
  defaulted,
  each,
  exclusive,
  ifGiven,
  ifZero,
  maxBytes,
  maxItems,
  notEmpty,
  oneOf,
  range,
  required,
  since,
  someOf,
  unique,
  uniqueBy,
  unused,
  when,
} from "./rules.js";
import { templateMetadata } from "./selectors.js";
import { dnsLabel, driverName, expect, labelValue, qualifiedName, subdomain } from "./text.js";

function selectors(field: Field): void {
  field.check(
    maxItems(32),
    each({ cel: [required, { expression: [maxBytes(10240), expression("bool", ["device"])] }] }),
  );
}

function configuration(field: Field): void {
  const parameters = (given: Field): void => {
    if (!isObject(given.value)) given.fail("must be an object", given.isSet ? "Invalid" : "Required");
    else if (JSON.stringify(given.value).length > 10240) given.fail("must take at most 10240 bytes", "TooLong");
  };
  field.check({ opaque: [required, { driver: [required, driverName], parameters }] });
}

function toleration(field: Field): void {
  field.check({
    key: qualifiedName,
    operator: defaulted("Equal", "Exists"),
    value: when(field.at("operator").is("Exists"), unused("with the operator Exists", "Invalid"), labelValue),
    effect: ifGiven(oneOf("NoSchedule", "NoExecute", ...(field.release >= 35 ? ["None"] : []))),
  });
}

function devicesWanted(field: Field): void {
  field.check({ allocationMode: defaulted("ExactCount", "All") });
  field.check({
    deviceClassName: [required, subdomain],
    selectors,
    count: when(field.at("allocationMode").is("All"), unused("when allocationMode is All", "Invalid"), [
      ifZero(1),
      range(1),
    ]),
    tolerations: [maxItems(16), each(toleration)],
    capacity: since(36),
  });
}

function claimSpec(field: Field): void {
  const name = [required, dnsLabel];
  const request = {
    name,
    exactly: devicesWanted,
    firstAvailable: [maxItems(8), each({ name }, devicesWanted), uniqueBy("name")],
  };
  const known = field.at("devices.requests").items.flatMap((one) => {
    const { text } = one.at("name");
    return [
      text,
      ...one
        .at("firstAvailable")
        .texts("name")
        .map((inner) => `${text}/${inner}`),
    ];
  });
  const requestName = (item: Field): void => {
    if (!item.is(...known)) item.reject("must name one of the claim's requests");
  };
  const requests = [maxItems(32), each(requestName), unique()];
  const attribute = (given: Field): void => {
    const test = (text: string): boolean => {
      const [, domain = ""] = /^([^/]{1,63})\/[A-Za-z_]\w{0,31}$/.exec(text) ?? [];
      return isSubdomain(domain.toLowerCase()) || text.split("/").length > 2;
    };
    expect(given, { test, description: "a domain and a name, such as example.com/model" });
  };
  const constraint = (one: Field): void => {
    const key =
      one.at("matchAttribute").isSet || !one.at("distinctAttribute").isSet ? "matchAttribute" : "distinctAttribute";
    one.check({ requests, [key]: [required, attribute] });
  };
  const ways = ["exactly", "firstAvailable"];
  field.check({
    devices: {
      requests: [maxItems(32), each(request, someOf(...ways), exclusive(...ways)), unique("name")],
      constraints: [maxItems(32), each(constraint)],
      config: [maxItems(32), each({ requests }, configuration)],
    },
  });
}

function extendedResourceName(field: Field): void {
  const test = (text: string): boolean =>
    /^(?!requests\.|.*kubernetes\.io\/).*\//.test(text) && isQualifiedName(`requests.${text}`);
  field.check(notEmpty);
  expect(field, { test, description: "a name in a domain of your own, such as example.com/gpu" });
}

export const deviceClass: Part = /* @__PURE__ */ builtinKind(() => ({
  spec: {
    selectors,
    config: [maxItems(32), each(configuration)],
    extendedResourceName: since(36, extendedResourceName),
  },
}));

export const resourceClaim: Part = /* @__PURE__ */ builtinKind(() => ({ spec: always(claimSpec, frozen) }));

export const resourceClaimTemplate: Part = /* @__PURE__ */ builtinKind(() => ({
  spec: always({ metadata: templateMetadata, spec: claimSpec }, frozen),
}));

// A pod's references to its own fields and resources.
import { isQualifiedName } from "../../validate/metadata.js";
import type { Field, FieldRule } from "../field.js";
import { amountOf } from "../quantity.js";
import { byDefault, ifGiven, oneOf, required } from "../rules.js";

const IDENTITY = ["metadata.name", "metadata.namespace", "metadata.uid"];
const RESOURCE = /^(limits|requests)\.(cpu$|memory$|ephemeral-storage$|hugepages-)/;

export function envFieldRef(field: Field): void {
  const status = ["status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"];
  if (field.at("fieldPath").is("spec.host")) field.at("fieldPath").set("spec.nodeName");
  field.check(fieldRef("spec.nodeName", "spec.serviceAccountName", ...status));
}

export function fileFieldRef(field: Field): void {
  field.check(fieldRef("metadata.labels", "metadata.annotations"));
}

function fieldRef(...paths: string[]): FieldRule {
  const fieldPath = (field: Field): void => {
    if (!field.parent.at("apiVersion").is("v1")) field.fail("can be read only with the apiVersion v1");
    const [, map, key = ""] = /^metadata\.(labels|annotations)\['([^]*)'\]$/.exec(field.text) ?? [];
    if (!map) field.check(oneOf(...IDENTITY, ...paths));
    else if (!isQualifiedName(map === "labels" ? key : key.toLowerCase()))
      field.within.reject("must have a valid key in its brackets");
  };
  return { apiVersion: byDefault("v1"), fieldPath: [required, ifGiven(fieldPath)] };
}

export function resourceFieldRef(field: Field): void {
  if (!field.isSet) return;
  const resource = field.at("resource");
  const [, , name] = RESOURCE.exec(resource.text) ?? [];
  required(resource);
  if (resource.isGiven && !name) {
    resource.reject(
      "must be limits. or requests., then cpu, memory, ephemeral-storage or hugepages-<size>",
      "NotSupported",
    );
  }
  const divisor = field.at("divisor");
  const units =
    name === "cpu" ? ["1m", "1"] : ["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];
  const amount = amountOf(divisor.value);
  if (name && amount && !units.some((unit) => amountOf(unit) === amount))
    divisor.reject(`must be one of ${units.join(", ")}`);
}

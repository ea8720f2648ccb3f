import { liveTable } from "../../generator/tables/index.js";
import { validateKind } from "../../runtime/validate/index.js";
import { definitionsIn } from "./tables.js";

export const GROUP = "cel.example.com";

/** A cluster-scoped CRD with a version for each root schema. The first one is stored. */
export function versionedCrd(kind, ...roots) {
  const plural = `${kind.toLowerCase()}s`;
  const versions = roots.map((root, index) => ({
    name: `v${index + 1}`,
    served: true,
    storage: index === 0,
    schema: { openAPIV3Schema: root },
  }));
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${GROUP}` },
    spec: { group: GROUP, scope: "Cluster", names: { kind, plural }, versions },
  };
}

/** Validates objects of a CRD's last version offline. */
export function validatorOf(crd) {
  const table = liveTable({
    ...definitionsIn(crd).find(({ version }) => version === crd.spec.versions.at(-1).name),
    kubernetesVersion: "1.34",
  });
  return (value, old) => validateKind(table, value, { old });
}

export function resourceOf(crd, fields, version = crd.spec.versions.at(-1).name) {
  return { apiVersion: `${GROUP}/${version}`, kind: crd.spec.names.kind, metadata: { name: "probe" }, ...fields };
}

// Schemas. They are bounded, or the server would refuse most rules as too costly.
export const INT = { type: "integer" };
export const DOUBLE = { type: "number" };
export const BOOL = { type: "boolean" };
export const STRING = { type: "string", maxLength: 300 };
export const INT_OR_STRING = { "x-kubernetes-int-or-string": true };
export const formatted = (format) => ({ type: "string", format, maxLength: 60 });
export const nullable = (schema) => ({ ...schema, nullable: true });
export const object = (properties, more = {}) => ({ type: "object", properties, ...more });
export const listOf = (items, more = {}) => ({ type: "array", items, maxItems: 6, ...more });
export const setOf = (items) => listOf(items, { "x-kubernetes-list-type": "set" });
export const mapOf = (values) => ({ type: "object", additionalProperties: values, maxProperties: 6 });
export const mapListOf = (keys, properties) =>
  listOf(object(properties, { required: keys }), {
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": keys,
  });
export const withRules = (schema, ...rules) => ({
  ...schema,
  "x-kubernetes-validations": rules.map((rule) => (typeof rule === "string" ? { rule } : rule)),
});

/** A rule that always fails, with the type and value of an expression as its message, or else `error`. */
export function revealing(expression) {
  return { rule: "false", message: "error", messageExpression: `'%s'.format([[dyn(${expression})]])` };
}

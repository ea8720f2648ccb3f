import { join } from "node:path";
import { objectAt } from "../../../generator/dialects/dialect.js";
import { load } from "../../../generator/pipeline/load.js";
import { fieldOf, groupName } from "../../../generator/model/query.js";
import { ROOT, scratch } from "../../support/project.js";

export const SAMPLES = join(ROOT, "schemas/samples");

export const text = (description) => ({ type: "string", description });
export const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
export const list = (items, rest = {}) => ({ type: "array", items, ...rest });

/** A CRD from `<group>/<Kind>` and the schema of its `spec`. */
export function crd(id, spec = object({}), { scope = "Namespaced", status, description } = {}) {
  const [group, kind] = id.split("/");
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: object({ spec, status }, { description }) };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope, names: { kind, plural }, versions: [{ name: "v1", served: true, storage: true, schema }] },
  };
}

/** Loads CRDs together, and gives the definition of the first. */
export async function loadFirst(crds, options = {}) {
  const { definitions } = await load([scratch({ "crds.json": JSON.stringify(crds) })], options);
  const { group, names } = crds[0].spec;
  return definitions.find((definition) => definition.group === group && definition.kind === names.kind);
}

export async function loadSample(kind, options = {}) {
  return (await load([SAMPLES], options)).definitions.find((definition) => definition.kind === kind);
}

export function fieldAt(definition, path) {
  const names = path.split(".");
  return fieldOf(objectAt(definition, ...names.slice(0, -1)), names.at(-1));
}

export function notesAt(definition, path) {
  return (fieldAt(definition, path).notes ?? []).join(" ");
}

/** A reference as `"<by>: <group>/<Kind> ..."`. */
export function referenceAt(definition, path) {
  const reference = objectAt(definition, ...path.split("."))?.reference;
  const targets = reference?.targets.map(({ group, kind }) => `${groupName(group)}/${kind}`);
  return reference && [`${reference.by}:`, ...targets].join(" ");
}

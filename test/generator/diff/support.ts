import { diff } from "../../../generator/diff/index.js";
import { loadFiles } from "../../../generator/pipeline/load.js";

export function fileOf(name, text) {
  const bytes = Buffer.from(text);
  return { name, content: { bytes }, size: bytes.length, explicit: true, source: { name } };
}

export function modelOf(...documents) {
  return loadFiles([fileOf("schemas.json", JSON.stringify(documents))]);
}

export const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
export const rules = (...texts) => ({ "x-kubernetes-validations": texts.map((rule) => ({ rule })) });
export const PRESERVE = { "x-kubernetes-preserve-unknown-fields": true };

/** A CRD with a status subresource. `versions` holds what each version adds to that. */
export function crd(root, { kind = "Widget", group = "example.com", versions = [{}], names = {}, ...rest } = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const usual = { name: "v1", served: true, subresources: { status: {} }, schema: { openAPIV3Schema: root } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural, ...names },
      versions: versions.map((version, index) => ({ ...usual, storage: index === 0, ...version })),
      ...rest,
    },
  };
}

export function openApi(schemas) {
  return { openapi: "3.0.3", info: { title: "Pets", version: "1.0.0" }, paths: {}, components: { schemas } };
}

export function compare(before, after) {
  return diff(modelOf(...[before].flat()), modelOf(...[after].flat()));
}

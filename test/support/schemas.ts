/** A v1 CRD for `example.com/v1 Widget`, as JSON. `spec` is the schema of its spec. */
export function widgetCrd(spec, { kind = "Widget", group = "example.com", root = {}, version = {} } = {}) {
  const openAPIV3Schema = { type: "object", properties: { spec }, ...root };
  const plural = `${kind.toLowerCase()}s`;
  return JSON.stringify({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema }, ...version }],
    },
  });
}

export const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
export const list = (items, rest = {}) => ({ type: "array", items, ...rest });
export const map = (additionalProperties) => ({ type: "object", additionalProperties });
export const string = { type: "string" };
export const integer = { type: "integer" };

/** Text as an input file in memory. */
export function sourceFile(text, name = "input.yaml") {
  const bytes = Buffer.from(text);
  return { name, content: { bytes }, size: bytes.length, explicit: true, source: { name } };
}

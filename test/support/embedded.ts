import { formsOf } from "../../generator/sources/kubernetes/data.js";

const QUANTITY = { anyOf: [{ type: "integer" }, { type: "string" }], "x-kubernetes-int-or-string": true };

/** A built-in type's schema as controller-gen copies it into a CRD: with no `$ref`s and no enums. */
export function embedded(name, { release = "1.30", metadata = { type: "object" } } = {}) {
  const schemaOf = (id) => formsOf(id).find(({ releases }) => releases.includes(release)).schema;
  const copy = (facts) => {
    if (/\.(Quantity|IntOrString)$/.test(facts.$ref)) return QUANTITY;
    if (/\.ObjectMeta$/.test(facts.$ref)) return metadata;
    const { type, required, items, additionalProperties, properties } = facts.$ref ? schemaOf(facts.$ref) : facts;
    const fields =
      properties && Object.fromEntries(Object.entries(properties).map(([key, field]) => [key, copy(field)]));
    return {
      type,
      required,
      items: items && copy(items),
      additionalProperties: additionalProperties && copy(additionalProperties),
      properties: fields,
    };
  };
  return copy({ $ref: `io.k8s.${name === "LabelSelector" ? "apimachinery.pkg.apis.meta" : "api.core"}.v1.${name}` });
}

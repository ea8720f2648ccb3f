import { isObject } from "../../../runtime/objects.js";
import { nodeOf, type Schema, type SchemaNode } from "../../../runtime/schema.js";
import type { Part } from "../../../runtime/validate/part.js";
import { Run } from "../../../runtime/validate/run.js";

/**
 * The published schema of a CRD says nothing of what `items` and `additionalProperties` hold. The server decodes them
 * as schemas all the same, but drops a keyword that it does not know there, which is therefore only a warning.
 */
export function nestedSchemaDecoding(crd: Schema): Part {
  const within = (node: SchemaNode, key: string): SchemaNode => nodeOf(node.properties?.[key] ?? {});
  const version = nodeOf(within(within(nodeOf(crd), "spec"), "versions").items ?? {});
  const keywords = within(within(version, "schema"), "openAPIV3Schema");
  const nested: SchemaNode = { preserveUnknown: true };
  if (keywords.properties) Object.assign(keywords.properties, { items: nested, additionalProperties: nested });
  return {
    read: (node, compiler) =>
      node !== nested
        ? undefined
        : (value, run) => {
            if (!isObject(value)) return value;
            const inner = new Run(run.unknownFields === "ignore" ? "ignore" : "warn", false);
            inner.findings = run.findings;
            return compiler.readerOf(keywords).read(value, inner);
          },
  };
}

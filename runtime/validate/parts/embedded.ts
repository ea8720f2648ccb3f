import { isObject, type PlainObject } from "../../objects.js";
import { nodeOf, type Schema, type SchemaNode } from "../../schema.js";
import { checkMetadata, isDnsLabel, pathSegmentRule, refuse, utf8Length } from "../metadata.js";
import type { Part, Read } from "../part.js";
import type { Compiler } from "../reader.js";
import type { Run } from "../run.js";

/** `x-kubernetes-embedded-resource`: a whole Kubernetes object inside another. */
export const embeddedResources: Part = { read: embeddedRead };

function embeddedRead({ embeddedResource, ...node }: SchemaNode, compiler: Compiler): Read | undefined {
  if (!embeddedResource || compiler.flavor !== "custom") return undefined;
  const { properties = {}, required = [] } = node;
  const metadata: SchemaNode = { ...nodeOf(properties["metadata"] ?? "object"), metadata: "object" };
  const fields: { [name: string]: Schema } = { apiVersion: "string", kind: "string", ...properties, metadata };
  // A null is only dropped where there is a schema to forbid it.
  for (const key of node.undeclared ?? []) if (key !== "metadata") fields[key] = { type: "string", nullable: true };
  const reader = compiler.readerOf({
    ...node,
    properties: fields,
    required: required.filter((key) => key !== "apiVersion" && key !== "kind"),
  });
  return (input, run) => {
    const start = run.findings.length;
    const value = reader.read(input, run);
    if (!isObject(value)) return value;
    for (const finding of run.findings.slice(start)) {
      const { path, reason } = finding;
      const isIdentity = path.length === 1 && (path[0] === "apiVersion" || path[0] === "kind");
      if (isIdentity && reason === "TypeInvalid") finding.stage = "decoding";
    }
    checkIdentity(value, run);
    if (isObject(value["metadata"])) checkEmbeddedMetadata(value["metadata"], run);
    return value;
  };
}

function checkIdentity({ apiVersion, kind }: PlainObject, run: Run): void {
  for (const [key, given] of Object.entries({ apiVersion, kind })) {
    if (given === undefined) run.report("object", "Required", "is required in an embedded resource", key);
    else if (given === null) run.report("decoding", "TypeInvalid", "must be a string, not null", key);
    else if (given === "") run.report("object", "Invalid", "must not be empty", key);
  }
  if (typeof apiVersion === "string" && apiVersion.split("/").length > 2) {
    run.report("object", "Invalid", `must have at most one "/"${run.got(apiVersion)}`, "apiVersion");
  }
  if (typeof kind === "string" && kind && (!isDnsLabel(kind.toLowerCase()) || /^\d/.test(kind))) {
    const demand = `must be at most 63 letters, digits and "-", starting with a letter and not ending with "-"`;
    run.report("object", "Invalid", demand + run.got(kind), "kind");
  }
}

/** At the root the server overwrites `generation` and `managedFields`. Here it takes them as given. */
function checkEmbeddedMetadata(metadata: PlainObject, run: Run): void {
  checkMetadata(metadata, pathSegmentRule, run, false);
  const { generation, managedFields } = metadata;
  if (typeof generation === "number" && generation < 0) refuse(run, ["generation"], "must not be negative");
  if (!Array.isArray(managedFields)) return;
  managedFields.forEach((entry: unknown, index) => {
    if (!isObject(entry)) return;
    const { operation, fieldsType, manager, subresource } = entry;
    const reject = (key: string, message: string): false =>
      run.report("object", "Invalid", message, "metadata", "managedFields", index, key);
    if (operation !== "Apply" && operation !== "Update") reject("operation", `must be "Apply" or "Update"`);
    if (fieldsType && fieldsType !== "FieldsV1") reject("fieldsType", `must be "FieldsV1"`);
    if (typeof manager === "string" && (utf8Length(manager) > 128 || /(?! )[\p{C}\p{Z}]/u.test(manager))) {
      reject("manager", "must be at most 128 bytes of printable text");
    }
    if (typeof subresource === "string" && utf8Length(subresource) > 256)
      reject("subresource", "must be at most 256 bytes");
  });
}

// The common reasons for which a server would not install a CRD that crd-gen can read. `validate` knows them all.
import { ALL_PARTS } from "../../../runtime/all-parts.js";
import { Compiler } from "../../../runtime/validate/reader.js";
import { Run } from "../../../runtime/validate/run.js";
import { BoundedCache } from "../../base/memo.js";
import { fieldOf } from "../../model/query.js";
import type { Type } from "../../model/types.js";
import { SchemaBuilder } from "../../tables/schema-builder.js";
import type { Cursor } from "../cursor.js";

/** What is wrong with a CRD as a whole, as clauses. */
export function refusalsOfNames(document: Cursor, group: string, plural: string): string[] {
  const name = document.at("metadata").at("name").value;
  const versions = document.at("spec").at("versions").items();
  const faults: [boolean, string][] = [
    [typeof name === "string" && name !== `${plural}.${group}`, `metadata.name is not ${plural}.${group}`],
    [!group.includes("."), "spec.group has no dot"],
    [plural !== plural.toLowerCase(), "spec.names.plural is not in lower case"],
    [
      versions.filter((version) => version.at("storage").value === true).length !== 1,
      "it does not have exactly one storage version",
    ],
  ];
  return faults.flatMap(([isFaulty, clause]) => (isFaulty ? [clause] : []));
}

/** What is wrong with the schema of one version, as clauses. */
export function refusalsOfSchema(root: Type): string[] {
  const clauses: string[] = [];
  const steps: string[] = [];
  const visit = (type: Type, step: string): void => {
    steps.push(step);
    const fault = faultOf(type);
    if (fault) clauses.push(`${steps.join("").slice(1) || "the root"} ${fault}`);
    if (type.type === "object") for (const field of type.fields) visit(field.type, `.${field.name}`);
    else if (type.type === "list") visit(type.items, "[]");
    else if (type.type === "map" && type.values.type !== "unknown") visit(type.values, ".*");
    steps.pop();
  };
  visit(root, "");
  return clauses;
}

function faultOf(type: Type): string | undefined {
  if ((type.anyType || type.type === "unknown") && !("preserveUnknown" in type)) return "has no type";
  if (type.constraints?.uniqueItems) return "has uniqueItems, where a CRD needs x-kubernetes-list-type: set";
  if (type.default !== undefined && !fitsDefault(type)) return "has a default that its own schema refuses";
  if (
    type.type === "object" &&
    type.fields.length > 0 &&
    (type.closed || (type.additional && type.additional.type !== "unknown"))
  ) {
    return "has both properties and additionalProperties";
  }
  if (type.type !== "list") return undefined;
  const key = type.mapKeys?.find((name) => {
    const field = fieldOf(type.items, name);
    return !field?.required && field?.type.default === undefined;
  });
  return key === undefined ? undefined : `is keyed by ${key}, which is neither required nor has a default`;
}

/** Every kind of a provider has the same few fields with defaults. */
const verdicts = new BoundedCache<boolean>();

function fitsDefault(type: Type): boolean {
  return verdicts.get(JSON.stringify(type), () => judgeDefault(type));
}

function judgeDefault(type: Type): boolean {
  const schema = new SchemaBuilder({ flavor: "custom", named: new Map() }, ALL_PARTS).of(type);
  const run = new Run("ignore", true);
  new Compiler("custom", ALL_PARTS, "pruned").readerOf(schema).read(type.default, run);
  return run.findings.every(({ stage }) => stage !== "schema");
}

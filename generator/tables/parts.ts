import type { SchemaNode } from "../../runtime/schema.js";
import { celPartsOf } from "./cel/index.js";

/** Where generated code imports a part of the engine from. */
export interface PartRef {
  /** Under the runtime's folder, without an extension. */
  module: string;
  name: string;
}

type Need = [module: string, name: string, isNeeded: (node: SchemaNode) => boolean];

const NEEDS: Need[] = [
  ["validate/parts/enums", "enums", has("enum")],
  ["validate/parts/bounds", "lengths", has("minLength", "maxLength")],
  ["validate/parts/patterns", "patterns", has("pattern")],
  ["validate/parts/bounds", "ranges", has("minimum", "maximum")],
  ["validate/parts/bounds", "multiples", has("multipleOf")],
  ["validate/parts/bounds", "itemCounts", has("minItems", "maxItems")],
  ["validate/parts/bounds", "keyCounts", has("minProperties", "maxProperties")],
  ["validate/parts/bounds", "uniqueItems", has("uniqueItems")],
  ["validate/parts/list-types", "listTypes", has("listType")],
  ["validate/parts/alternatives", "alternatives", hasBranches],
  ["validate/parts/unions", "unions", has("union")],
  ["validate/parts/conditions", "conditions", has("conditions")],
  ["validate/parts/unevaluated", "unevaluated", hasUnevaluated],
  ["validate/parts/backtracking", "backtrackingPatterns", has("regExp")],
  ["validate/parts/format-advice", "formatAdvice", has("advisedFormat")],
  ["validate/parts/embedded", "embeddedResources", has("embeddedResource")],
  ["validate/parts/quantities", "quantities", (node) => node.type === "quantity"],
  ["formats/addresses", "addressFormats", hasFormat("ipv4", "ipv6", "cidr", "mac")],
  ["formats/encodings", "byteFormat", hasFormat("byte")],
  ["formats/encodings", "colorFormats", hasFormat("hexcolor", "rgbcolor")],
  ["formats/times", "dateFormats", hasFormat("date", "datetime")],
  ["formats/times", "durationFormat", hasFormat("duration")],
  ["formats/email", "emailFormat", hasFormat("email")],
  ["formats/hostname", "hostnameFormat", hasFormat("hostname")],
  ["formats/encodings", "identifierFormats", hasFormat("uuid", "uuid3", "uuid4", "uuid5", "bsonobjectid")],
  ["formats/encodings", "passwordFormat", hasFormat("password")],
  ["formats/numbers", "registeredNumberFormats", hasFormat("isbn", "isbn10", "isbn13", "creditcard", "ssn")],
  ["formats/uri", "uriFormat", hasFormat("uri")],
  ["validate/parts/advice", "uncheckedNotes", has("unchecked")],
  ["validate/parts/advice", "deprecatedFields", has("deprecated")],
  ["validate/parts/advice", "immutableFields", has("immutable")],
  ["validate/parts/advice", "int32Range", (node) => node.format === "int32" || node.type === "intOrString"],
  ["validate/parts/newer-formats", "floatRange", (node) => node.format === "float"],
  ["validate/parts/newer-formats", "nameFormats", hasFormat("k8sshortname", "k8slongname")],
  ["validate/parts/expectations", "expectations", has("expects")],
  ["validate/parts/listed-values", "listedValues", has("listed")],
  ["validate/parts/needed-fields", "neededFields", has("needs")],
  ["validate/parts/described-fields", "describedFields", has("described")],
];

/** What a kind with a scale subresource needs. */
export const SCALE_PART: PartRef = { module: "validate/parts/scale", name: "scalePaths" };

/** The parts that one node needs for its own keywords and rules. Its children and branches are not looked at. */
export function partsOf(node: SchemaNode): PartRef[] {
  const own = NEEDS.filter(([, , isNeeded]) => isNeeded(node)).map(([module, name]) => ({ module, name }));
  return node.rules ? [...own, ...node.rules.flatMap(celPartsOf)] : own;
}

function has(...keywords: (keyof SchemaNode)[]): Need[2] {
  return (node) => keywords.some((keyword) => node[keyword] !== undefined);
}

function hasFormat(...names: string[]): Need[2] {
  return ({ advisedFormat, format = advisedFormat }) =>
    format !== undefined && names.includes(format.replaceAll("-", ""));
}

function hasUnevaluated({ conditions }: SchemaNode): boolean {
  return Boolean(conditions?.unevaluatedProperties ?? conditions?.unevaluatedItems);
}

/** The members of a union are not branches. */
function hasBranches({ allOf, anyOf, oneOf, not, union }: SchemaNode): boolean {
  return Boolean(allOf ?? not ?? (union ? oneOf && anyOf : (oneOf ?? anyOf)));
}

// Each draft's spelling of a schema, read into a `Node`. A malformed keyword costs that keyword and no more.
import { fingerprint, isObject } from "../../../runtime/objects.js";
import { nearest } from "../../../runtime/suggest.js";
import { InputError } from "../../base/errors.js";
import { redact } from "../../sources/location.js";
import { ecmaFlags } from "../../tables/ecma-pattern.js";
import { readRule, roundedIn, toJson } from "../kubernetes/constraints.js";
import type { Cursor } from "../cursor.js";
import { ANNOTATION_KEYWORDS } from "../kubernetes/keywords.js";
import { type Draft, isUnknownDraft } from "../linking/draft.js";
import { type Entries, type Node, TYPE_NAMES } from "../linking/node.js";

export interface KeywordContext {
  draft: Draft;
  read(child: Cursor): Node;
  /** The id of a reference's target, if there is one. */
  refer(reference: Cursor, keyword: "$ref" | "$dynamicRef" | "$recursiveRef"): string | undefined;
  /** The schemas in the mapping that a reference leads to, if there is one. */
  readAllAt(reference: Cursor): Entries | undefined;
  /** The id of the document's own schema of this name, if there is one. */
  idOfName(name: string): string | undefined;
}

/** Adds one keyword to a node. `schema` is the whole, for the keywords that work together. */
type KeywordReader = (value: Cursor, node: Node, around: KeywordContext, schema: Cursor) => unknown;

/** A keyword that cannot be used. Unlike an `InputError`, it costs no search for its line. */
class Unusable extends Error {}

/** The formats that JSON Schema defines and the engine has no check for. */
const UNCHECKED_FORMATS = new Set(
  `time idn-email idn-hostname uri-reference iri iri-reference uri-template json-pointer relative-json-pointer
   regex`.split(/\s+/),
);

const NUMBERS = [
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "minProperties",
  "maxProperties",
  "multipleOf",
] as const;
const CHILDREN = ["not", "additionalProperties", "propertyNames", "unevaluatedProperties", "unevaluatedItems"] as const;

const READERS = new Map<string, KeywordReader>([
  ...each(["$ref", "$dynamicRef", "$recursiveRef"], (key) => (value, node, around) => {
    const $ref = around.refer(expect(value, "string"), key) ?? unusable(`${redact(value.text())} does not exist`);
    if (node.$ref === undefined) node.$ref = $ref;
    else (node.allOf ??= []).push({ $ref });
  }),
  ...each(NUMBERS, (key) => (value, node) => (node[key] = numberOf(value))),
  ...each(CHILDREN, (key) => (value, node, around) => (node[key] = around.read(value))),
  ...each(["minimum", "maximum"], (key) => (value, node, _, schema) => {
    const exclusive = key === "minimum" ? "exclusiveMinimum" : "exclusiveMaximum";
    node[schema.at(exclusive).value === true ? exclusive : key] = numberOf(value);
  }),
  ...each(["exclusiveMinimum", "exclusiveMaximum"], (key) => (value, node) => {
    if (typeof value.value !== "boolean") node[key] = numberOf(value);
  }),
  ...each(["allOf", "anyOf", "oneOf", "prefixItems"], (key) => (value, node, around) => {
    const schemas = itemsOf(value).map((item) => around.read(item));
    if (schemas.length > 0) node[key] = [...(node[key] ?? []), ...schemas];
  }),
  ...each(["dependencies", "dependentRequired", "dependentSchemas"], () => (value, node, around) => {
    const read = (child: Cursor): Node =>
      Array.isArray(child.value) ? { required: textsOf(child) } : around.read(child);
    (node.dependents ??= []).push(...entriesOf(value, read));
  }),
  ...each(["description", "title"], (key) => ({ value }, node) => {
    if (typeof value === "string" && value) node[key] = value;
  }),
  ...each(["nullable", "deprecated", "readOnly", "writeOnly"], (key) => (value, node) => {
    node[key] = expect(value, "boolean").flag();
  }),
  // Each of these is read with the keyword that it serves.
  ...each(["then", "else", "additionalItems", "minContains", "maxContains"], () => () => undefined),
  ["x-nullable", ({ value }, node) => value === true && (node.nullable = true)],
  ["type", readTypeNames],
  [
    "enum",
    (value, node) =>
      restrict(
        node,
        itemsOf(value).map((item) => item.value),
      ),
  ],
  ["const", ({ value }, node) => restrict(Object.assign(node, { isConst: true }), [value])],
  ["default", readDefault],
  ["contentMediaType", readMediaType],
  ["format", readFormat],
  ["pattern", (value, node) => value.value && (node.pattern = usablePattern(expect(value, "string").text()))],
  ["uniqueItems", (value, node) => expect(value, "boolean").flag() && (node.uniqueItems = true)],
  ["required", (value, node) => (node.required = textsOf(value))],
  ["properties", readProperties],
  ["patternProperties", readPatternProperties],
  ["items", readItems],
  ["contains", readContains],
  ["if", readCondition],
  ["discriminator", readDiscriminator],
  ["$schema", ({ value }) => isUnknownDraft(value) && unusable(`${String(value)} is not a draft that crd-gen knows`)],
  ["x-kubernetes-int-or-string", ({ value }, node) => value === true && (node.intOrString = true)],
  ["x-kubernetes-preserve-unknown-fields", ({ value }, node) => value === true && (node.preserveUnknown = true)],
  ["x-kubernetes-embedded-resource", ({ value }, node) => value === true && (node.embeddedResource = true)],
  ["x-kubernetes-list-type", readListType],
  ["x-kubernetes-validations", readRules],
]);

const IDENTIFYING = new Set(["$dynamicAnchor", "$recursiveAnchor", "$vocabulary", "contentSchema"]);

export function readKeywords(cursor: Cursor, around: KeywordContext): Node {
  const schema = cursor.value;
  if (typeof schema === "boolean") return schema ? {} : { never: true };
  if (!isObject(schema)) return { unchecked: [`${placeOf(cursor)} is not a schema, so any value passes there`] };
  const { draft } = around;
  const isBareReference = typeof schema["$ref"] === "string" && !draft.refHasSiblings;
  const node: Node = {};
  for (const keyword of Object.keys(schema)) {
    if (schema[keyword] === null && keyword !== "const") continue;
    const reader = READERS.get(keyword);
    const isInert = ANNOTATION_KEYWORDS.has(keyword) || keyword.startsWith("x-") || IDENTIFYING.has(keyword);
    if (!reader) {
      if (!isInert) meetUnknown(keyword, node, draft);
    } else if (isBareReference && !["$ref", "description", "title", "deprecated", "$schema"].includes(keyword)) {
      (node.ignored ??= []).push(`${keyword} beside a $ref is ignored in ${draft.name}; put the $ref in an allOf`);
      if (draft.isOpenApi && !isInert && keyword !== "type") node.inPlace = true;
    } else if (draft.lacks.includes(keyword)) {
      (node.ignored ??= []).push(`${keyword} is ignored, as ${draft.name} has no such keyword`);
    } else {
      try {
        reader(cursor.at(keyword), node, around, cursor);
      } catch (error) {
        if (!(error instanceof Unusable)) throw error;
        (node.unchecked ??= []).push(`${keyword} is not checked: ${error.message}`);
      }
    }
  }
  return node;
}

/** A word that resembles no keyword is somebody's annotation. */
function meetUnknown(word: string, node: Node, draft: Draft): void {
  if (draft.isOpenApi) node.inPlace = true;
  const guess = nearest(word, READERS.keys());
  if (!guess || guess[0] !== word[0]?.toLowerCase() || Math.abs(guess.length - word.length) > 1) return;
  (node.ignored ??= []).push(`${word} is ignored, as it is not a keyword; did you mean ${guess}?`);
}

function readDefault({ value }: Cursor, node: Node): void {
  const rounded = roundedIn(value);
  if (rounded) (node.ignored ??= []).push(`default is ignored, as a number would round ${rounded}`);
  else node.default = toJson(value);
}

/** OpenAPI 3.1's spelling of what 3.0 calls a binary string. */
function readMediaType({ value }: Cursor, node: Node, { draft }: KeywordContext, schema: Cursor): void {
  const isText = /^text\/|[/+](json|xml|yaml|jwt)\b/.test(String(value)) || schema.at("contentEncoding").exists;
  if (draft.isOpenApi && !isText) node.binary = true;
}

function readTypeNames(value: Cursor, node: Node): void {
  if (value.value === "file") node.binary = true;
  const given = Array.isArray(value.value) ? value.value : [value.value];
  const names = given.map((name: unknown) => {
    // OpenAPI 2's spelling of what 3 calls a binary string, and YAML's reading of an unquoted null.
    const meant = name === "file" ? "string" : name === null ? "null" : name;
    return TYPE_NAMES.find((known) => known === meant) ?? unusable(`${JSON.stringify(toJson(name))} is not a type`);
  });
  node.type = [...new Set(names)];
}

function restrict(node: Node, values: unknown[]): void {
  const rounded = roundedIn(values);
  if (rounded) (node.unchecked ??= []).push(`${rounded} is rounded, so the integers near it pass too`);
  const earlier = node.enum && new Set(node.enum.map(fingerprint));
  node.enum = values.map(toJson).filter((value) => earlier?.has(fingerprint(value)) ?? true);
}

function readFormat(value: Cursor, node: Node, { draft }: KeywordContext): void {
  const format = expect(value, "string").text();
  if (format === "binary" && draft.isOpenApi) node.binary = true;
  if (format === "int-or-string") node.intOrString = true;
  else if (format) node[draft.assertsFormats ? "format" : "advisedFormat"] = format;
  if (draft.assertsFormats && UNCHECKED_FORMATS.has(format)) unusable(`crd-gen has no check for ${format}`);
}

function usablePattern(source: string): string {
  return ecmaFlags(source) === undefined ? unusable(`${source} is not an ECMA-262 regular expression`) : source;
}

/** No specification lets `properties` itself be a `$ref`, but bundlers do, and so documents have it. */
function readProperties(value: Cursor, node: Node, around: KeywordContext): void {
  const reference = value.at("$ref");
  const isReference = typeof reference.value === "string";
  const entries = entriesOf(value, (child) => around.read(child)).filter(([name]) => !isReference || name !== "$ref");
  const far = isReference
    ? (around.readAllAt(reference) ?? unusable(`${redact(reference.text())} does not exist`))
    : [];
  node.properties = [...new Map([...far, ...entries])];
}

function readPatternProperties(value: Cursor, node: Node, around: KeywordContext): void {
  const entries = entriesOf(value, (child) => around.read(child));
  // Any key may be one that an unusable pattern stands for, so none is left to `additionalProperties`.
  node.patternProperties = entries.map((entry) => (ecmaFlags(entry[0]) === undefined ? ["", {}] : entry));
  for (const [source] of entries) usablePattern(source);
}

function readItems(value: Cursor, node: Node, around: KeywordContext, schema: Cursor): void {
  const isTuple = Array.isArray(value.value);
  if (isTuple) node.prefixItems = value.items().map((item) => around.read(item));
  const rest = isTuple ? schema.at("additionalItems") : value;
  if (rest.exists) node.items = around.read(rest);
}

function readContains(value: Cursor, node: Node, around: KeywordContext, schema: Cursor): void {
  const [min, max] = ["minContains", "maxContains"].map((key) =>
    schema.at(key).exists && !around.draft.lacks.includes(key) ? numberOf(schema.at(key)) : undefined,
  );
  node.contains = { schema: around.read(value), ...(min !== undefined && { min }), ...(max !== undefined && { max }) };
}

function readCondition(value: Cursor, node: Node, around: KeywordContext, schema: Cursor): void {
  node.condition = { if: around.read(value) };
  for (const key of ["then", "else"] as const)
    if (schema.at(key).exists) node.condition[key] = around.read(schema.at(key));
}

/** OpenAPI 2 gives the property's name alone. To JSON Schema it means nothing. */
function readDiscriminator(value: Cursor, node: Node, around: KeywordContext): void {
  if (!around.draft.isOpenApi) return;
  const property = expect(isObject(value.value) ? value.at("propertyName") : value, "string").text();
  const entries = isObject(value.at("mapping").value) ? value.at("mapping").entries() : [];
  const mapping = entries.flatMap(([tag, target]): [string, string][] => {
    const text = String(target.value);
    const isReference = /[#/]|\.(json|ya?ml)$/.test(text);
    const id = around.idOfName(text) ?? (isReference ? around.refer(target, "$ref") : undefined);
    if (id === undefined) (node.ignored ??= []).push(`the tag ${tag} is ignored, as ${redact(text)} does not exist`);
    return id === undefined ? [] : [[tag, id]];
  });
  node.discriminator = { property, mapping };
}

function readListType({ value }: Cursor, node: Node, _around: KeywordContext, schema: Cursor): void {
  if (value === "map") node.mapKeys = textsOf(schema.at("x-kubernetes-list-map-keys"));
  if (value === "map" || value === "set") node.listType = value;
}

function readRules(value: Cursor, node: Node): void {
  try {
    if (itemsOf(value).length > 0) node.rules = value.items().map(readRule);
  } catch (error) {
    if (error instanceof InputError) unusable(`a rule ${error.problem}`);
    throw error;
  }
}

function each<const Key extends string>(
  keys: readonly Key[],
  reader: (key: Key) => KeywordReader,
): [string, KeywordReader][] {
  return keys.map((key) => [key, reader(key)]);
}

function unusable(cause: string): never {
  throw new Unusable(cause);
}

function expect(value: Cursor, type: "string" | "boolean"): Cursor {
  return typeof value.value === type ? value : unusable(`it must be a ${type}`);
}

function numberOf({ value }: Cursor): number {
  return typeof value === "bigint" || Number.isFinite(value) ? Number(value) : unusable("it must be a number");
}

function itemsOf(value: Cursor): Cursor[] {
  return Array.isArray(value.value) ? value.items() : unusable("it must be a list");
}

/** A key such as 200 is text in a mapping, but YAML makes a number of it in a list. */
function textsOf(value: Cursor): string[] {
  return itemsOf(value).map((item) =>
    typeof item.value === "number" ? String(item.value) : expect(item, "string").text(),
  );
}

function entriesOf(value: Cursor, read: (child: Cursor) => Node): Entries {
  if (!isObject(value.value)) unusable("it must be a mapping");
  return value.entries().map(([name, child]) => [name, read(child)]);
}

function placeOf(cursor: Cursor): string {
  return cursor.path().slice(-2).join(".") || "the document";
}

// A CRD's schema must be structural: every field has one type, stated outside `allOf`, `anyOf`, `oneOf` and `not`.
import type { Field, FieldRule } from "../../../runtime/builtin/field.js";
import { forbidden, ifGiven, needed, oneOf, required, unused, when } from "../../../runtime/builtin/rules.js";
import { isObject } from "../../../runtime/objects.js";
import { compilePattern } from "../../tables/pattern.js";

const PRESERVE = "x-kubernetes-preserve-unknown-fields";
const EMBEDDED = "x-kubernetes-embedded-resource";
const INT_OR_STRING = "x-kubernetes-int-or-string";
const LIST_TYPE = "x-kubernetes-list-type";
const MAP_KEYS = "x-kubernetes-list-map-keys";
const MAP_TYPE = "x-kubernetes-map-type";
const TYPES = ["object", "array", "string", "integer", "number", "boolean"];
const HEADER = ["apiVersion", "kind", "metadata"];

const BESIDE_STATUS =
  `description type format title maximum exclusiveMaximum minimum exclusiveMinimum maxLength minLength
  pattern maxItems minItems uniqueItems multipleOf required items properties externalDocs example ${PRESERVE}
  x-kubernetes-validations`.split(/\s+/);

/** The schemas of a schema's fields, items and values. */
export function childrenOf(schema: Field): Field[] {
  return [...schema.at("properties").entries, schema.at("items"), schema.at("additionalProperties")].filter(
    ({ value }) => isObject(value),
  );
}

function branchesOf(schema: Field): Field[] {
  return [...["allOf", "anyOf", "oneOf"].flatMap((key) => schema.at(key).items), schema.at("not")].filter(
    ({ isSet }) => isSet,
  );
}

/** Whether a keyword says anything. Go cannot tell most zeros from nothing. */
function isStated(keyword: Field): boolean {
  const isMap = ["properties", "patternProperties", "definitions"].includes(String(keyword.step));
  const isPointer =
    /^((max|min)[A-Zi]|multipleOf|default|example|additional|x-kubernetes-(preserve|list-type|map-type))/.test(
      String(keyword.step),
    );
  return isMap ? keyword.keys.length > 0 : isPointer ? keyword.isSet : keyword.isGiven;
}

/** The one `anyOf` in which types may stand: an integer, or else a string. */
function spellsEither(schema: Field): boolean {
  const isBare = (branch: Field): boolean =>
    branch.entries
      .filter(isStated)
      .every(({ step }) => step === "type" || step === "example" || step === "externalDocs");
  return schema.at("anyOf").texts("type").join() === "integer,string" && schema.at("anyOf").items.every(isBare);
}

export function checkStructure(root: Field, hasStatus: boolean): void {
  const atRoot = "at the root";
  root.check({
    type: when(root.at("type").is(...TYPES), oneOf("object")),
    nullable: unused(atRoot),
    additionalProperties: forbidden(atRoot),
  });
  const stray = root.entries.find(
    (keyword) => hasStatus && isStated(keyword) && !BESIDE_STATUS.includes(String(keyword.step)),
  );
  if (stray) root.fail(`must not have ${stray.step} at the root when there is a status subresource`);
  const metadata = root.at("properties.metadata");
  const isNarrow = (keyword: Field): boolean =>
    keyword.step === "properties"
      ? keyword.keys.every((key) => key === "name" || key === "generateName")
      : /^(type|default|example|externalDocs)$/.test(String(keyword.step));
  if (!metadata.entries.filter(isStated).every(isNarrow))
    metadata.fail("may restrict only name and generateName, and say nothing else", "Forbidden");
  for (const branch of branchesOf(root)) declaredOutside(branch, root);
  visit(root, true, undefined);
}

/** `header` is set within `apiVersion`, `kind` and `metadata`, and says whose they are. */
function visit(schema: Field, isRoot: boolean, header: "root" | "embedded" | undefined): void {
  const type = schema.at("type");
  const isEmbedded = schema.at(EMBEDDED).isGiven;
  const isOpen = schema.at(PRESERVE).isGiven;
  const isEither = schema.at(INT_OR_STRING).isGiven;
  keywords(schema);
  listsAndMaps(schema);
  if (isEmbedded) {
    const why = "for an embedded resource";
    schema.check({ type: [needed(why), ifGiven(oneOf("object"))], additionalProperties: forbidden(why) });
    if (!isOpen && schema.at("properties").keys.length === 0)
      schema.at("properties").fail(`are required ${why}, unless ${PRESERVE} is true`, "Required");
    if (header) schema.at(EMBEDDED).check(forbidden("within metadata"));
  } else if (!isEither && !isOpen) {
    required(type);
  }
  if (isEither)
    for (const key of [PRESERVE, EMBEDDED]) schema.at(key).check(unused(`together with ${INT_OR_STRING}`, "Invalid"));
  const items = schema.at("items");
  if (type.is("array") && (!items.isGiven || typeof items.value !== "object"))
    items.fail("is required for an array", "Required");
  if (header === "root") schema.at("default").check(forbidden("in the root's apiVersion, kind or metadata"));

  const [firstOfAll] = schema.at("allOf").items;
  for (const branch of branchesOf(schema)) {
    const isSpelling = branch.parent.step === "anyOf" && spellsEither(schema);
    if (!isSpelling) visitBranch(branch, branch.value === firstOfAll?.value && spellsEither(branch));
  }
  for (const child of childrenOf(schema)) {
    const isHeader =
      (isRoot || isEmbedded) && child.parent.step === "properties" && HEADER.includes(String(child.step));
    if (isHeader) child.at("type").check(required, ifGiven(oneOf(child.step === "metadata" ? "object" : "string")));
    if (header && child.step === "additionalProperties")
      child.at("default").check(forbidden("for the entries of a map in metadata"));
    visit(child, false, header ?? (isHeader ? (isRoot ? "root" : "embedded") : undefined));
  }
}

function visitBranch(branch: Field, isSpelling: boolean): void {
  keywords(branch);
  const refused = `type default title description nullable additionalProperties ${PRESERVE} ${EMBEDDED} ${INT_OR_STRING}
    ${LIST_TYPE} ${MAP_KEYS} ${MAP_TYPE} x-kubernetes-validations`.split(/\s+/);
  const inBranch = forbidden("under allOf, anyOf, oneOf or not");
  for (const keyword of branch.entries)
    if (refused.includes(String(keyword.step)) && isStated(keyword)) keyword.check(inBranch);
  branch.at("properties.metadata").check(inBranch);
  for (const inner of [...childrenOf(branch), ...branchesOf(branch)]) {
    if (inner.step !== "additionalProperties" && !(isSpelling && inner.parent.step === "anyOf"))
      visitBranch(inner, false);
  }
}

/** The server makes this demand only of the branches of the root. */
function declaredOutside(branch: Field, schema: Field): void {
  if (!schema.isSet)
    return schema.fail("must be declared here too, as allOf, anyOf, oneOf or not speaks of it", "Required");
  for (const inner of branchesOf(branch)) declaredOutside(inner, schema);
  if (isObject(branch.at("items").value)) declaredOutside(branch.at("items"), schema.at("items"));
  for (const field of branch.at("properties").entries)
    declaredOutside(field, schema.at("properties").child(field.step));
}

function pattern(field: Field): void {
  try {
    compilePattern(field.text);
  } catch (error) {
    field.fail(`must be a regular expression in RE2 syntax: ${(error as Error).message}`);
  }
}

const unsupported: FieldRule = (keyword) => {
  if (isStated(keyword)) keyword.fail("is not supported in a CRD", "Forbidden");
};

const KEYWORDS: Record<string, FieldRule> = {
  type: ifGiven(oneOf(...TYPES)),
  pattern: ifGiven(pattern),
  uniqueItems: unused(`in a CRD: use ${LIST_TYPE}: set`),
  items: (items) =>
    items.check(
      when(Array.isArray(items.value) && items.isGiven, forbidden("to a list: give one schema for all items")),
    ),
  additionalProperties(field) {
    if (typeof field.value !== "boolean" && !isObject(field.value))
      field.fail("must be true, false or a schema", "TypeInvalid");
    else if (!field.is(true) && field.parent.at("properties").keys.length > 0)
      field.check(forbidden("together with properties"));
  },
  [PRESERVE]: (field) => field.check(when(field.is(false), forbidden("to false: leave it out", "Invalid"))),
  ...Object.fromEntries(
    "id $schema $ref additionalItems patternProperties definitions dependencies"
      .split(" ")
      .map((key) => [key, unsupported]),
  ),
};

function keywords(schema: Field): void {
  for (const keyword of schema.entries)
    if (Object.hasOwn(KEYWORDS, keyword.step)) keyword.check(KEYWORDS[keyword.step] ?? []);
}

function listsAndMaps(schema: Field): void {
  const [listType, keys, items] = [schema.at(LIST_TYPE), schema.at(MAP_KEYS), schema.at("items")];
  const typed = (name: string, keyword: string): void => {
    if (schema.at(keyword).isSet && !schema.at("type").is(name))
      schema.at("type").fail(`must be ${name} when there is ${keyword}`);
  };
  typed("object", MAP_TYPE);
  typed("array", LIST_TYPE);
  schema.at(MAP_TYPE).check(oneOf("atomic", "granular"));
  listType.check(oneOf("atomic", "set", "map"));
  if (keys.isGiven && !listType.is("map")) listType.fail(`must be map when there are ${MAP_KEYS}`);
  if (listType.is("set", "map")) items.at("nullable").check(unused(`for the items of a ${listType.text}`));
  if (listType.is("set")) {
    const atomic = items.at(items.at("type").is("object") ? MAP_TYPE : LIST_TYPE);
    const isDivisible = items.at("type").is("object") ? !atomic.is("atomic") : !atomic.is("atomic", undefined);
    if (isDivisible) atomic.fail("must be atomic for the items of a set");
  }
  if (!listType.is("map")) return;
  keys.check(needed("for a list of type map"));
  if (!items.at("type").is("object"))
    return items.at("type").fail("must be object for the items of a list of type map");
  if (new Set(keys.texts()).size < keys.items.length) keys.fail("must not repeat a key");
  for (const name of keys.texts()) {
    const key = items.at("properties").child(name);
    if (!key.isSet) keys.fail(`names ${JSON.stringify(name)}, which is no field of the items`);
    else if (!key.at("default").isSet && !items.at("required").texts().includes(name)) {
      key.at("default").fail("a key of a list must be required, or have a default", "Required");
    }
    if (key.at("type").is("array", "object")) key.at("type").fail("must be a scalar type for a key of a list");
    key.at("nullable").check(unused("for a key of a list"));
  }
}

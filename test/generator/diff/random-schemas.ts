// Small random schemas, edits and values. The domains are tiny, so that values often meet bounds and each other.

import fc from "fast-check";

const NAMES = ["a", "b", "c", "d"];
const TYPES = ["string", "integer", "number", "boolean", "intOrString", "unknown"];
const STRINGS = ["", "a", "b", "ab", "abc", "2024-01-01", "1h"];
const NUMBERS = [-2, -1, 0, 1, 2, 3, 4, 6];
const PRESERVE = "x-kubernetes-preserve-unknown-fields";
const INT_OR_STRING = "x-kubernetes-int-or-string";
const LIST_TYPE = "x-kubernetes-list-type";
const RULES = "x-kubernetes-validations";

/** Choices drawn from a seeded stream. */
export function chooser(seed) {
  const stream = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 4001 });
  let position = 0;
  const below = (limit) => stream[position++ % stream.length] % limit;
  const pick = (items) => items[below(items.length)];
  return { below, pick, oneIn: (odds) => below(odds) === 0, some: (items) => items.filter(() => below(2) === 0) };
}

const sortOf = (schema) =>
  schema.additionalProperties ? "map" : schema[INT_OR_STRING] ? "intOrString" : (schema.type ?? "unknown");
const namesOf = (schema) => Object.keys(schema.properties ?? {});
const bare = (type) =>
  type === "intOrString" ? { [INT_OR_STRING]: true } : type === "unknown" ? { [PRESERVE]: true } : { type };

function rulesFor(schema, { pick }) {
  const [x, y] = [pick(namesOf(schema)), pick(namesOf(schema))];
  const byType = {
    string: ["size(self) < 3", "self != 'a'", "self == oldSelf", "type(self) == string"],
    integer: ["self % 2 == 0", "self >= oldSelf", "self == oldSelf"],
    number: ["self < 3.0"],
    boolean: ["self"],
    array: ["size(self) < 3", "self == oldSelf", "self.all(p, self.exists_one(q, p == q))", "self.all(p, p != null)"],
    map: ["size(self) < 2", "self.all(k, self[k] != null)"],
    object: x
      ? [`!has(self.${x})`, `has(self.${x}) != has(self.${y})`, `!has(self.${x}) || has(self.${y})`, "self != oldSelf"]
      : [],
  };
  const rule = pick(byType[sortOf(schema)] ?? []);
  return rule && [{ rule }];
}

function branchesFor(schema, random) {
  const branch = () =>
    sortOf(schema) === "object"
      ? { required: [random.pick(namesOf(schema)) ?? "a"] }
      : { enum: [validLeaning(schema, random)] };
  return random.pick([[branch()], [branch(), branch()], [branch(), branch(), branch()]]);
}

const ANY = [...TYPES, "object", "array", "map"];
const TYPED = ANY.filter((type) => type !== "unknown");
const NUMERIC = ["integer", "number"];
const small = (_schema, { below }) => below(4);
const bound = (_schema, { pick }) => pick([-1, 0, 0.5, 1, 1.5, 2, 4]);
const yes = () => true;

/** For each keyword, the sorts that take it and a way to choose its value. */
const KEYWORDS = {
  nullable: [ANY, yes],
  default: [ANY, validLeaning],
  enum: [TYPED, (schema, random) => [0, 1, 2].map(() => validLeaning({ ...schema, enum: undefined }, random))],
  description: [ANY, (_schema, { pick }) => pick(["One.", "Two."])],
  minLength: [["string"], small],
  maxLength: [["string"], small],
  pattern: [["string"], (_schema, { pick }) => pick(["^a", "b$", "^[a-z]*$"])],
  format: [["string"], (_schema, { pick }) => pick(["date", "duration", "password", "colour"])],
  minimum: [NUMERIC, bound],
  maximum: [NUMERIC, bound],
  exclusiveMinimum: [NUMERIC, yes],
  exclusiveMaximum: [NUMERIC, yes],
  multipleOf: [NUMERIC, (_schema, { pick }) => pick([0.5, 1, 2, 4])],
  minItems: [["array"], small],
  maxItems: [["array"], small],
  minProperties: [["object", "map"], small],
  maxProperties: [["object", "map"], small],
  required: [["object"], (schema, { some }) => some(namesOf(schema))],
  oneOf: [["object", "string"], branchesFor],
  anyOf: [["object", "string"], branchesFor],
  allOf: [["object"], branchesFor],
  not: [["object", "string"], (schema, random) => branchesFor(schema, random)[0]],
  [PRESERVE]: [["object", "array"], yes],
  [RULES]: [TYPED, rulesFor],
};

const keywordEdits = Object.entries(KEYWORDS).map(([keyword, [sorts, choose]]) => [
  keyword,
  sorts,
  (schema, random) => {
    schema[keyword] = keyword in schema && random.oneIn(2) ? undefined : choose(schema, random);
    if (schema[keyword] === undefined) delete schema[keyword];
  },
]);

function editListType(schema, random) {
  const keys = random.some(namesOf(schema.items));
  schema[LIST_TYPE] = random.pick(["atomic", "atomic", "set", keys.length ? "map" : "set"]);
  schema["x-kubernetes-list-map-keys"] = schema[LIST_TYPE] === "map" ? keys : undefined;
}

function addField(schema, random) {
  const name = random.pick(NAMES.filter((candidate) => !namesOf(schema).includes(candidate))) ?? "e";
  const field = (schema.properties[name] ??= randomSchema(random, 1));
  if (random.oneIn(2)) field.default = validLeaning(field, random);
  if (random.oneIn(4)) schema.required = [...(schema.required ?? []), name];
  if (random.oneIn(4)) schema.oneOf &&= [...schema.oneOf, { required: [name] }];
  if (random.oneIn(4)) schema[RULES] = [...(schema[RULES] ?? []), { rule: `!has(self.${name}) || false` }];
}

function editType(schema, random) {
  for (const key of ["type", INT_OR_STRING, PRESERVE]) delete schema[key];
  Object.assign(schema, bare(random.pick(TYPES)));
}

const DECORATIONS = [...keywordEdits, [LIST_TYPE, ["array"], editListType]];

/** Each is a name, the sorts that it applies to, and a function that changes a schema in place. */
export const EDITS = [
  ...DECORATIONS,
  ["addField", ["object"], addField],
  ["removeField", ["object"], (schema, { pick }) => delete schema.properties[pick(namesOf(schema))]],
  ["type", TYPES, editType],
];

export function randomSchema(
  random,
  depth,
  sort = random.pick(depth ? [...TYPES, "object", "object", "array", "array", "array", "array", "map"] : TYPES),
) {
  const child = (childSort = undefined) => randomSchema(random, Math.max(depth - 1, 0), childSort);
  const schema = bare(sort === "map" ? "object" : sort);
  if (sort === "map") schema.additionalProperties = child();
  if (sort === "array") schema.items = child(random.oneIn(2) ? "object" : undefined);
  if (sort === "object")
    schema.properties = Object.fromEntries(["a", ...random.some(["b", "c"])].map((name) => [name, child()]));
  for (const [name, sorts, edit] of DECORATIONS) {
    const odds = name === LIST_TYPE ? 2 : name === RULES ? 4 : 9;
    if (sorts.includes(sort) && random.oneIn(odds)) edit(schema, random);
  }
  return schema;
}

/** The schemas within a schema that have one of some sorts. */
export function nodesOf(schema, sorts) {
  const children = [...Object.values(schema.properties ?? {}), schema.items, schema.additionalProperties].filter(
    Boolean,
  );
  return [...(sorts.includes(sortOf(schema)) ? [schema] : []), ...children.flatMap((child) => nodesOf(child, sorts))];
}

/** A value of the right type, which the schema's other keywords may still refuse. */
export function validLeaning(schema, random) {
  const { pick, below, oneIn, some } = random;
  const child = (inner) => (oneIn(8) ? null : validLeaning(inner, random));
  if (schema.enum) return pick(schema.enum);
  switch (sortOf(schema)) {
    case "string":
      return pick(STRINGS);
    case "integer":
      return pick(NUMBERS);
    case "number":
      return pick([...NUMBERS, 0.5, 1.5]);
    case "boolean":
      return oneIn(2);
    case "intOrString":
      return pick(["a", "ab", 1, 2]);
    case "array":
      return Array.from({ length: below(4) }, () => child(schema.items));
    case "map":
      return Object.fromEntries(some(["a", "b", "c"]).map((key) => [key, child(schema.additionalProperties)]));
    case "object": {
      const names = [...some(namesOf(schema)), ...(schema.required ?? []), ...(schema[PRESERVE] ? some(NAMES) : [])];
      return Object.fromEntries(names.map((name) => [name, child(schema.properties[name] ?? {})]));
    }
    default:
      return pick(["a", 1, true, {}, { z: 1 }, ["a"]]);
  }
}

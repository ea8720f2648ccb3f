// Random structural schemas, and values that nearly fit them. The pools are small, so that bounds and repeats are hit.
import { validateKind } from "../../../runtime/validate/index.js";
import { crdOf, tableOf } from "../../support/tables.js";

const NAMES = ["a", "b", "c", "d"];
const STRINGS = ["", "a", "A", "ab", "abc", "b", "é😀", "1", "10.0.0.1", "2024-02-29", "a\n", "YQ=="];
const INTEGERS = [0, 1, 2, 3, -1, -2, 4, 6, 65, 2 ** 31, 2 ** 53, -(2 ** 62)];
const FLOATS = [0.5, 1.5, -0.5, 0.3, 2.5, 1.0000000001, -1.0000000001, 0.9999999999, 1e19, 1e-12];
const BOUNDS = [0, 1, 2, 3, -1, 0.5, 1.5, -0.5, 0, 1, 2, 2 ** 53, 2 ** 63, -1e19];
const PATTERNS = ["^a", "b$", "^[a-c]*$", "(?i)^a+$", "^\\d", "^.{0,2}$", "\\pL"];
const FORMATS = ["date", "ipv4", "byte", "password", "int32", "int64", "double", "float", "unheard-of", "date-time"];
const SCALAR_TYPES = ["string", "string", "integer", "number", "boolean", "intOrString"];

export class Random {
  constructor(seed) {
    this.state = seed;
  }

  /** A number from 0 up to 1, from a Weyl sequence and an integer hash. */
  next() {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  chance(probability) {
    return this.next() < probability;
  }

  pick(choices) {
    return choices[Math.floor(this.next() * choices.length)];
  }

  some(choices, probability) {
    return choices.filter(() => this.chance(probability));
  }

  times(counts, make) {
    return Array.from({ length: this.pick(counts) }, make);
  }
}

export function randomCrd(random, kind) {
  const root = { type: "object", properties: { spec: objectSchema(random, 3), status: randomSchema(random, 1) } };
  if (random.chance(0.2)) root.required = random.some(["spec", "status"], 0.5);
  if (random.chance(0.1)) root["x-kubernetes-preserve-unknown-fields"] = true;
  const hasSubresource = random.chance(0.5) && root.properties.status.type === "object";
  if (!hasSubresource && random.chance(0.3)) Object.assign(root, logic(random, root, 1), { maxProperties: 4 });
  const scope = random.pick(["Namespaced", "Cluster"]);
  return crdOf(root, { kind, scope, ...(hasSubresource && { subresources: { status: {} } }) });
}

function randomSchema(random, depth) {
  const makers = [
    scalarSchema,
    scalarSchema,
    objectSchema,
    objectSchema,
    listSchema,
    listSchema,
    mapSchema,
    rareSchema,
  ];
  const schema = (depth > 0 ? random.pick(makers) : scalarSchema)(random, depth);
  Object.assign(schema, constraints(random, schema, 0.15));
  if (random.chance(0.2)) Object.assign(schema, logic(random, schema, 2));
  if (random.chance(0.15)) schema.nullable = true;
  if (isTyped(schema) && random.chance(0.03)) schema["x-kubernetes-validations"] = [{ rule: "1 == 2" }];
  if (random.chance(0.2)) addDefault(random, schema);
  return schema;
}

/** The server refuses a rule on a node that CEL has no type for. */
function isTyped({ type, items, additionalProperties }) {
  const inner = items ?? additionalProperties;
  return type !== undefined && (typeof inner !== "object" || isTyped(inner));
}

function scalarSchema(random) {
  const type = random.pick(SCALAR_TYPES);
  return type === "intOrString" ? { "x-kubernetes-int-or-string": true } : { type };
}

function objectSchema(random, depth) {
  const names = NAMES.slice(0, random.pick([1, 2, 3, 4]));
  const schema = {
    type: "object",
    properties: Object.fromEntries(names.map((name) => [name, randomSchema(random, depth - 1)])),
  };
  if (random.chance(0.15)) schema["x-kubernetes-preserve-unknown-fields"] = true;
  if (random.chance(0.07)) {
    schema["x-kubernetes-embedded-resource"] = true;
    if (random.chance(0.5))
      Object.assign(schema.properties, { apiVersion: { type: "string" }, kind: { type: "string" } });
  }
  return schema;
}

function listSchema(random, depth) {
  const listType = random.pick(["atomic", "set", "map"]);
  const schema = { type: "array", "x-kubernetes-list-type": listType, items: randomSchema(random, depth - 1) };
  if (listType === "set") {
    delete schema.items.nullable;
    if (schema.items.type === "object") schema.items["x-kubernetes-map-type"] = "atomic";
    if (schema.items.type === "array") schema.items["x-kubernetes-list-type"] = "atomic";
    delete schema.items["x-kubernetes-list-map-keys"];
  } else if (listType === "map") {
    const keys = random.pick([["key"], ["key", "port"]]);
    schema.items = { ...objectSchema(random, depth - 1), required: ["key"] };
    schema.items.properties.key = { type: random.pick(["string", "integer"]) };
    if (keys.length > 1) schema.items.properties.port = { type: "integer", default: 1 };
    schema["x-kubernetes-list-map-keys"] = keys;
  }
  if (random.chance(0.1)) schema["x-kubernetes-preserve-unknown-fields"] = true;
  return schema;
}

function mapSchema(random, depth) {
  const schema = { type: "object", additionalProperties: randomSchema(random, depth - 1) };
  return random.chance(0.1) ? { ...schema, "x-kubernetes-preserve-unknown-fields": true } : schema;
}

function rareSchema(random) {
  const preserve = { "x-kubernetes-preserve-unknown-fields": true };
  return random.pick([
    { ...preserve },
    { ...preserve, properties: { a: { type: "string" }, b: { type: "object" } } },
    { ...preserve, items: { type: "integer" } },
    { ...preserve, type: "object" },
    { ...preserve, type: "object", "x-kubernetes-embedded-resource": true },
    { type: "object" },
    { type: "object", additionalProperties: true },
    { type: "object", additionalProperties: false },
    { type: "object", additionalProperties: true, properties: { a: { type: "integer" } } },
  ]);
}

/** Keywords that suit the schema's type, and now and then ones that do not. */
function constraints(random, schema, probability) {
  const counts = () => random.pick([0, 1, 2, 3]);
  const bound = (side, flag) => () => ({ [side]: random.pick(BOUNDS), ...(random.chance(0.3) && { [flag]: true }) });
  const numeric = [
    bound("minimum", "exclusiveMinimum"),
    bound("maximum", "exclusiveMaximum"),
    () => ({ multipleOf: random.pick([1, 2, 3, 0.5, 0.1, 1.5, 0, -1, 1e19]) }),
  ];
  const byType = {
    string: [
      () => ({ minLength: counts() }),
      () => ({ maxLength: counts() }),
      () => ({ pattern: random.pick(PATTERNS) }),
    ],
    integer: numeric,
    number: numeric,
    boolean: [],
    array: [() => ({ minItems: counts() }), () => ({ maxItems: counts() })],
    object: [
      () => ({ minProperties: counts() }),
      () => ({ maxProperties: counts() }),
      ...Array(3).fill(() => ({ required: [...new Set([...(schema.required ?? []), random.pick(NAMES)])] })),
    ],
  };
  const suited = (random.chance(0.9) && byType[schema.type]) || [...byType.string, ...numeric];
  const keywords = Object.assign({}, ...random.some(suited, probability).map((make) => make()));
  if (random.chance(probability / 2)) keywords.format = random.pick(FORMATS);
  if (random.chance(probability / 2)) keywords.enum = random.times([1, 3, 5], () => randomValue(random, schema, 0.1));
  return keywords;
}

function logic(random, schema, depth) {
  const keyword = random.pick(["allOf", "anyOf", "oneOf", "oneOf", "not"]);
  const make = () => branch(random, schema, depth - 1);
  return { [keyword]: keyword === "not" ? make() : random.times([1, 2, 2, 3], make) };
}

function branch(random, schema, depth) {
  const result = constraints(random, schema, 0.3);
  for (const [name, property] of random.some(Object.entries(schema.properties ?? {}), 0.3)) {
    result.properties = { ...result.properties, [name]: branch(random, property, depth - 1) };
  }
  if (schema.items && random.chance(0.4)) result.items = branch(random, schema.items, depth - 1);
  return depth > 0 && random.chance(0.3) ? { ...result, ...logic(random, schema, depth) } : result;
}

/** The server refuses a CRD whose default is invalid, so only one that the engine accepts is kept. */
function addDefault(random, schema) {
  // It holds a default, unlike an object, to formats that it otherwise ignores.
  if (/"format":"(int|double|float|unheard)/.test(JSON.stringify(schema))) return;
  const object = { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "a" } };
  const table = tableOf(crdOf({ properties: { spec: schema } }));
  const result = validateKind(table, { ...object, spec: randomValue(random, schema, 0) });
  if (result.valid && (result.value.spec ?? null) !== null) schema.default = result.value.spec;
}

function anyValue(random) {
  const scalars = [random.pick(STRINGS), random.pick(INTEGERS), random.pick(FLOATS), true];
  return random.pick([...scalars, null, null, null, [], {}, ["a"], [null], [{ a: 1 }], { a: "a" }, { z: { y: null } }]);
}

/** A value of the schema's shape. Each node is replaced by something else with probability `noise`. */
export function randomValue(random, schema, noise) {
  if (typeof schema !== "object" || random.chance(noise)) return anyValue(random);
  if (schema.enum && random.chance(0.7)) return random.pick(schema.enum);
  if (schema.nullable && random.chance(0.2)) return null;
  if (schema["x-kubernetes-int-or-string"]) return random.pick(random.pick([STRINGS, INTEGERS]));
  if (schema.type === "string") return random.pick(STRINGS);
  if (schema.type === "boolean") return random.chance(0.5);
  if (schema.type === "integer") return random.pick(random.chance(noise) ? FLOATS : INTEGERS);
  if (schema.type === "number") return random.pick(random.pick([INTEGERS, FLOATS]));
  if (schema.type === "array") return random.times([0, 1, 2, 3], () => randomValue(random, schema.items, noise));
  return schema.type === "object" ? randomObject(random, schema, noise) : anyValue(random);
}

function randomObject(random, schema, noise) {
  const { properties = {}, required = [], additionalProperties } = schema;
  const isOpen = additionalProperties !== undefined || schema["x-kubernetes-preserve-unknown-fields"];
  const object = {};
  for (const name of new Set([...Object.keys(properties), ...NAMES])) {
    const likelihood = required.includes(name) ? 0.95 : properties[name] ? 0.5 : isOpen ? 0.25 : noise / 4;
    if (random.chance(likelihood)) object[name] = randomValue(random, properties[name] ?? additionalProperties, noise);
  }
  if (schema["x-kubernetes-embedded-resource"]) {
    const header = { apiVersion: "v1", kind: "Pod", metadata: random.pick([undefined, {}, { name: "A:b" }]) };
    for (const [key, value] of Object.entries(header)) object[key] = random.chance(noise) ? anyValue(random) : value;
  }
  return JSON.parse(JSON.stringify(object));
}

/** A copy with one small change somewhere, as an update would make. */
export function edited(random, schema, value) {
  if (typeof schema !== "object" || typeof value !== "object" || !value || random.chance(0.15)) {
    return randomValue(random, schema, 0.05);
  }
  if (Array.isArray(value)) {
    if (random.chance(0.3)) return [...value].reverse();
    const index = random.pick([...value.keys(), value.length]);
    return Object.assign([...value], { [index]: edited(random, schema.items, value[index]) });
  }
  const key = random.pick([...Object.keys(value), ...Object.keys(schema.properties ?? { a: 0 })]);
  const child = schema.properties?.[key] ?? schema.additionalProperties;
  return { ...value, [key]: random.chance(0.15) ? undefined : edited(random, child, value[key]) };
}

/** Creates and updates for one CRD. What is stored need not be valid, as when a schema has been tightened. */
export function randomCases(random, crd, count) {
  const { spec, status } = crd.spec.versions[0].schema.openAPIV3Schema.properties;
  const make = (noise) => ({
    spec: randomValue(random, spec, noise),
    ...(random.chance(0.3) && { status: randomValue(random, status, noise) }),
  });
  return Array.from({ length: count }, () => {
    const unknownFields = random.pick(["error", "error", "warn", "ignore"]);
    const object = make(random.pick([0, 0.05, 0.15]));
    if (random.chance(0.65)) return { object, unknownFields };
    const update = random.chance(0.15) ? object : { ...make(0), spec: edited(random, spec, object.spec) };
    return { object: update, stored: object, unknownFields };
  });
}

// The ways in which a manifest is edited: the slips that people make, and values at the edges of what is allowed.

// prettier-ignore
const TEXTS = [
  "a", "abc", "web-1", "UPPER", "Mixed_Case", "under_score", "with space", " padded ", "-dash", "dash-", "a.b", "a..b",
  ".", "..", "../up", "a/../b", "a/b", "a/b/c", "/", "/abs/path", "//twice", "*", "*.example.com", "example.com",
  "example.com/name", "kubernetes.io/name", "a:b", "a=b", "a%b", "é", "0", "1", "80", "-1", "1.5", "10%", "100%", "150%",
  "0%", "500m", "1Gi", "true", "None", "10.1.2.3", "010.1.2.3", "127.0.0.1", "0.0.0.0", "10.0.0.0/8", "10.1.2.3/8",
  "2001:db8::1", "2001:db8::/64", "https://example.com/path", "http://example.com", "2024-05-01T10:00:00Z", "YWJj",
  ...[16, 53, 64, 254, 1100].map((length) => "a".repeat(length)),
];
const NUMBERS = [
  -2,
  -1,
  0,
  0,
  1,
  2,
  5,
  10,
  33,
  101,
  256,
  512,
  600,
  1001,
  3601,
  30080,
  65535,
  65536,
  100001,
  2 ** 31 - 1,
  2 ** 31,
];
const OTHER_TYPES = ["text", 7, 1.5, true, [], ["text"], {}, { key: "text" }];

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isText = ({ value }) => typeof value === "string";
const isPresent = ({ value }) => value !== undefined;

/** By name: how often an edit is chosen, where it applies, and the value that it leaves there. */
const EDITS = {
  add: [8, ({ value }) => value === undefined, (place, editor) => editor.invent(place)],
  remove: [3, isPresent, () => undefined],
  null: [0.4, isPresent, () => null],
  empty: [2, isPresent, ({ value }) => (Array.isArray(value) ? [] : isObject(value) ? {} : isText({ value }) ? "" : 0)],
  retype: [0.4, isPresent, (_, { random }) => random.pick(OTHER_TYPES)],
  text: [8, isText, (_, { random }) => random.pick(TEXTS)],
  enum: [6, (place) => isText(place) && place.schema.enum, ({ schema }, { random }) => random.pick(schema.enum)],
  number: [
    8,
    ({ value, schema }) => typeof value === "number" || (value && schema.oneOf),
    (_, { random }) => random.pick(NUMBERS),
  ],
  flip: [6, ({ value }) => typeof value === "boolean", ({ value }) => !value],
  borrow: [3, isPresent, (place, editor) => editor.borrow(place) ?? editor.invent(place)],
  repeat: [
    3,
    ({ value }) => Array.isArray(value) && value.length > 0,
    ({ value }, { random }) => [...value, random.pick(value)],
  ],
  extend: [
    3,
    ({ value }) => Array.isArray(value),
    (place, editor) => [...place.value, ...[editor.invent(place)].flat()],
  ],
  unknown: [0.3, ({ value }) => isObject(value), ({ value }) => ({ ...value, unheardOf: "text" })],
  rekey: [5, ({ value, schema }) => isObject(value) && !schema.properties, rekey],
};

function rekey({ value }, { random }) {
  const [[, first] = ["", "text"], ...rest] = Object.entries(value);
  return Object.fromEntries([[random.pick(TEXTS), first], ...rest]);
}

/** Edits the objects of one kind, turning first to the fields that it has tried least. */
export class Editor {
  #kind;
  #values;
  #tries = new Map();

  /** `values` holds what was seen in each slot. Kinds share it. */
  constructor(kind, random, values) {
    this.#kind = kind;
    this.random = random;
    this.#values = values;
  }

  /** Remembers the values of an object, to lend them to others. Gives the slots that it fills. */
  learn(object) {
    const places = this.#kind.placesIn(object).filter(isPresent);
    for (const { slot, value } of places) {
      const seen = this.#values.get(slot) ?? new Set();
      if (seen.size < 50) this.#values.set(slot, seen.add(JSON.stringify(value)));
    }
    return places.map(({ slot }) => slot);
  }

  /** An edited copy, the name of the edit, and its place. */
  edit(original) {
    const places = this.#kind.placesIn(original);
    const triesOf = (place) => this.#tries.get(`${place.slot} ${isPresent(place)}`) ?? 0;
    const [place] = Array.from({ length: 12 }, () => this.random.pick(places)).sort((a, b) => triesOf(a) - triesOf(b));
    this.#tries.set(`${place.slot} ${isPresent(place)}`, triesOf(place) + (isPresent(place) ? 1 : 3));

    const fitting = Object.entries(EDITS).filter(([, [, applies]]) => applies(place));
    let draw = this.random.next() * fitting.reduce((sum, [, [weight]]) => sum + weight, 0);
    const [edit, [, , change]] = fitting.find(([, [weight]]) => (draw -= weight) <= 0);
    const object = structuredClone(original);
    const parent = place.path.slice(0, -1).reduce((value, step) => value[step], object);
    const value = change(place, this);
    if (value === undefined && Array.isArray(parent)) parent.splice(place.path.at(-1), 1);
    else parent[place.path.at(-1)] = value;
    return { edit, path: place.path, object: JSON.parse(JSON.stringify(object)) };
  }

  borrow({ slot }) {
    const seen = this.#values.get(slot);
    return seen && JSON.parse(this.random.pick([...seen]));
  }

  /** A value of the right shape, which the server may or may not accept. */
  invent({ schema, slot }, depth = 0) {
    const { random } = this;
    const borrowed = random.chance(0.6) ? this.borrow({ slot }) : undefined;
    if (borrowed !== undefined) return borrowed;
    const owner = schema.id?.split(".").at(-1) ?? slot;
    const inner = (child, key) =>
      this.invent({ schema: this.#kind.resolve(child), slot: `${owner}.${key}` }, depth + 1);
    if (schema.enum) return random.pick(schema.enum);
    if (schema.type === "boolean") return random.chance(0.6);
    if (schema.type === "integer" || schema.type === "number")
      return random.pick(random.chance(0.7) ? [1, 2] : NUMBERS);
    if (schema.type === "array") return depth > 6 ? [] : [inner(schema.items, "*")];
    if (schema.additionalProperties) return { [random.pick(["key", "cpu"])]: inner(schema.additionalProperties, "*") };
    if (schema.type === "object") {
      const fields = Object.entries(schema.properties ?? {}).filter(([key]) => key !== "metadata" && key !== "status");
      const isWanted = (key) =>
        schema.required?.includes(key) || (depth < 5 && random.chance(1.5 / (fields.length + 2)));
      return Object.fromEntries(
        fields.filter(([key]) => isWanted(key)).map(([key, field]) => [key, inner(field, key)]),
      );
    }
    if (schema.format === "date-time") return "2024-05-01T10:00:00.000000Z";
    if (schema.format === "byte") return "YWJj";
    return random.pick(schema.oneOf ? [1, "1", "50%", "1Gi"] : random.chance(0.7) ? ["abc", "web-1"] : TEXTS);
  }
}

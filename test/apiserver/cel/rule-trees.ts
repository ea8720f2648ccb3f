// Random schemas with rules at random places, for the walk: paths, messages, pairing and ratcheting.
import { randomValue, WORD } from "../../support/cel-random.js";
import { INT, INT_OR_STRING, listOf, mapListOf, mapOf, nullable, object, setOf, withRules } from "../../support/cel.js";

const TESTS = {
  integer: ["self > 0", "6 / self > 2", "self >= oldSelf", "self != oldSelf"],
  string: ["self != 'a'", "size(self) < 2", "self == oldSelf", "self.startsWith(oldSelf)"],
  array: ["size(self) < 2", "self == oldSelf", "size(self + oldSelf) < 3", "oldSelf.all(x, x in self)"],
  map: ["self.all(k, k != 'b')", "size(self) != 1", "self == oldSelf", "oldSelf.all(k, k in self)"],
  record: [
    "has(self.size)",
    "self.size > 1",
    "self == oldSelf",
    "has(self.size) == has(oldSelf.size)",
    "self.size >= oldSelf.size",
  ],
  mixed: ["self != 1", "self > 1", "self == oldSelf"],
};
const OPTIONAL_TESTS = ["oldSelf.hasValue()", "!oldSelf.hasValue()", "dyn(oldSelf.value()) != null"];
const MESSAGES = [
  "' computed '",
  "''",
  String.raw`'a\nb'`,
  "['a'][1]",
  "dyn(oldSelf) == null ? '' : 'has an old value'",
  "'%s'.format([type(self)])",
];
const REASONS = ["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];
const FIELD_PATHS = { record: [".size", "['size']"], map: [".a", "['x.y']"] };

function randomRule(random, sort, isPaired) {
  const isOptional = isPaired && random.chance(15);
  const rule = random.pick(
    isOptional ? OPTIONAL_TESTS : TESTS[sort].filter((test) => isPaired || !test.includes("oldSelf")),
  );
  return {
    rule: random.chance(10) ? ` ${rule} ` : rule,
    optionalOldSelf: isOptional || undefined,
    message: random.chance(40) ? " fixed text " : undefined,
    messageExpression: random.chance(30) ? random.pick(MESSAGES) : undefined,
    reason: random.chance(30) ? random.pick(REASONS) : undefined,
    fieldPath: FIELD_PATHS[sort] && random.chance(30) ? random.pick(FIELD_PATHS[sort]) : undefined,
  };
}

/** `isPaired` is false below a list whose items have no counterparts, where the server refuses `oldSelf`. */
export function randomTree(random, depth, isPaired = true) {
  const child = (paired = isPaired) => randomTree(random, depth - 1, paired);
  // Comparing an object with null is an error, which the server reports or not by its random order of keys.
  const member = (paired) => {
    const schema = child(paired);
    return schema.properties ? { ...schema, nullable: undefined } : schema;
  };
  const ruled = (sort, schema) => {
    const rules = Array.from({ length: random.below(3) }, () => randomRule(random, sort, isPaired));
    return rules.length ? withRules(schema, ...rules) : schema;
  };
  const small = { maxItems: 3 };
  const leaves = [
    () => ruled("integer", INT),
    () => ruled("string", WORD),
    () => ruled("integer", nullable(INT)),
    () => ruled("mixed", { ...INT_OR_STRING, maxLength: 9 }),
  ];
  const branches = [
    () => ruled("record", object({ size: INT, "x-y": child(), next: child() })),
    () => ruled("record", nullable(object({ size: nullable(INT), next: child() }))),
    () => ruled("map", { ...mapOf(member()), maxProperties: 3 }),
    () => ruled("array", listOf(member(false), small)),
    () => ruled("array", { ...setOf(withRules(INT, "self > 0")), ...small }),
    () => {
      const list = mapListOf(["name"], { name: WORD, size: INT, next: child() });
      return ruled("array", { ...list, ...small, items: ruled("record", list.items) });
    },
  ];
  return random.pick(depth > 0 ? branches : leaves)();
}

export function withoutRules(schema) {
  return JSON.parse(JSON.stringify(schema, (key, value) => (key === "x-kubernetes-validations" ? undefined : value)));
}

/** A copy with a few changes: new values, dropped fields and reversed lists. */
export function edited(random, schema, value) {
  if (random.chance(8)) return randomValue(random, schema);
  if (typeof value !== "object" || value === null || random.chance(20)) return value;
  if (Array.isArray(value)) {
    const items =
      schema["x-kubernetes-list-type"] === "set"
        ? [...value]
        : value.map((item) => editedItem(random, schema.items, item));
    return random.chance(25) ? items.reverse() : items;
  }
  const kept = Object.entries(value).filter(([key]) => key === "name" || random.chance(95));
  return Object.fromEntries(
    kept.map(([key, child]) => [key, edited(random, schema.properties?.[key] ?? schema.additionalProperties, child)]),
  );
}

/** An item of a map list keeps its key, so that keys stay distinct. */
function editedItem(random, schema, item) {
  const result = edited(random, schema, item);
  return schema.required ? { ...result, name: item.name } : result;
}

// Seeded random CEL that is well typed, with the schema and the objects that it reads.
import fc from "fast-check";
import {
  BOOL,
  DOUBLE,
  formatted,
  INT,
  INT_OR_STRING,
  listOf,
  mapListOf,
  mapOf,
  nullable,
  object,
  setOf,
} from "./cel.js";

export function randomSource(seed) {
  const stream = fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 })[0];
  const below = (limit) => stream.next().value % limit;
  return { below, pick: (choices) => choices[below(choices.length)], chance: (percent) => below(100) < percent };
}

export const WORD = { type: "string", maxLength: 20 };

export const SUBJECT = object({
  flag: BOOL,
  count: INT,
  "max-count": nullable(INT),
  ratio: DOUBLE,
  name: WORD,
  namespace: WORD,
  port: INT_OR_STRING,
  timeout: formatted("duration"),
  start: formatted("date-time"),
  sizes: listOf(INT),
  ids: setOf(INT),
  hosts: listOf(WORD),
  tags: setOf(WORD),
  limits: mapOf(INT),
  items: mapListOf(["name"], { name: WORD, size: INT, ratio: DOUBLE }),
  inner: object({ count: INT, name: WORD }),
});

const WORDS = [
  "",
  "a",
  "b",
  "ab",
  "a,b",
  "A b",
  "é😀",
  "12",
  "1.5",
  "1h",
  "2Ki",
  "1.2.3",
  "10.0.0.1",
  "10.0.0.0/8",
  "http://a/b",
];
const SAMPLES = {
  boolean: [true, false],
  integer: [0, 1, 2, 3, -1, 10, 2n ** 62n],
  number: [0, 1, 0.5, -2.25, 1e10],
  string: WORDS,
  duration: ["0s", "90m", "-1.5s", "2 days"],
  "date-time": ["2024-02-29T23:59:59Z", "2024-03-01T01:00:00.5+02:00", "1969-12-31T00:00:00Z"],
};

/** A value that fits a schema. */
export function randomValue(random, schema) {
  const { type, format, properties, items, additionalProperties, required = [] } = schema;
  if (schema.nullable && random.chance(25)) return null;
  if (!type) return random.pick([1, 80, "a", "50%"]);
  if (items) {
    const values = Array.from({ length: random.below(4) }, () => randomValue(random, items));
    const identity = { set: (value) => value, map: (value) => value.name }[schema["x-kubernetes-list-type"]];
    return identity ? [...new Map(values.map((value) => [identity(value), value])).values()] : values;
  }
  if (type !== "object") return random.pick(SAMPLES[format ?? type]);
  const fields = properties ? Object.entries(properties) : ["a", "b", "ab"].map((key) => [key, additionalProperties]);
  const present = fields.filter(([key]) => required.includes(key) || random.chance(properties ? 92 : 50));
  return Object.fromEntries(present.map(([key, child]) => [key, randomValue(random, child)]));
}

// For each type, its leaves and its forms. <type> stands for an expression of that type. <bool x:int> is one that may
// read x, an int.
const GRAMMAR = {
  bool: [
    [
      "true",
      "false",
      "self.flag",
      "has(self.count)",
      "has(self.inner.name)",
      "has(self.max__dash__count)",
      "has(self.limits.a)",
      "type(self.port) == string",
    ],
    ...["!<bool>", "<bool> && <bool>", "<bool> || <bool>", "<bool> || <bool> && <bool>", "<bool> ? <bool> : <bool>"],
    ...["int", "double", "string", "duration", "time"].flatMap((type) =>
      ["==", "<", ">="].map((operator) => `<${type}> ${operator} <${type}>`),
    ),
    ...[
      "<int> < <double>",
      "<ints> == <ints>",
      "<strings> != <strings>",
      "<map> == <map>",
      "self.port == <int>",
      "self.port > <int>",
    ],
    ...[
      "<int> in <ints>",
      "<string> in <strings>",
      "<string> in <map>",
      "<string>.contains(<string>)",
      "<string>.startsWith(<string>)",
    ],
    ...[
      "<string>.matches('^[a-z]*$')",
      "<ints>.all(x, <bool x:int>)",
      "<strings>.exists(s, <bool s:string>)",
      "<ints>.exists_one(x, <bool x:int>)",
    ],
    ...[
      "<map>.all(s, x, <bool s:string x:int>)",
      "<ints>.exists(i, x, <bool i:int x:int>)",
      "<ints>.isSorted()",
      "<maybe>.hasValue()",
    ],
    ...[
      "sets.contains(<ints>, <ints>)",
      "sets.intersects(<strings>, <strings>)",
      "isIP(<string>)",
      "isURL(<string>)",
      "isSemver(<string>, <bool>)",
    ],
    ...[
      "cidr('10.0.0.0/8').containsIP(<string>)",
      "format.dns1123Label().validate(<string>).hasValue()",
      "self.items.all(item, <bool item.size:int item.name:string>)",
    ],
  ],
  int: [
    ["0", "1", "2", "-3", "self.count", "self.max__dash__count", "self.inner.count", "size(self.items)"],
    ...["+", "-", "*", "/", "%"].map((operator) => `<int> ${operator} <int>`),
    ...[
      "-<int>",
      "<bool> ? <int> : <int>",
      "size(<string>)",
      "<ints>.size()",
      "<ints>[<int>]",
      "<map>[<string>]",
      "<ints>.sum()",
      "<ints>.max()",
    ],
    ...[
      "int(self.ratio * <double>)",
      "<string>.indexOf(<string>)",
      "<strings>.lastIndexOf(<string>)",
      "<maybe>.orValue(<int>)",
      "<maybe>.value()",
    ],
    ...[
      "<time>.getDayOfYear()",
      "<time>.getHours('Asia/Tokyo')",
      "<duration>.getMinutes()",
      "quantity('1Ki').add(<int>).asInteger()",
    ],
  ],
  double: [
    ["0.5", "-2.0", "1e3", "self.ratio"],
    ...["+", "-", "*", "/"].map((operator) => `<double> ${operator} <double>`),
    ...["double(<int>)", "self.items.map(item, item.ratio).sum()", "<ints>.map(x, <double x:int>).sum()"],
  ],
  string: [
    ["''", "'a'", "'b'", "','", "self.name", "self.__namespace__", "self.inner.name"],
    ...[
      "<string> + <string>",
      "<bool> ? <string> : <string>",
      "<string>.upperAscii()",
      "<string>.trim()",
      "<string>.substring(<int>)",
    ],
    ...["<string>.replace('a', <string>)", "self.hosts[<int>]", "self.hosts.join(<string>)", "<string>.find('[a-z]+')"],
  ],
  duration: [["duration('1h')", "self.timeout"], "<duration> + <duration>", "<time> - <time>"],
  time: [["timestamp('2024-03-01T00:00:00Z')", "self.start"], "<time> + <duration>", "<time> - <duration>"],
  ints: [
    ["[1, 2]", "self.sizes", "self.ids"],
    ...[
      "[<int>, <int>]",
      "<ints> + <ints>",
      "<ints>.filter(x, <bool x:int>)",
      "<ints>.map(x, <int x:int>)",
      "<bool> ? <ints> : <ints>",
    ],
    ...[
      "<ints>.transformList(i, x, <int i:int x:int>)",
      "[?<maybe>, <int>]",
      "self.items.map(item, <int item.size:int>)",
    ],
  ],
  strings: [
    ["['a', 'b']", "self.hosts", "self.tags"],
    "[<string>]",
    "self.tags + self.hosts",
    "self.hosts + self.tags",
    "self.hosts.filter(s, <bool s:string>)",
  ],
  map: [
    ["{'a': 1}", "self.limits"],
    "{<string>: <int>, 'b': 2}",
    "<map>.transformMap(s, x, <int s:string x:int>)",
    "{?'a': <maybe>}",
  ],
  maybe: [
    ["self.?count", "self.?inner.count", "self.?limits.a"],
    ...[
      "optional.of(<int>)",
      "<ints>[?<int>]",
      "<map>[?<string>]",
      "<ints>.first()",
      "<maybe>.or(<maybe>)",
      "<maybe>.optMap(x, <int x:int>)",
    ],
  ],
};

/** An expression over SUBJECT. `variables` holds [name, type] pairs. */
export function randomExpression(random, type, depth, variables = []) {
  const [leaves, ...forms] = GRAMMAR[type];
  const names = variables.filter((variable) => variable[1] === type).map(([name]) => name);
  if (depth === 0 || random.chance(12)) return `(${random.pick(names.length && random.chance(70) ? names : leaves)})`;
  const form = random.pick(forms).replace(/<(\w+)((?: [\w.]+:\w+)*)>/g, (_, inner, bindings) => {
    const declared = bindings
      .split(" ")
      .filter(Boolean)
      .map((binding) => binding.split(":"));
    return randomExpression(random, inner, depth - 1, [...variables, ...declared]);
  });
  return `(${form})`;
}

export const RESULT_TYPES = Object.keys(GRAMMAR).filter((type) => type !== "maybe");

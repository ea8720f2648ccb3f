// Syntax, operators, macros, and what a schema makes of its data.
import { BOOL, DOUBLE, formatted, INT, listOf, mapListOf, mapOf, nullable, object, setOf } from "../../support/cel.js";
import * as on from "./operands.js";
import { all, between, methods, ORDER, ordered, pairs, probes } from "./probes.js";

const maybeBool = [BOOL, [true, false, undefined]];
const nested = [
  object({ b: nullable(object({ c: nullable(INT) })), m: mapOf(nullable(INT)), l: listOf(INT) }),
  [
    undefined,
    {},
    { b: null },
    { b: {} },
    { b: { c: null } },
    { b: { c: 0 }, m: { k: null }, l: [] },
    { m: { k: 1 }, l: [7] },
  ],
];
const item = (name, size) => ({ name, size });
const keyed = [[], [item("a", 1)], [item("a", 2)], [item("a", 1), item("b", 2)], [item("b", 2), item("a", 1)]];
const COLLECTION = [
  "$a == $b",
  "$a != $b",
  "$a + $b",
  "size($a + $b)",
  "$a + $b == $b + $a",
  "[$a] == [$b]",
  "$a in [$b]",
];

export const LANGUAGE_PROBES = {
  "data without a schema": probes({ a: [{ "x-kubernetes-preserve-unknown-fields": true }, [1, 1.5, "1", true, [1]]] }, [
    all(["1", "1.0", "1u", "1.5", "'1'", "true", "[1]"].map((literal) => `dyn(self).a == ${literal}`)),
    all("1 == dyn(self).a", "dyn(self).a != 1"),
  ]),
  syntax: probes({ a: [INT, [1]] }, [
    ...[String.raw`'\a\b\f\t\v\\\'\"\?\x41\X41\101\u00e9\U0001F600\xe9'`, String.raw`r'\n' + R"""a"b""" + '''c'd'''`],
    ...[
      String.raw`'%x'.format([b'\xff\377é' + br'\n'])`,
      "[0x1F, -0x1f, -9223372036854775808, 007]",
      "[1u, 0xFFU, 18446744073709551615u]",
    ],
    ...[
      "[1.5, .5, 1e3, 1E-2, -0.0]",
      "--$a",
      "- -1",
      "!!true",
      "!true == false",
      "1 - 2 - $a",
      "2 + 3 * 4 % 5 - -$a",
      "1 < 2 == true",
    ],
    ...[
      "true ? (false ? 1 : 2) : 3",
      "false ? 1 : $a == 1 ? 2 : 3",
      "true || false && false",
      "[1, 2,][$a]",
      "{'a': 1,}.a",
    ],
    ...[
      "$a // comment\n + 1",
      ".self.a",
      "(self).a",
      "{'for': 1}.for",
      "{'a': {'b': 1}}.a.b",
      "[1].all(self, self == 1)",
      "[[1]].all(x, x.all(x, x == 1))",
    ],
    ...[
      "{1: 'a', 1: 'b'}",
      "{$a: 'a', 1: 'b'}",
      "{1u: 'a'}[dyn($a)]",
      "{1: 'a'}[dyn(1.0)]",
      "{true: 1}[$a == 1]",
      "[5, 6][dyn(1u)]",
      "[5, 6][dyn(1.0)]",
      "[5, 6][dyn(0.5)]",
    ],
    ...[
      "$a / 0 in []",
      "dyn(1.0) in [1]",
      "dyn(1u) in [1.0]",
      "dyn($a) in {1u: 1}",
      "null == null",
      "dyn($a) == null",
      "dyn([1]) == dyn([1.0])",
      "dyn({1: 1}) == dyn({1u: 1.0})",
    ],
    all(
      [
        "1",
        "1u",
        "1.0",
        "''",
        "b''",
        "true",
        "null",
        "[]",
        "{}",
        "self",
        "int",
        "optional.none()",
        "duration('1s')",
        "timestamp(0)",
      ].map((value) => `type(${value})`),
    ),
    all(
      "type($a) == int",
      "type(self) == map",
      "type(duration('1s')) == google.protobuf.Duration",
      "type(ip('::1')) == net.IP",
      "type(null) == null_type",
    ),
    ...["url('/')", "quantity('1')", "ip('::1')", "cidr('::/0')", "semver('1.0.0')", "format.uri()"].map(
      (value) => `type(${value})`,
    ),
  ]),

  logic: [
    ...probes({ a: maybeBool, b: maybeBool, c: maybeBool }, [
      "$a && $b && $c",
      "$a || $b || $c",
      "$a && $b || !$c",
      "$a ? $b : $c",
      ordered(),
    ]),
    ...probes({ a: on.mixed, b: maybeBool }, [
      "$a || $b",
      "$b && $a",
      "!$a",
      "$a ? 1 : 2",
      "has($a.x)",
      "$a.x",
      "$a.?x.hasValue()",
      "$a[0]",
      "$a.all(x, true)",
    ]),
  ],

  numbers: [
    ...probes({ a: on.ints, b: on.ints }, [
      ...between("+ - * / %"),
      ordered(),
      ...between("+ - * / %", "uint($a)", "(uint($b) * 2u)"),
      all(between(ORDER, "$a", "uint($b)")),
    ]),
    ...probes({ a: on.doubles, b: on.doubles }, [
      all(between("+ - * /").map((sum) => `string(${sum})`)),
      ordered(),
      "$a / $b == $a / $b",
      "$a / $b < 1.0",
    ]),
    ...probes({ a: on.ints, b: on.doubles }, [
      ordered("dyn($a)"),
      ordered("dyn($b)", "$a"),
      ordered("dyn(uint($a))"),
      ordered("dyn($a)", "double($a)"),
    ]),
    ...probes({ a: on.mixed, b: on.mixed }, [
      ...between("== != < + -"),
      "size($a)",
      "-$a",
      "int($a)",
      "type($a) == string",
      "$a.startsWith('5')",
      "$a.matches('1')",
      "$a in [1, 2]",
      "$a in ['1']",
    ]),
  ],

  conversions: [
    ...probes({ a: on.ints }, [
      "-$a",
      "uint($a)",
      "double($a)",
      "string($a)",
      "timestamp($a)",
      "int(uint($a) * 2u)",
      "string(uint($a))",
      "double(uint($a))",
    ]),
    ...probes({ a: on.doubles }, [
      "string(-$a)",
      "int($a)",
      "uint($a)",
      "string($a)",
      "int($a * 1024.0)",
      "int($a * -1024.0)",
      "uint($a * 2048.0)",
      "int($a / 0.0)",
    ]),
    ...probes({ a: on.numerals }, ["int($a)", "uint($a)", "string(double($a))", "bool($a)"]),
    ...probes({ a: on.bytes, b: on.bytes }, [
      "'%x'.format([$a + $b])",
      ordered(),
      "size($a)",
      "string($a)",
      "$a.size()",
    ]),
    ...probes({ a: on.texts }, ["'%x'.format([bytes($a)])", "string(bytes($a)) == string($a)"]),
  ],

  comprehensions: [
    ...probes({ a: on.intLists }, [
      ...methods("$a", "all exists exists_one filter map", "x, 2 / x == 2"),
      "$a.map(x, x > 0, 6 / x)",
      "$a.all(x, $a.exists(y, y > x))",
    ]),
    ...probes({ a: on.intLists }, [
      ...methods("$a", "all exists existsOne exists_one transformList transformMap", "i, x, 2 / x > i"),
      ...methods("$a", "transformList transformMap", "i, x, x > 0, i / x"),
      ...["$a.transformMapEntry(i, x, {x: i})", "$a.transformMapEntry(i, x, i > 0, {x: i, -i: 0})"],
    ]),
    ...probes({ a: on.maps }, [
      ...methods("$a", "all exists exists_one filter", "k, k == 'a'"),
      ...methods("$a", "all exists existsOne transformMap", "k, v, 2 / v == size(k)"),
      "$a.transformList(k, v, v).sum()",
    ]),
    ...probes({ a: on.nullLists }, [
      "$a.all(x, dyn(x) == null)",
      "$a.exists(x, x > 0)",
      "$a.all(i, x, dyn(x) != null)",
    ]),
  ],

  fields: [
    ...probes({ a: [INT, [1, 1.0000000001]], b: [listOf(INT), [[1], [1.0000000001]]] }, [
      "$a",
      "has($a)",
      "$b",
      "$b.all(x, true)",
      "1 in $b",
    ]),
    ...probes({ a: [formatted("datetime"), ["2024-01-01T00:00:00Z"]], b: [formatted("uuid"), ["0".repeat(32)]] }, [
      "[$a, $b]",
    ]),
    ...probes({ a: on.maps }, [
      "$a",
      "size($a)",
      "$a.a",
      "$a['x-y']",
      "$a.x__dash__y",
      "has($a.constructor)",
      "'__proto__' in $a",
      "'toString' in $a",
      "$a == {'a': 1}",
      "{'a': 1} == $a",
      "dyn(1) in $a",
    ]),
    ...pairs(on.maps, ["$a == $b"]),
    ...probes({ a: nested }, [
      "has($a)",
      "has($a.b)",
      "has($a.b.c)",
      "$a.b.c",
      "has($a.m.k)",
      "$a.m.k",
      "'k' in $a.m",
      "size(dyn($a))",
      "has(self.?a.b.c)",
    ]),
    ...probes(
      {
        a: [
          object(
            Object.fromEntries(["x-y", "a.b/c", "a__b", "namespace", "in", "_", "__dash__"].map((name) => [name, INT])),
          ),
          [{}, { "x-y": 1, "a.b/c": 2, a__b: 3, namespace: 4, in: 5, _: 6 }, { __dash__: 7 }],
        ],
      },
      [
        ...[
          "x__dash__y",
          "a__dot__b__slash__c",
          "a__underscores__b",
          "__namespace__",
          "namespace",
          "__in__",
          "_",
          "__underscores__dash__underscores__",
        ].map((field) => `$a.${field}`),
        "$a == $a",
        "$a.?namespace.hasValue()",
      ],
    ),
  ],

  equality: [
    ...pairs(
      [listOf(nullable(object({ x: INT }))), [[null], [{}], [{ x: 1 }]]],
      [...COLLECTION, "$a[0] == $b[0]", "$a[0] in $b"],
    ),
    ...pairs(
      [setOf(INT), [[], [1], [1, 2], [2, 1], [2, 3]]],
      [
        ...COLLECTION,
        "$a == [1, 1]",
        "[1, 2] == $a",
        "$a + [3, 3]",
        "[1] + $a",
        "[] + $a == [1, 2]",
        "$a.filter(x, true) == $b",
        "[$a].all(s, s + [9] == s + [9])",
      ],
    ),
    ...pairs([setOf(on.SHORT), [["a"], ["b", "a"]]], ["$a + $b == $a + $b", "[$a].all(s, s + $b == s + $b)"]),
    ...pairs(
      [
        setOf(DOUBLE),
        [
          [1, 2],
          [2, 1],
          [0.5, 1.5],
          [1.5, 0.5],
        ],
      ],
      COLLECTION,
    ),
    ...pairs([setOf(formatted("date")), [[], ["2024-01-01"], ["2024-01-02"]]], COLLECTION),
    ...pairs(
      [setOf(object({ x: INT }, { "x-kubernetes-map-type": "atomic" })), [[], [{ x: 1 }], [{ x: 2 }]]],
      [...COLLECTION.slice(0, 4), "$a == $b || true"],
    ),
    ...pairs(
      [mapListOf(["name"], item(on.SHORT, INT)), keyed],
      [...COLLECTION, "$a.map(x, x) == $b", "$a == $b.map(x, x)"],
    ),
    ...pairs([mapListOf(["name", "size"], item(on.SHORT, INT)), keyed], COLLECTION),
    ...pairs(
      [
        mapListOf(["namespace"], { namespace: on.SHORT }),
        [["a"], ["b"], ["a", "b"], ["b", "a"], ["c", "b"]].map((keys) => keys.map((namespace) => ({ namespace }))),
      ],
      COLLECTION,
    ),
    ...pairs([listOf(object(item(on.SHORT, INT))), keyed], [...COLLECTION, "$a[0] in $b", "$a.indexOf($b[0])"]),
    ...pairs([listOf(listOf(INT)), [[], [[]], [[1], [2]]]], [...COLLECTION, "$a + [[3]]"]),
    ...pairs(
      [
        object({ x: nullable(INT), y: nullable(INT) }),
        [{}, { x: null }, { y: null }, { x: 1 }, { y: 1 }, { x: 1, y: null }],
      ],
      between("== !="),
    ),
    ...pairs(
      [
        object({ x: INT }, { "x-kubernetes-preserve-unknown-fields": true }),
        [{}, { x: 1 }, { u: 1 }, { u: [2] }, { v: 1 }, { u: null }],
      ],
      between("== !="),
    ),
    ...pairs(
      [object({ x: { "x-kubernetes-preserve-unknown-fields": true } }), [{}, { x: 1 }, { x: { a: [1] } }, { x: "1" }]],
      between("== !="),
    ),
    ...pairs(
      [object({ x: formatted("byte"), y: { type: "object" } }), [{ x: "YQ==" }, { x: "+w==" }, { y: {} }]],
      [...between("== !="), "[$a] == [$b]"],
    ),
    ...pairs([{ type: "object", additionalProperties: true }, [{}, { x: 1 }, { x: 2 }, { y: 1 }]], between("== !=")),
    ...pairs([mapOf(nullable(INT)), [{}, { x: null }, { y: null }, { x: 1 }]], between("== !=")),
  ],

  optionals: [
    ...probes({ a: nested }, [
      ...[
        "self.?a.b.c",
        "$a.?b.?c",
        "$a.?m.k",
        "$a.m[?'k']",
        "self.?a.l[0]",
        "$a.l.first()",
        "$a.l.last()",
        "$a.?b.c.or($a.?m.k)",
      ].flatMap((value) => [`${value}.hasValue()`, `${value}.value()`, `${value}.orValue(9)`]),
      ...[
        "[?$a.?b.c, ?$a.?m.k, 5]",
        "{?'x': $a.?b.c, 'y': 1}",
        "$a.?l.optMap(x, size(x)).orValue(9)",
        "$a.?l.optFlatMap(x, x[?0]).orValue(9)",
        "optional.of(1) == $a.?b.c",
      ],
      ...[
        "optional.unwrap([$a.?b.c, optional.of(1)])",
        "[$a.?b.c].unwrapOpt()",
        "optional.of(1).orValue($a.b.c)",
        "optional.of(1).or($a.?b.c).value()",
      ],
      ...["$a", "$a.l", "$a.m", "$a.m.k", "$a.b.c"].map((value) => `optional.ofNonZeroValue(${value}).hasValue()`),
    ]),
    ...probes({ a: on.bools }, [
      all(
        [
          "''",
          "'a'",
          "0",
          "0u",
          "0.0",
          "0.0 / 0.0",
          "$a",
          "null",
          "b''",
          "[]",
          "[0]",
          "{}",
          "duration('0')",
          "timestamp(0)",
          "timestamp('0001-01-01T00:00:00Z')",
          "optional.none()",
        ].map((value) => `optional.ofNonZeroValue(${value}).hasValue()`),
      ),
    ]),
  ],
};

// Every function of every library.
import { INT, listOf, STRING } from "../../support/cel.js";
import * as on from "./operands.js";
import { all, between, methods, ordered, pairs, probes } from "./probes.js";

const CLOCK =
  "getFullYear getMonth getDate getDayOfMonth getDayOfWeek getDayOfYear getHours getMinutes getSeconds getMilliseconds";
const FORMATS =
  "dns1123Label dns1123Subdomain dns1035Label dns1123LabelPrefix dns1123SubdomainPrefix dns1035LabelPrefix qualifiedName labelValue uri uuid byte date datetime";
const COLLECTION = [
  "$a == $b",
  "$a != $b",
  "$a + $b",
  "size($a + $b)",
  "$a + $b == $b + $a",
  "[$a] == [$b]",
  "$a in [$b]",
];

export const LIBRARY_PROBES = {
  time: [
    ...probes({ a: on.durationTexts }, [
      "duration($a)",
      "int(duration($a))",
      all(methods("duration($a)", "getHours getMinutes getSeconds getMilliseconds")),
    ]),
    ...probes({ a: on.timeTexts }, ["timestamp($a)", "int(timestamp($a))", all(methods("timestamp($a)", CLOCK))]),
    ...probes({ a: on.dates }, ["$a", "$a + duration('1h')"]),
    ...probes({ a: on.durations, b: on.durations }, ["int($a)", ...between("+ -"), ordered()]),
    ...probes({ a: on.times, b: on.times }, ["$a", "$a - $b", ordered()]),
    ...probes({ a: on.times, b: on.durations }, ["$a + $b", "$b + $a", "$a - $b"]),
    ...probes({ a: on.times, b: on.zones }, [all(methods("$a", CLOCK, "$b"))]),
  ],

  strings: [
    ...probes({ a: on.texts }, [
      "size($a)",
      "$a.size()",
      ...methods("$a", "lowerAscii upperAscii trim"),
      "strings.quote($a)",
    ]),
    ...probes({ a: on.texts, b: on.texts }, ["$a + $b", ordered()]),
    ...probes({ a: on.texts, b: on.parts }, [
      ...methods("$a", "contains startsWith endsWith indexOf lastIndexOf split", "$b"),
      "$a.replace($b, '$&')",
    ]),
    ...probes({ a: on.texts, b: on.parts, c: on.positions }, [
      ...methods("$a", "indexOf lastIndexOf split", "$b, $c"),
      "$a.replace($b, '-', $c)",
    ]),
    ...probes({ a: on.texts, b: on.positions }, [
      "$a.charAt($b)",
      "$a.substring($b)",
      "$a.substring(1, $b)",
      "$a.substring($b, 4)",
    ]),
    ...probes({ a: on.textLists, b: on.parts }, ["$a.join()", "$a.join($b)"]),
  ],

  formatting: [
    ...probes(
      { a: on.doubles },
      ["%s", "%f", "%.0f", "%.2f", "%.20f", "%e", "%.0e", "%.2e", "%.20e"].flatMap((clause) => [
        `'${clause}'.format([$a])`,
        `'${clause}'.format([-$a])`,
      ]),
    ),
    ...probes({ a: on.doubles }, ["'%s %f %e'.format([$a / 0.0, $a / 0.0, -$a / 0.0])", "[$a / 0.0, -$a]"]),
    ...probes({ a: on.ints }, [
      "'%d %b %o %x %X %s 100%%'.format([$a, $a, $a, $a, $a, $a])",
      "'%d %x %s'.format([uint($a), uint($a), [uint($a)]])",
    ]),
    ...probes(
      {
        a: [
          on.SHORT,
          ["%s", "%d", "%f", "%e", "%b", "%o", "%x", "%X", "%.1s", "%.f", "%5d", "%z", "%", "%%", "%s%s", "é"],
        ],
      },
      [
        "1",
        "1u",
        "1.5",
        "'é'",
        "'NaN'",
        "'1.5'",
        "b'a'",
        "true",
        "null",
        "int",
        "duration('1s')",
        "timestamp(0)",
        "[1]",
        "{2: 1, 10: 2}",
        "{true: b'a'}",
        "optional.none()",
        "ip('::1')",
      ].map((value) => `$a.format([dyn(${value})])`),
    ),
  ],

  regexes: probes({ a: [STRING, ["", "a", "baab", "a1b22\nc", "é😀"]], b: [INT, [-1, 0, 1, 2]] }, [
    all("$a.matches('^(a|' + 'b)' + 'a')", "$a.findAll('[0-' + ('9]' + '+'))"),
    ...["a*", "^a|b$", "[0-9]+", "(?m)^.", "", "\\\\b", "(?i)É.", "a+?"].flatMap((regex) => [
      all(
        `$a.matches('${regex}')`,
        `matches($a, '${regex}')`,
        `$a.find('${regex}')`,
        `$a.findAll('${regex}')`,
        `$a.findAll('${regex}', $b)`,
      ),
    ]),
  ]),

  lists: [
    ...[on.intLists, on.textLists, on.doubleLists, on.durationLists, on.nullLists].flatMap((a) => [
      ...probes({ a }, [
        "$a",
        ...methods("$a", "size isSorted min max"),
        "$a.indexOf($a[size($a) - 1])",
        "$a.lastIndexOf($a[0])",
      ]),
      ...pairs(a, [
        ...COLLECTION,
        "$a.map(x, x) == $b",
        "$a.map(x, x) + $b",
        "$a[0] in $b",
        ...methods("sets", "contains intersects equivalent", "$a, $b"),
      ]),
    ]),
    ...[on.intLists, on.doubleLists, on.durationLists, on.nullLists].flatMap((a) =>
      probes(
        { a },
        [
          "$a",
          "$a.filter(x, false)",
          "$a.map(x, x + x)",
          "[$a].map(x, x.sum())",
          "$a.transformList(i, x, x)",
          "(true ? [] : $a)",
          "[self.?a.orValue([])[0]]",
        ].map((list) => `[${list}.sum()]`),
      ),
    ),
    ...probes(
      { a: on.intLists },
      ["double(x) / 2.0", "uint(x)", "duration('1s')", "timestamp(x) - timestamp(0)", "1.5"].map((body) =>
        all(`type($a.map(x, ${body}).sum())`),
      ),
    ),
    ...probes({ a: on.intLists, b: on.positions }, ["$a[$b]", "$a[?$b].orValue(9)", "$b in $a", "$a.indexOf($b)"]),
    ...probes({ a: on.doubleLists }, methods("[1.0, 0.0 / 0.0, $a[0]]", "isSorted min max")),
  ],

  quantities: [
    ...probes({ a: on.quantityTexts }, [
      "isQuantity($a)",
      "sign(quantity($a))",
      ...methods("quantity($a)", "isInteger asInteger"),
      "string(quantity($a).asApproximateFloat())",
    ]),
    ...probes({ a: on.quantities, b: on.quantities }, [
      all(
        methods("quantity($a)", "compareTo isLessThan isGreaterThan", "quantity($b)"),
        "quantity($a) == quantity($b)",
      ),
      ...methods("quantity($a)", "add sub", "quantity($b)").flatMap((sum) => [
        `${sum}.asInteger()`,
        `string(${sum}.asApproximateFloat())`,
      ]),
    ]),
    ...probes(
      { a: on.quantities, b: on.ints },
      methods("quantity($a)", "add sub", "$b").flatMap((sum) => [`${sum}.asInteger()`, `sign(${sum})`]),
    ),
  ],

  versions: [
    ...probes({ a: on.versionTexts }, [
      "isSemver($a)",
      "isSemver($a, true)",
      "isSemver($a, false)",
      all(methods("semver($a)", "major minor patch")),
      all(methods("semver($a, true)", "major minor patch")),
    ]),
    ...probes({ a: on.versions, b: on.versions }, [
      all(methods("semver($a)", "compareTo isLessThan isGreaterThan", "semver($b)"), "semver($a) == semver($b)"),
    ]),
  ],

  networks: [
    ...probes({ a: on.addresses }, [
      "isIP($a)",
      "ip.isCanonical($a)",
      "string(ip($a))",
      "ip($a) == ip('2001:db8::1')",
      all(methods("ip($a)", "family isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast")),
    ]),
    ...probes({ a: on.ranges }, [
      "isCIDR($a)",
      all(
        "string(cidr($a))",
        "string(cidr($a).ip())",
        "string(cidr($a).masked())",
        "cidr($a).prefixLength()",
        "cidr($a) == cidr($a).masked()",
      ),
    ]),
    ...probes({ a: on.ranges, b: on.ranges }, ["cidr($a).containsCIDR($b)", "cidr($a).containsCIDR(cidr($b))"]),
    ...probes({ a: [STRING, ["0.0.0.0/0", "10.0.0.1/16", "::/0", "2001:db8::/127"]], b: on.addresses }, [
      "cidr($a).containsIP($b)",
      "cidr($a).containsIP(ip($b))",
    ]),
  ],

  urls: [
    ...probes({ a: on.urls }, [
      "isURL($a)",
      ...methods("url($a)", "getScheme getHost getHostname getPort getEscapedPath getQuery"),
    ]),
    ...pairs(
      [STRING, ["http://a/b c", "HTTP://a/b%20c", "http://A/b%20c", "http://a/b c?", "http://a/b c#"]],
      ["url($a) == url($b)"],
    ),
  ],

  formats: [
    ...probes(
      { a: on.names },
      FORMATS.split(" ").map((name) => `size(format.${name}().validate($a).orValue([]))`),
    ),
    ...probes({ a: [STRING, [...FORMATS.split(" "), "", "UUID", "constructor"]] }, [
      "format.named($a).value().validate('a').hasValue()",
      "format.named($a).value() == format.uuid()",
    ]),
  ],
};

/** A 1.34 server runs these in stored CRDs, and refuses them in new ones. */
export const STORED_PROBES = [
  ...[on.intLists, on.textLists, on.doubleLists, on.durationLists, on.nullLists].flatMap((a) =>
    probes({ a }, methods("$a", "sort distinct reverse")),
  ),
  ...probes({ a: on.intLists, b: on.positions }, [
    "$a.slice($b, 2)",
    "$a.slice(1, $b)",
    "lists.range($b)",
    "$a.sortBy(x, $b / x)",
    "$a.sortBy(x, -x)",
  ]),
  ...probes({ a: [listOf(listOf(listOf(INT))), [[], [[]], [[[1], []], [[2, 3]]]]], b: on.positions }, [
    "$a.flatten()",
    "$a.flatten($b)",
    "$a.distinct()",
  ]),
  ...probes({ a: on.mixed, b: on.mixed }, ["[$a, $b].sort()", "[$a, $b].distinct()", "[$a, dyn([$b])].flatten()"]),
];

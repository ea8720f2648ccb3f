import { describe, expect, test } from "@jest/globals";
import { outcome } from "./support.js";

describe("expressions", () => {
  test.each([
    ["7 / -2", "-3"],
    ["-7 % 2", "-1"],
    ["9007199254740993 - 9007199254740992", "1"],
    ["3u * 2u", "6u"],
    ["1.0 / 0.0", "double('Inf')"],
    ["[1 < 1.5, 2u > 1, dyn(1) == 1.0, 0.0 / 0.0 == 0.0 / 0.0]", "[true, true, true, false]"],
    [String.raw`'\uffff' < '😀'`, "true"],
    ["[1 / 0 > 0 || true, 1 / 0 > 0 && false]", "[true, false]"],
    ["[[0, 1].exists(x, 1 / x == 1), [0, 2].all(x, 2 / x == 2)]", "[true, false]"],
    ["[1, 2, 3].map(x, x > 1, x * 2).filter(x, x < 6)", "[4]"],
    ["[[1, 2].exists_one(x, x > 0), [1, 2].exists_one(x, x > 1)]", "[false, true]"],
    ["[[1], [2]].map(x, x.map(x, x + 1) + x)", "[[2, 1], [3, 2]]"],
    ["{'a': 1, 'b': 2}.transformMap(k, v, v > 1, k + k)", "{'b': 'bb'}"],
    ["['a', 'b'].transformMapEntry(i, x, {x: i})", "{'b': 1, 'a': 0}"],
    ["[?{'a': 1}.?b.c, ?[5][?0], ?[].first()]", "[5]"],
    ["optional.none().or(optional.of(2)).optMap(x, x + 1).orValue(1 / 0)", "3"],
    ["[type(1), type('a'), type(timestamp(0))]", "[int, string, google.protobuf.Timestamp]"],
    ["[string(1e6), string(0.25), string(duration('1m1ms')), string(b'é')]", "['1e+06', '0.25', '60.001s', 'é']"],
    ["[int(-1.9), int('+7'), size('é😀'), size(bytes('é😀'))]", "[-1, 7, 2, 6]"],
    ["string(timestamp('2024-02-28T23:00:00.50+01:00') + duration('2h'))", "'2024-02-29T01:00:00.5+01:00'"],
    ["timestamp('2024-07-01T03:00:00Z').getHours('America/New_York')", "23"],
    ["[timestamp('2024-12-31T23:00:00Z').getDayOfYear(), timestamp(0).getDayOfWeek('-01:00')]", "[365, 3]"],
    ["['a😀b'.charAt(2), 'a😀b'.substring(1, 2), ' É a '.trim().lowerAscii()]", "['b', '😀', 'É a']"],
    ["['😀aa'.indexOf('a'), '😀aa'.lastIndexOf('a'), 'a'.indexOf('b')]", "[1, 2, -1]"],
    ["'a,b,c'.split(',', 2) + ['aaa'.replace('a', '$&', 2), ['a', 'b'].join('-')]", "['a', 'b,c', '$&$&a', 'a-b']"],
    ["'%s %d %.2f %x'.format([['a'], 3, 1234.125, 'hi'])", `'["a"] 3 1,234.12 6869'`],
    ["'a1b22'.findAll('[0-9]+') + ['ab'.find('c')]", "['1', '22', '']"],
    ["[[3, 1, 2].min(), [3, 1, 2].max(), [3, 1, 2].sum(), [3, 1, 3].lastIndexOf(3)]", "[1, 3, 6, 2]"],
    ["[1].filter(x, false).map(x, double(x)).sum() + 0.5", "0.5"],
    ["[[3, 1], [1, 2]].flatten().distinct().sort().reverse().slice(0, 2)", "[3, 2]"],
    ["lists.range(3).sortBy(x, -x)", "[2, 1, 0]"],
    ["[sets.contains([1, 2], [2, 2]), sets.equivalent([1], [1, 2]), sets.intersects([1], [])]", "[true, false, false]"],
    ["[url('https://[::1]:80/a b').getHostname(), url('/a b#c').getEscapedPath()]", "['::1', '/a%20b']"],
    ["url('/?a=1&a=%20&b').getQuery()", "{'a': ['1', ' '], 'b': ['']}"],
    ["quantity('1Ki').add(quantity('1k')).sub(24)", "quantity('2e3')"],
    ["[quantity('1k').isInteger(), quantity('1000m').isInteger(), isQuantity('1K')]", "[true, false, false]"],
    ["string(ip('2001:0DB8:0:0:1:0:0:1'))", "'2001:db8::1:0:0:1'"],
    ["[cidr('10.0.0.9/8').containsIP('10.1.1.1'), cidr('10.0.0.0/8').containsCIDR('10.0.0.0/7')]", "[true, false]"],
    ["[semver('1.0.0-2').compareTo(semver('1.0.0-11')), semver('v1.02', true).minor()]", "[-1, 2]"],
    [
      "[format.dns1123Label().validate('a-').hasValue(), format.dns1123LabelPrefix().validate('a-').hasValue()]",
      "[true, false]",
    ],
  ])("%s is %s", (expression, expected) => {
    expect(outcome(`(${expression}) == ${expected}`)).toBe("true");
    expect(outcome(`(${expression}) != ${expected}`)).toBe("false");
  });

  test.each([
    ["9223372036854775807 + 1", "integer overflow"],
    ["-9223372036854775808 % -1", "integer overflow"],
    ["0u - 1u", "unsigned integer overflow"],
    ["1 / 0 > 0 || false", "division by zero"],
    ["[1][1]", "index out of bounds: 1"],
    ["{'a': 1}.constructor", "no such key: constructor"],
    ["{'a': 1}[dyn(duration('1s'))]", "a value of type duration cannot be an index or a key"],
    ["dyn('a') < 1", "no such overload"],
    ["optional.none().value()", "optional.none() dereference"],
    ["timestamp('9999-12-31T23:59:59Z') + duration('1s')", "timestamp overflow"],
    ["timestamp(0).getHours('utc')", "unknown time zone utc"],
    ["'a'.substring(2)", "index out of range: 2"],
    ["[].min()", "min called on empty list"],
    ["ip('::ffff:1.2.3.4')", "not an IP address, such as 10.0.0.1 or fd00::1"],
  ])("%s is an error", (expression, message) => {
    expect(outcome(`[${expression}].size() == 1`)).toBe(message);
  });
});

describe("the schema types the data", () => {
  const record = (properties) => ({ type: "object", properties });
  const text = (format) => ({ type: "string", format });
  const set = { type: "array", items: "integer", listType: "set" };
  const mapList = {
    type: "array",
    items: record({ key: "string", size: "integer" }),
    listType: "map",
    mapKeys: ["key"],
  };
  const [a1, a2, b1] = [
    { key: "a", size: 1 },
    { key: "a", size: 2 },
    { key: "b", size: 1 },
  ];
  const several = (items) => ({ type: "array", items });

  test.each([
    ["self / 2.0 == 1.5", 3, { type: "number" }, "true"],
    ["self % 2 == 1", 2n ** 53n + 1n, { type: "integer" }, "true"],
    ["self > 0", 1.5, { type: "integer" }, "invalid data, expected an int"],
    ["self > 1", "50%", { type: "intOrString" }, "no such overload"],
    ["self == duration('49h')", "2 days 1h", text("duration"), "true"],
    ["self[0] < self[1]", ["2024-01-01T01:00:00+02:00", "2024-01-01T00:00:00Z"], several(text("date-time")), "true"],
    ["self == b'hi'", "aGk=", text("byte"), "true"],
    ["size(self) == 1", "+w==", text("byte"), "Invalid byte formatted string"],
    ["self.sum() < duration('1s')", [], several(text("duration")), "true"],
    ["self.a__dash__b + self.__in__ == 3", { "a-b": 1, in: 2 }, record({ "a-b": "integer", in: "integer" }), "true"],
    ["has(self.a)", { a: null }, record({ a: { type: "integer", nullable: true } }), "false"],
    [
      "self['a-b'] == null",
      { "a-b": null },
      { type: "object", additionalProperties: { type: "integer", nullable: true } },
      "true",
    ],
    ["self == [2, 1]", [1, 2], set, "true"],
    ["[2, 1] == self", [1, 2], set, "false"],
    ["[1, 2, 3] == self + [2, 3]", [1, 2], set, "true"],
    [
      "self[0] == self[1]",
      [
        [a1, b1],
        [b1, a1],
      ],
      several(mapList),
      "true",
    ],
    ["(self[0] + self[1]).map(x, x.size) == [2, 1]", [[a1, b1], [a2]], several(mapList), "true"],
  ])("%s", (rule, value, schema, expected) => {
    expect(outcome(rule, value, schema)).toBe(expected);
  });
});

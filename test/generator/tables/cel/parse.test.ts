import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { celPartsOf, compileRule, parseCel, uncheckedReason } from "../../../../generator/tables/cel/index.js";
import { CEL_MODULES } from "../../../../runtime/cel/all.js";

describe("parseCel", () => {
  test.each([
    ["self.a.b == 'x'", ["==", "self.a.b", "'x'"]],
    ["a || b && c || d", ["||", "a", ["&&", "b", "c"], "d"]],
    ["1 - 2 - 3 * -4", ["-", ["-", 1, 2], ["*", 3, -4]]],
    ["a ? b : c ? d : e", ["?:", "a", "b", ["?:", "c", "d", "e"]]],
    ["!!a != !b", ["!=", "a", ["!", "b"]]],
    ["-a in [1, ?b,]", ["in", ["-", "a"], ["@list", 1, ["?", "b"]]]],
    ["{'k': 1, ?'l': b}", ["@map", "'k'", 1, "'l'", ["?", "b"]]],
    ["a.?b[?0][c].d.e", [".", ["[]", ["[?]", [".?", "a", "b"], 0], "c"], "d.e"]],
    ["a.namespace.f(1)", [".f", "a.namespace", 1]],
    ["sets.contains(a, b)", ["sets.contains", "a", "b"]],
    ["sets.size()", [".size", "sets"]],
    [".a // why\n", "a"],
    [
      "[null, true, 0x1F, 7u, 1e3, -.5]",
      ["@list", null, true, 31, { uint: "7" }, { double: "1e3" }, { double: "-.5" }],
    ],
    ["-9223372036854775808", { int: "-9223372036854775808" }],
    [String.raw`"\n\x41\101\u00e9\U0001F600'"`, "'\nAAé😀''"],
    [String.raw`r'\n'`, String.raw`'\n'`],
    ["'''a\r\n'b'''", "'a\n'b'"],
    [String.raw`b'é\xff'`, { bytes: "\xc3\xa9\xff" }],
  ])("reads %s", (source, expected) => {
    expect(parseCel(source)).toEqual(expected);
  });

  test.each([
    ["", "expected a value but found the end at column 1"],
    ["self.a = 1", 'unexpected character "=" at column 8'],
    ["self.a 1", 'expected an operator but found "1" at column 8'],
    ["size(self\n  && 'a' 'b'", 'expected ")" but found a string at line 2, column 10'],
    ["f(1,)", 'expected a value but found ")"'],
    ["self.in", 'expected a field name but found "in"'],
    ["namespace == 1", '"namespace" is a reserved word'],
    ["'a\nb'", "unclosed string"],
    [String.raw`'\d'`, "invalid escape sequence at column 2"],
    [String.raw`'\ud800'`, "invalid escape sequence"],
    ["9223372036854775808", "out of range"],
    ["18446744073709551616u", "out of range"],
    ["1e999", "out of range"],
  ])("refuses %j", (source, message) => {
    expect(() => parseCel(source)).toThrow(message);
  });

  test.each([
    ["parentheses", (depth) => `${"(".repeat(depth)}1${")".repeat(depth)}`],
    ["lists", (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`],
    ["sums", (depth) => `1${"+1".repeat(depth)}`],
    ["calls", (depth) => `a${".f()".repeat(depth)}`],
    ["conditions", (depth) => `${"a?b:".repeat(depth)}c`],
  ])("takes %s as deep as the server does, and refuses far deeper ones", (_, nest) => {
    expect(() => parseCel(nest(250))).not.toThrow();
    expect(() => parseCel(nest(20_000))).toThrow("nested more than 250 levels deep");
  });

  test("limits the length, and nothing else, of a flat expression", () => {
    expect(parseCel(`a${"||a".repeat(30_000)}`)).toHaveLength(30_002);
    expect(() => parseCel(`a${"||a".repeat(40_000)}`)).toThrow("longer than 100000 characters");
  });

  test("gives plain data or a plain Error for any text", () => {
    const token = fc.constantFrom(
      ..."self x 1 1u .5 'a' b' r\" \\ ( ) [ ] { } . , ? : ! - && == in has all matches null //".split(" "),
    );
    const source = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.array(token, { maxLength: 12 }).map((tokens) => tokens.join("")),
    );
    const property = fc.property(source, (rule) => {
      let compiled;
      try {
        compiled = compileRule({ rule });
      } catch (error) {
        return error.name === "Error";
      }
      expect(JSON.parse(JSON.stringify(compiled))).toEqual(compiled);
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});

describe("compileRule", () => {
  test("keeps what the runtime needs, and gives equal rules one object", () => {
    const rule = {
      rule: " self >= oldSelf.orValue(0)\n",
      message: "too low ",
      messageExpression: "'low'",
      reason: "Forbidden",
      fieldPath: String.raw`.a['b.\'c']`,
      optionalOldSelf: true,
    };
    expect(compileRule(rule)).toEqual({
      test: [">=", "self", [".orValue", "oldSelf", 0]],
      message: "too low",
      messageExpression: "'low'",
      reason: "Forbidden",
      fieldPath: ["a", "b.'c"],
      transition: true,
      optionalOldSelf: true,
    });
    expect(compileRule({ ...rule })).toBe(compileRule(rule));
  });

  test("keeps the rule's text where no message stands in for it", () => {
    expect(compileRule({ rule: " self > 0\n" })).toEqual({ rule: "self > 0", test: [">", "self", 0] });
  });

  test.each([
    [{ rule: "self.matches('(')" }, 'the regex "(" is invalid'],
    [{ rule: "has(self)" }, "has() needs a field selection"],
    [{ rule: "self.all(x.y, true)" }, "the variable of all() must be a simple name"],
    [{ rule: "self.all(x, x, true)" }, "the variables of all() must differ"],
    [{ rule: "true", messageExpression: "'a' +" }, "in messageExpression, expected a value"],
    [{ rule: "true", fieldPath: ".a[0]" }, 'the fieldPath ".a[0]"'],
  ])("refuses %j", (rule, message) => {
    expect(() => compileRule(rule)).toThrow(message);
  });

  test.each([
    ["self.a.matches(self.b)", "the pattern given to matches() is not a literal"],
    ["self.findAll('a' + self) == []", "the pattern given to findAll() is not a literal"],
    ["self.isTeapot()", "it calls isTeapot()"],
    ["self.charAt(1, 2) == ''", "it calls charAt()"],
    ["math.greatest(self) > 1", "it calls math.greatest()"],
    ["authorizer.path('/').check('get').allowed()", "it calls allowed()"],
    ["self.all(x, true) && x", "it reads x"],
    ["self == Object.spec{a: 1}", "it builds a Object.spec message"],
  ])("says why %s cannot be checked", (rule, reason) => {
    const compiled = compileRule({ rule });
    expect(uncheckedReason(compiled)).toContain(reason);
    expect(compiled.test).toBeUndefined();
  });

  test("checks a rule whose messageExpression alone cannot be evaluated", () => {
    expect(compileRule({ rule: "self", messageExpression: "self.shout()" })).toEqual({ rule: "self", test: "self" });
  });
});

describe("celPartsOf", () => {
  test.each([
    ["!has(self.a) || self.?b == self.c && 'x' in self.d.filter(x, size(x) > 1)", []],
    ["self.matches('a')", ["celRegex"]],
    ["self.all(k, v, true)", ["celTwoVariable"]],
    ["self.indexOf('a') > 0", ["celLists", "celStrings"]],
    ["quantity(self).isLessThan(quantity('1'))", ["celQuantity"]],
    ["semver(self).compareTo(semver('1.0.0')) > 0", ["celSemver"]],
    ["string(self) == ''", ["celConversions"]],
    ["cidr(self).ip().family() == 4", ["celCidr", "celIp"]],
    ["format.uuid().validate(self).hasValue()", ["celNamedFormats", "celOptionals"]],
    ["self.isTeapot() && isIP(self)", []],
  ])("of %s", (rule, libraries) => {
    const names = celPartsOf(compileRule({ rule })).map(({ name }) => name);
    expect(names.sort()).toEqual([...libraries, "celRules"].sort());
  });

  test("includes what a messageExpression calls", () => {
    const parts = celPartsOf(compileRule({ rule: "false", messageExpression: "'%d'.format([self])" }));
    expect(parts).toContainEqual({ module: "cel/libraries/string-format", name: "celStringFormat" });
  });

  test.each(CEL_MODULES)("$module exports $name", async ({ module, name, part }) => {
    expect((await import(`../../../../runtime/${module}.js`))[name]).toBe(part);
  });
});

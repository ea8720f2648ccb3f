import { describe, expect, test } from "@jest/globals";
import { jsonPatch } from "../../runtime/patch.js";
import { getAt, rootPointer, setAt, toJsonPointer } from "../../runtime/pointer.js";

const awkward = {
  type: "object",
  properties: { at: "string", last: "string", then: "string", ["__proto__"]: "string" },
};
const tree = { type: "object", properties: { last: "string", children: { type: "array", items: () => tree } } };
const pointer = rootPointer({
  type: "object",
  properties: {
    metadata: { type: "object", metadata: "object" },
    awkward,
    list: { type: "array", items: awkward },
    map: { type: "object", additionalProperties: awkward },
    either: { union: true, oneOf: ["string", awkward] },
    tree,
  },
});

describe("toJsonPointer", () => {
  test.each([
    ["", () => pointer],
    ["/awkward/at", () => pointer.awkward.at],
    ["/awkward/last", () => pointer.awkward.last],
    ["/awkward/__proto__", () => pointer.awkward.__proto__],
    ["/list/0/then", () => pointer.list.at(0).then],
    ["/list/-", () => pointer.list.last],
    ["/map/a~1b~0c/last", () => pointer.map.at("a/b~c").last],
    ["/either/last", () => pointer.either.last],
    ["/tree/children/1/children/2/last", () => pointer.tree.children.at(1).children.at(2).last],
    ["/metadata/finalizers/-", () => pointer.metadata.finalizers.last],
    ["/metadata/ownerReferences/0/name", () => pointer.metadata.ownerReferences.at(0).name],
    ["/metadata/labels/last", () => pointer.metadata.labels.at("last")],
  ])("%j", (expected, make) => {
    expect(toJsonPointer(make())).toBe(expected);
  });

  test.each([-1, 0.5, NaN, undefined])("at(%s) is refused", (index) => {
    expect(() => pointer.list.at(index)).toThrow(/an index from 0/);
  });

  test("text is not a pointer", () => {
    expect(() => toJsonPointer("/spec")).toThrow(/Expected a pointer/);
  });

  test("awaiting a pointer gives it back", async () => {
    expect(toJsonPointer(await pointer.awkward)).toBe("/awkward");
  });
});

describe("getAt", () => {
  test("reads fields, items and the last item", () => {
    const object = { list: [{ at: "a" }, { at: "b" }], map: { "-": { at: "c" } } };
    expect(getAt(object, pointer.list.at(0).at)).toBe("a");
    expect(getAt(object, pointer.list.last.at)).toBe("b");
    expect(getAt(object, pointer.map.at("-").at)).toBe("c");
  });

  test("gives undefined for what is absent or inherited", () => {
    expect(getAt({ list: null }, pointer.list.at(3).at)).toBeUndefined();
    expect(getAt({ map: {} }, pointer.map.at("constructor"))).toBeUndefined();
    expect(getAt({ awkward: {} }, pointer.awkward.__proto__)).toBeUndefined();
  });
});

describe("setAt", () => {
  const two = () => ({ list: [{ at: "a" }, { at: "b" }] });

  test.each([
    ["creates parents", {}, () => pointer.list.at(0).at, "a", { list: [{ at: "a" }] }],
    ["replaces null", { map: null }, () => pointer.map.at("0"), {}, { map: { 0: {} } }],
    ["replaces an item", two(), () => pointer.list.at(1), {}, { list: [{ at: "a" }, {}] }],
    ["appends", two(), () => pointer.list.last, {}, { list: [...two().list, {}] }],
    ["removes a field", two(), () => pointer.list.last.at, undefined, { list: [{ at: "a" }, {}] }],
    ["removes an item", two(), () => pointer.list.at(0), undefined, { list: [{ at: "b" }] }],
    ["removes nothing", {}, () => pointer.list.at(5).at, undefined, {}],
  ])("%s", (_name, object, make, value, expected) => {
    const before = JSON.stringify(object);
    expect(setAt(object, make(), value)).toStrictEqual(expected);
    expect(JSON.stringify(object)).toBe(before);
  });

  test("leaves no gap in a list", () => {
    expect(() => setAt(two(), pointer.list.at(3), {})).toThrow("Cannot set /list/3");
  });

  test("writes __proto__ as a field", () => {
    const result = setAt({}, pointer.map.at("__proto__").at, "a");
    expect(JSON.stringify(result)).toBe('{"map":{"__proto__":{"at":"a"}}}');
    expect({}.at).toBeUndefined();
  });
});

describe("jsonPatch", () => {
  const { list, awkward: fields } = pointer;

  test("builds every operation, in order", () => {
    const patch = jsonPatch({ pointer })
      .test(fields.at, "a")
      .add(list.last, { at: "b" })
      .replace(fields.last, null)
      .copy(list.at(0), list.last)
      .move(fields.at, fields.then)
      .remove(list.at(0));
    expect(patch.build()).toStrictEqual([
      { op: "test", path: "/awkward/at", value: "a" },
      { op: "add", path: "/list/-", value: { at: "b" } },
      { op: "replace", path: "/awkward/last", value: null },
      { op: "copy", from: "/list/0", path: "/list/-" },
      { op: "move", from: "/awkward/at", path: "/awkward/then" },
      { op: "remove", path: "/list/0" },
    ]);
  });

  test("shares nothing with its values, its branches or what it built", () => {
    const value = { at: "a" };
    const base = jsonPatch({ pointer }).add(fields, value);
    value.at = "changed";
    base.remove(list);
    base.build()[0].value.at = "changed";
    expect(base.build()).toEqual([{ op: "add", path: "/awkward", value: { at: "a" } }]);
  });

  test("takes `last` only as a place to append, and a key `-` anywhere", () => {
    const patch = jsonPatch({ pointer });
    expect(() => patch.remove(list.last)).toThrow("Cannot patch /list/-:");
    expect(() => patch.replace(list.last, {})).toThrow("Use at(index)");
    expect(() => patch.add(list.last.at, "a")).toThrow("Cannot patch /list/-/at:");
    expect(() => patch.move(list.last, list.at(0))).toThrow(RangeError);
    expect(patch.remove(pointer.map.at("-")).build()).toEqual([{ op: "remove", path: "/map/-" }]);
  });

  test("refuses an undefined value", () => {
    expect(() => jsonPatch({ pointer }).replace(fields.at, undefined)).toThrow(/use remove/);
  });
});

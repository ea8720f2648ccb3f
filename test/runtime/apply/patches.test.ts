// Each expected value here is what kube-apiserver 1.34.3 gives. test/apiserver/testing compares with the server itself.
import { expect, test } from "@jest/globals";
import {
  applyJsonPatch,
  applyMergePatch,
  atomicFieldsOf,
  mergeApplied,
  PatchError,
} from "../../../runtime/apply/index.js";
import { shapeOf } from "../../../runtime/apply/shape.js";
import { strategicMerge } from "../../../runtime/apply/strategic-merge.js";
import { kindOf } from "../../support/cluster.js";

const [gadget, pod] = ["Gadget", "Pod"].map((name) => kindOf(name)["~table"]());

test.each([
  [{ op: "add", path: "/a/-", value: 3 }, { a: [1, 2, 3] }],
  [{ op: "add", path: "/a/0", value: 3 }, { a: [3, 1, 2] }],
  [{ op: "remove", path: "/a/-1" }, { a: [1] }],
  [
    { op: "replace", path: "/b~1c", value: 3 },
    { a: [1, 2], "b/c": 3 },
  ],
  [
    { op: "move", from: "/a/0", path: "/b" },
    { a: [2], b: 1 },
  ],
  [
    { op: "copy", from: "/a", path: "/b" },
    { a: [1, 2], b: [1, 2] },
  ],
  [{ op: "test", path: "/b", value: null }, { a: [1, 2] }],
])("a JSON Patch of %j", (operation, expected) => {
  expect(applyJsonPatch(Object.freeze({ a: Object.freeze([1, 2]) }), [operation])).toEqual(expected);
});

test.each([
  { op: "add", path: "/a/3", value: 3 },
  { op: "add", path: "/b/c", value: 3 },
  { op: "add", path: "/__proto__/c", value: 3 },
  { op: "remove", path: "/b" },
  { op: "test", path: "/a", value: [2, 1] },
  { op: "append", path: "/a" },
])("a JSON Patch of %j fails", (operation) => {
  expect(() => applyJsonPatch({ a: [1, 2] }, [operation])).toThrow(PatchError);
});

test("a JSON Patch cannot double an object without end", () => {
  const doublings = Array(60).fill({ op: "copy", from: "/a", path: "/a/-" });
  expect(() => applyJsonPatch({ a: ["x".repeat(1000)] }, doublings)).toThrow("copies too much");
});

test("a merge patch removes by null and sets lists whole", () => {
  expect(applyMergePatch({ a: { b: 1, c: 2 }, d: [1] }, { a: { b: null }, d: [2], e: { f: null } })).toEqual({
    a: { c: 2 },
    d: [2],
    e: {},
  });
});

test.each([
  [{ containers: [{ name: "b" }] }, "abc"],
  [{ containers: [{ name: "x" }] }, "xabc"],
  [{ containers: [{ name: "b", $patch: "delete" }] }, "ac"],
  [{ containers: [{ name: "x" }, { $patch: "replace" }] }, "x"],
  [{ "$setElementOrder/containers": [{ name: "c" }, { name: "a" }] }, "bca"],
])("a strategic merge of %j", (spec, expected) => {
  const stored = { spec: { containers: [..."abc"].map((name) => ({ name })) } };
  expect(
    strategicMerge(shapeOf(pod), stored, { spec })
      .spec.containers.map(({ name }) => name)
      .join(""),
  ).toBe(expected);
});

test("an apply merges by the schema's keys and keeps its own order", () => {
  const live = {
    spec: {
      tags: ["a", "b", "c"],
      args: ["a"],
      selector: { a: "x" },
      ports: [{ port: 1, protocol: "TCP", name: "x" }],
    },
  };
  const config = {
    spec: { tags: ["c", "d", "a"], args: ["b"], selector: { b: "y" }, ports: [{ port: 1, hosts: ["h"] }] },
  };
  expect(mergeApplied(gadget, live, config).spec).toEqual({
    ...config.spec,
    tags: ["b", "c", "d", "a"],
    ports: [{ port: 1, protocol: "TCP", name: "x", hosts: ["h"] }],
  });
  expect(atomicFieldsOf(gadget, config)).toEqual([".spec.args", ".spec.selector"]);
  expect(() => mergeApplied(gadget, live, { spec: { tags: ["a", "a"] } })).toThrow(
    '.spec.tags: duplicate entries for key [="a"]',
  );
});

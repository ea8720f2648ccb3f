import { expect, test } from "@jest/globals";
import { kindRefTo, refTo } from "../../runtime/references.js";

const topic = { apiVersion: "example.com/v1", kind: "Topic", metadata: { name: "a", namespace: "shop" } };
const node = { apiVersion: "v1", kind: "Node", metadata: { name: "b" } };

test.each([
  [refTo(topic), { name: "a", namespace: "shop" }],
  [refTo(topic, { namespace: true }), { name: "a", namespace: "shop" }],
  [refTo(topic, { namespace: false }), { name: "a" }],
  [refTo(node), { name: "b" }],
  [[node, topic].map(refTo)[1], { name: "a", namespace: "shop" }],
  [kindRefTo(topic), { kind: "Topic", name: "a", namespace: "shop" }],
  [kindRefTo({ ...topic, kind: "ProviderConfig" }), { kind: "ProviderConfig", name: "a" }],
  [kindRefTo(topic, { groupAs: "group", namespace: false }), { group: "example.com", kind: "Topic", name: "a" }],
  [kindRefTo(node, { groupAs: "apiGroup" }), { apiGroup: "", kind: "Node", name: "b" }],
  [kindRefTo(node, { groupAs: "apiVersion" }), { apiVersion: "v1", kind: "Node", name: "b" }],
])("%j", (reference, expected) => {
  expect(reference).toStrictEqual(expected);
});

test("an object must have what the reference needs", () => {
  expect(() => refTo({ ...node, metadata: { generateName: "b-" } })).toThrow("Node: it has no metadata.name");
  expect(() => refTo(node, { namespace: true })).toThrow("no metadata.namespace");
  expect(() => kindRefTo({ metadata: { name: "b" } })).toThrow("lacks apiVersion or kind");
});

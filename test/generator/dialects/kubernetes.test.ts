import { expect, test } from "@jest/globals";
import { deprecationIn } from "../../../generator/dialects/descriptions/deprecation.js";
import { crd, fieldAt, list, loadFirst, loadSample, notesAt, object, referenceAt, text } from "./support.js";

const rule = (source) => ({ "x-kubernetes-validations": [{ rule: source }] });

test.each([
  ["The size. Deprecated: use `capacity`.", "Use `capacity`."],
  ["The size\nDeprecated: prefer another, i.e. `capacity`.", "Prefer another, i.e. `capacity`."],
  ["DEPRECATED. Use `capacity` instead. The size.", "Use `capacity` instead."],
  ["Optional. [Deprecated] The size.", "Avoid it in new manifests."],
  ["The size. disk_size is deprecated and will be removed.", "disk_size is deprecated and will be removed."],
  ["The size. disk_type is deprecated.", undefined],
  ["One of ALPHA, GA, DEPRECATED.", undefined],
  ["The size. This field is planned to be deprecated.", undefined],
  ["SMALL: one disk. (Deprecated) LARGE: two.", undefined],
])("%j is read as %j", (description, expected) => {
  expect(deprecationIn(description, "diskSize")).toBe(expected);
});

test("a version that its description deprecates", async () => {
  const description = "A widget. Deprecated: use v2.";
  const { resource } = await loadFirst([crd("example.com/Widget", undefined, { description })]);
  expect(resource.deprecated).toBe("example.com/v1 Widget is deprecated. Use v2.");
});

test("only a rule that forbids every change makes a field immutable", async () => {
  const properties = {
    own: { ...text(), ...rule("self == oldSelf") },
    reversed: { ...text(), ...rule("oldSelf==self") },
    loose: { ...text(), ...rule("self == oldSelf || oldSelf == ''") },
    byParent: text(),
  };
  const spec = object(properties, rule("self.byParent == oldSelf.byParent"));
  const definition = await loadFirst([crd("example.com/Widget", spec)]);
  const immutable = Object.keys(properties).filter((name) => fieldAt(definition, `spec.${name}`).immutable);
  expect(immutable).toEqual(["own", "reversed", "byParent"]);
});

test("selectors and conditions are explained", async () => {
  const selector = object({ matchLabels: object({}), matchExpressions: list(object({})) });
  const definition = await loadFirst([crd("example.com/Widget", object({ selector }))]);
  expect(notesAt(definition, "spec.selector")).toContain("label selector");
  const cidr = await loadSample("ClusterCIDR");
  expect(notesAt(cidr, "spec.nodeSelector")).toContain("node selector");
  expect(notesAt(cidr, "spec.nodeSelector.nodeSelectorTerms.matchExpressions")).toContain("`Gt`");
  expect(notesAt(await loadSample("NodeGroup"), "status.conditions")).toContain("isReady");
});

test("plain strings that hold a CIDR", async () => {
  const cidr = await loadSample("ClusterCIDR");
  expect(fieldAt(cidr, "spec.ipv4").type.expects).toBe("ipv4-cidr");
  expect(fieldAt(cidr, "spec.ipv6").type.expects).toBe("ipv6-cidr");

  const spec = object({ cidrs: list(text()), podCIDR: { ...text(), format: "cidr" }, ipv4: text("An address.") });
  const definition = await loadFirst([crd("policy.x-k8s.io/Rule", spec)]);
  expect(fieldAt(definition, "spec.cidrs").type.items.expects).toBe("cidr");
  expect(fieldAt(definition, "spec.podCIDR").type.expects).toBeUndefined();
  expect(fieldAt(definition, "spec.ipv4").type.expects).toBeUndefined();
});

test("a Gateway API reference may point at any kind", async () => {
  const parentRefs = list(object({ group: text(), kind: text(), name: text(), namespace: text() }));
  const route = await loadFirst([crd("gateway.networking.k8s.io/Route", object({ parentRefs }))]);
  expect(referenceAt(route, "spec.parentRefs")).toBe("kind:");
  expect(notesAt(route, "spec.parentRefs")).toContain('kindRefTo(resource, { groupAs: "group" })');
});

import { expect, test } from "@jest/globals";
import { crd, fieldAt, list, loadFirst, loadSample, notesAt, object, referenceAt, text } from "./support.js";

test("the first generation", async () => {
  const fleet = await loadSample("Ec2Fleet");
  expect(fleet.family).toBe("Kubeform");
  expect(referenceAt(fleet, "spec.providerRef")).toBe("secret: core/Secret");
  expect(referenceAt(fleet, "status.output.providerRef")).toBeUndefined();
  expect(notesAt(fleet, "status.output")).toContain("Mirrors `spec`");
  expect(fieldAt(fleet, "spec.launchTemplateConfig.launchTemplateSpecification").type.block).toBe(true);
  expect(fieldAt(fleet, "spec.launchTemplateConfig.override").type.block).toBeUndefined();
});

test("the second generation, under any group", async () => {
  const resource = object({ zones: list(text(), { maxItems: 1 }) });
  const spec = object({ providerRef: object({ name: text() }), resource, state: resource, terminationPolicy: text() });
  const definition = await loadFirst([crd("vm.acme.example.com/Machine", spec)]);
  expect(definition.family).toBe("Kubeform");
  expect(notesAt(definition, "spec.state")).toContain("Mirrors `spec.resource`");
  expect(fieldAt(definition, "spec.resource.zones").type.block).toBeUndefined();
});

test("a Terraform argument named `state` is not the mirror", async () => {
  const definition = await loadFirst([crd("aws.kubeform.com/Rule", object({ state: text() }))]);
  expect(notesAt(definition, "spec.state")).toBe("");
});

test("a one-item list of another family stays a list", async () => {
  const definition = await loadFirst([crd("example.com/Widget", object({ parts: list(object({}), { maxItems: 1 }) }))]);
  expect(definition.family).toBeUndefined();
  expect(fieldAt(definition, "spec.parts").type.block).toBeUndefined();
});

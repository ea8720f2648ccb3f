import { describe, expect, test } from "@jest/globals";
import { load } from "../../../../generator/index.js";
import { crdWith, docsOf, modelOf } from "../../../support/site.js";
import { SAMPLES } from "../../dialects/support.js";

describe.each(["html", "md"])("as %s", (extension) => {
  const siteOf = (spec, options) => docsOf(modelOf(crdWith(spec, options)), { markdown: extension === "md" });
  const pageOf = (spec) => siteOf(spec)[`example.com/v1/Widget.${extension}`];

  test.each([
    [{ description: "Immutable. Required. The size." }, [], "the API server accepts an object without it"],
    [{ description: "(Required) The size." }, [], "the API server accepts an object without it"],
    [{ description: "Required. The size.", default: "s" }, ["size"], "its default fills it in"],
    [{ description: "Required. The size." }, ["size"], undefined],
    [{ description: "Required when big. Not required." }, [], undefined],
  ])("a field of %j, with %j required, is explained by %j", (schema, required, explanation) => {
    const page = pageOf({ required, properties: { size: { type: "string", ...schema } } });
    if (explanation) expect(page).toContain(explanation);
    else expect(page).not.toContain("The description calls it required");
  });

  test("the legend has the marks that the page uses", () => {
    const frozen = { type: "string", "x-kubernetes-validations": [{ rule: "self == oldSelf" }] };
    expect(pageOf({ properties: { size: frozen } })).toContain("The API server refuses a change.");
    expect(pageOf({ properties: { size: { type: "string" } } })).not.toContain("The API server refuses a change.");
  });

  test("the stored version is marked wherever versions are listed", () => {
    const files = siteOf({}, { versions: [{ name: "v1" }, { name: "v2" }] });
    for (const page of ["index", "v1/Widget", "v2/Widget"]) {
      expect(files[`example.com/${page}.${extension}`].match(/v\d(?=(<\/a>|\]\([^)]*\))? \(stored\))/g)).toEqual([
        "v1",
      ]);
    }
  });
});

test("what only a description says is marked, and its values are listed", () => {
  const size = { type: "string", description: 'Required. The size. Possible values: ["SMALL", "LARGE"].' };
  const crd = crdWith({ properties: { size } });
  crd.spec.group = "example.cnrm.cloud.google.com";
  crd.metadata.name = `widgets.${crd.spec.group}`;
  const page = docsOf(modelOf(crd), { markdown: true })[`${crd.spec.group}/v1/Widget.md`];
  expect(page).toContain("**required (controller)**");
  expect(page).toContain('**Listed values:** `"SMALL"`, `"LARGE"`');
  expect(page).toContain("size: SMALL");
});

const include = ["apps/v1/Deployment", "batch/v1/Job", "core/v1/Service", "networking.k8s.io/v1alpha1/ClusterCIDR"];
const builtinPages = load(["kubernetes:", SAMPLES], { include }).then((model) => docsOf(model, { markdown: true }));

test.each([
  ["apps/v1/Deployment", "spec.template.spec.containers.image", "**required**"],
  ["apps/v1/Deployment", "spec.selector", "**required** · **immutable**"],
  ["apps/v1/Deployment", "spec.replicas", "optional"],
  ["batch/v1/Job", "spec.template.spec.nodeSelector", "optional · **immutable by rule**"],
  ["core/v1/Service", "spec.externalName", "**required by rule**"],
  ["networking.k8s.io/v1alpha1/ClusterCIDR", "spec.ipv4", "**immutable**"],
])("in %s, %s is %s", async (page, anchor, marks) => {
  const [, line] = (await builtinPages)[`${page}.md`].split(`<a id="${anchor}">`)[1].split("\n\n");
  expect(line.slice(-marks.length)).toBe(marks);
});

test("the example of a kind that is only sent to a subresource does not claim to pass", async () => {
  const [service] = (await load(["kubernetes:"], { include: ["core/v1/Service"] })).definitions;
  const eviction = { ...service, kind: "Eviction", resource: { ...service.resource, verbs: [] } };
  const page = docsOf({ definitions: [eviction] })["core/v1/Eviction.html"];
  expect(page).toContain("is not a manifest");
  expect(page).not.toContain("Passes the validator");
});

// Runs the site's own search scripts over the index of a site.
import { describe, expect, test } from "@jest/globals";
import { typeNames } from "../../../../generator/emitters/kit/names.js";
import { load } from "../../../../generator/index.js";
import { crdWith, docsOf, linkFaults, modelOf, openApiWith, searcherOf } from "../../../support/site.js";
import { SAMPLES } from "../../dialects/support.js";

const samples = await load([SAMPLES]);
const inSamples = searcherOf(samples);

test.each([
  ["subnet", "Subnet"],
  ["gcpcomputetargetpool", "ComputeTargetPool"],
  ["region", "ComputeTargetPool#spec.region"],
  ["nodegroup region", "NodeGroup#spec.forProvider.region"],
  ["node role", "NodeGroup#spec.forProvider.nodeRole"],
  ["initProvider.zone", "InstanceFromTemplate#spec.initProvider.zone"],
  ["spec.forProvider.taints[0].effect", "NodeGroup#spec.forProvider.taints.effect"],
  ["spec.forProvider.taints[*].effect:", "NodeGroup#spec.forProvider.taints.effect"],
  ['"spec.tags[example.com/team]"', "Ec2Fleet#spec.tags"],
  ["finalizers", "ComputeTargetPool#metadata.finalizers"],
  ["metadata.ownerReferences[0].uid", "ComputeTargetPool#metadata.ownerReferences.uid"],
  ["cnrm.cloud.google.com/project-id", "ComputeTargetPool#.annotations.cnrm~2e~cloud~2e~google~2e~com~2f~project-id"],
  ["NodeGroupBuilder_Spec_ForProvider", "NodeGroup#spec.forProvider"],
  ["NodeGroupList", "NodeGroup"],
  ["not assignable to type 'NodeGroup_Spec_ForProvider_Taints'.", "NodeGroup#spec.forProvider.taints"],
  ["subnets", "Subnet"],
  ["node groups", "NodeGroup"],
  ["ON_DEMAND", "NodeGroup#spec.forProvider.capacityType"],
  ["quokka wombat", undefined],
  ["(a+)+$ [", undefined],
])("on a kind's page, %s leads first to %s", (query, first) => {
  expect(inSamples(query, "compute.cnrm.cloud.google.com/v1beta1/ComputeTargetPool")[0]).toBe(first);
});

test("the name of each generated type leads to the field of that path", () => {
  const bare = (text) => text.replace(/[^a-z\d]/gi, "").toLowerCase();
  const names = [...typeNames(samples.definitions.find(({ kind }) => kind === "NodeGroup")).values()];
  expect(names.length).toBeGreaterThan(20);
  expect(names.map((name) => bare(inSamples(name)[0]))).toEqual(names.map(bare));
});

describe("among built-in kinds", () => {
  const search = load(["kubernetes:1.34"], { include: ["apps/*/*"] }).then(searcherOf);
  const image = "spec.template.spec.containers.image";
  test.each([
    ["spec.template.spec.containers[0].image", `DaemonSet#${image}`],
    [`The Deployment "web" is invalid: spec.template.spec.containers[0].image: Required value`, `Deployment#${image}`],
    ["statefulsets.apps /spec/template/spec/containers/0/image", `StatefulSet#${image}`],
    ["spec.template.metadata.labels.app", "DaemonSet#spec.template.metadata.labels"],
    ['unknown field "imag" in io.k8s.api.core.v1.Container', "DaemonSet#spec.template.spec.containers"],
    ["containers[0].resources.limits.cpu", "DaemonSet#spec.template.spec.containers.resources.limits"],
    ["sts", "StatefulSet"],
    ["liveness probes", "DaemonSet#spec.template.spec.containers.livenessProbe"],
    [
      `Deployment.apps "web" is invalid: spec.template.labels: Invalid value: "a b"`,
      "Deployment#spec.template.metadata.labels",
    ],
    ["PodSpec", "DaemonSet#spec.template.spec"],
  ])("%s leads first to %s", async (query, first) => expect((await search)(query)[0]).toBe(first));

  test("each cause of an error is found, in its order", async () => {
    const error = `The Deployment "web" is invalid: [spec.selector: Required value, spec.template.spec.containers: Required value]`;
    const causes = ["Deployment#spec.selector", "Deployment#spec.template.spec.containers"];
    expect((await search)(error).slice(0, 2)).toEqual(causes);
  });
});

test("descriptions are found by their words, after names, and first when they are quoted", () => {
  const described = (description) => ({ type: "string", description });
  const properties = {
    ready: described("Pods that are desired, by number."),
    replicas: described("Number of desired pods. Defaults to 1."),
    cheap: described("Whether to run on a Spot VM instance."),
    spot: described("A place."),
    other: described("A despotic number."),
  };
  const search = searcherOf(modelOf(crdWith({ properties })));
  expect(search("number of desired pods")).toEqual(["Widget#spec.replicas", "Widget#spec.ready"]);
  expect(search("spot VM instances")).toEqual(["Widget#spec.cheap"]);
  expect(search("widget spot VM")).toEqual(["Widget#spec.cheap"]);
  expect(search("spot")).toEqual(["Widget#spec.spot", "Widget#spec.cheap"]);
});

test("a long query may miss a word, unless it is the rarest", () => {
  const described = (description) => ({ type: "string", description });
  const properties = {
    mix: described("The share of instances that use a standard VM rather than spot."),
    spot: described("Whether the VMs are spot."),
    instance: described("The VM instance."),
    zone: described("Where the VM instance runs."),
  };
  const search = searcherOf(modelOf(crdWith({ properties })));
  expect(search("spot VM instances")).toEqual(["Widget#spec.spot", "Widget#spec.mix"]);
});

test("an operation's summary or path comes before schemas of like names", () => {
  const post = { summary: "Upload file", description: "Stores it.", responses: { 200: { description: "OK" } } };
  const schemas = { File: { properties: { id: { type: "string" } } }, UploadFileBody: { type: "object" } };
  const search = searcherOf(modelOf({ ...openApiWith(schemas), paths: { "/files/{file_id}": { post } } }));
  for (const query of [
    "upload file",
    "upload a file",
    "POST /files/{file_id}",
    "post https://example.com/2.0/files/7?a=b",
  ])
    expect(search(query)[0]).toMatch(/#POST~20~/);
});

test("operations are listed, and found by path, id and summary", () => {
  const get = { operationId: "fetchAnimal", summary: "Shows one companion", responses: { 200: { description: "OK" } } };
  const model = modelOf({ ...openApiWith({ Pet: { type: "object" } }), paths: { "/pets/{id}": { get } } });
  const search = searcherOf(model);
  const [place] = search("GET /pets/{id}");
  expect(place).toMatch(/#GET~20~~2f~pets~2f~~7b~id~7d~$/);
  expect([search("fetchAnimal")[0], search("companion")[0]]).toEqual([place, place]);

  for (const markdown of [false, true]) {
    const files = docsOf(model, { markdown });
    const extension = markdown ? "md" : "html";
    expect(files[`index.${extension}`]).toContain("1 operation");
    expect(files[`pets/index.${extension}`]).toMatch(/#GET~20~.*fetchAnimal.*Shows one companion/s);
    if (!markdown) expect(linkFaults(Object.entries(files).map(([path, content]) => ({ path, content })))).toEqual([]);
  }
});

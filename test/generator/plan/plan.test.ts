import { describe, expect, test } from "@jest/globals";
import MarkdownIt from "markdown-it";
import { asFiles, deployment, inNamespace, named, planOf } from "../../support/manifests.js";
import { crdGen, scratch } from "../../support/project.js";
import { crd } from "../../support/sources.js";

const map = (name, data = {}) => named("v1", "ConfigMap", name, { data });
const annotated = (object, annotations) => ({ ...object, metadata: { ...object.metadata, annotations } });

test("lists what is created, updated and deleted, and not what stays or only moves", async () => {
  const { changes, exitCode, reports } = await planOf(
    { "a.yaml": [deployment(), map("gone"), map("same", { a: "1", b: "2" })] },
    { "a.yaml": [deployment({ image: "web:2" }), map("new")], "b.yaml": map("same", { b: "2", a: "1" }) },
  );
  const field = "spec.template.spec.containers[0].image";
  const rest = { namespace: "", destroys: false, issues: [], warnings: [] };
  expect(JSON.parse(reports[1]).changes).toMatchObject([
    {
      action: "update",
      apiVersion: "apps/v1",
      kind: "Deployment",
      name: "web",
      fields: [{ field, before: "web:1", after: "web:2" }],
      ...rest,
    },
    { action: "create", kind: "ConfigMap", name: "new", fields: [], ...rest },
    { action: "delete", kind: "ConfigMap", name: "gone", ...rest },
  ]);
  expect([changes.length, exitCode]).toEqual([3, 0]);
  expect(reports[0]).toContain(`update Deployment web\n  - ${field}: "web:1"\n  + ${field}: "web:2"\n`);
});

test("judges an update as an update", async () => {
  const moved = deployment({}, {}, { selector: { matchExpressions: [{ key: "app", operator: "Exists" }] } });
  const { changes, exitCode } = await planOf({ "a.yaml": deployment() }, { "a.yaml": moved });
  expect([changes[0].issues.map(({ field }) => field), exitCode]).toEqual([["spec.selector"], 1]);
});

test("an object that stays as it is fails the plan when its new CRD refuses it", async () => {
  const widget = named("example.com/v1", "Widget", "w", { spec: { size: "a" } });
  const { listed, others, exitCode } = await planOf(
    { "crd.yaml": crd("Widget"), "w.yaml": widget },
    { "crd.yaml": crd("Widget", ["color"]), "w.yaml": widget },
  );
  expect([listed.length, others.map(({ name }) => name), exitCode]).toEqual([1, ["w"], 1]);
});

test("a file that cannot be read deletes nothing, and that is said", async () => {
  const { listed, summary, exitCode, reports } = await planOf(
    { "a.yaml": named("v1", "Namespace", "a"), "b.yaml": map("b") },
    { "a.yaml": "a: [", "b.yaml": map("b") },
  );
  expect([listed, exitCode]).toEqual([[], 2]);
  expect(reports[2]).toContain("No changes in what could be read and built.");
  expect(summary).toContain("old object that a failed or unchecked build may still deploy (1)");
});

test("each overlay is compared with itself, and a new one replaces nothing", async () => {
  const east = { "east/a.yaml": map("m", { a: "1" }) };
  const both = { ...east, "west/a.yaml": map("m", { a: "2" }) };
  expect((await planOf(both, both)).listed).toEqual([]);
  expect((await planOf(east, both)).changes).toMatchObject([{ action: "create", file: expect.stringMatching(/west/) }]);
  expect((await planOf(both, east)).changes).toMatchObject([{ action: "delete", file: expect.stringMatching(/west/) }]);
});

test("namesakes, and objects that the server names, are each compared with themselves", async () => {
  const files = (a) => ({
    "a.yaml": [
      ...["pre-install", "pre-upgrade"].map((hook) => annotated(map("hook", { a }), { "helm.sh/hook": hook })),
      ...["1", "2"].map((each) => map("example", { each })),
      { ...map("", { a }), metadata: { generateName: "m-" } },
    ],
  });
  expect((await planOf(files("1"), files("1"))).listed).toEqual([]);
  expect((await planOf(files("1"), files("2"))).listed).toEqual(
    ["hook", "hook", ""].map((name) => `update ConfigMap ${name} data.a`),
  );
});

test("an object in another namespace is another object", async () => {
  expect(
    (await planOf({ "a.yaml": inNamespace(map("m"), "a") }, { "a.yaml": inNamespace(map("m"), "b") })).listed,
  ).toEqual(["create ConfigMap m", "delete ConfigMap m"]);
});

test("against a cluster's own objects, what the server added is no change", async () => {
  const applied = deployment({ tty: true, resources: { limits: { cpu: "1000m" } } });
  const stored = deployment(
    { tty: true, imagePullPolicy: "IfNotPresent", resources: { limits: { cpu: "1" } } },
    {},
    { replicas: 1 },
  );
  stored.metadata = {
    name: "web",
    namespace: "default",
    uid: "1",
    resourceVersion: "2",
    annotations: { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(applied) },
  };
  const child = { ...map("child"), metadata: { name: "child", uid: "2", ownerReferences: [{ name: "web" }] } };
  const old = { "dump.yaml": [{ ...stored, status: { replicas: 1 } }, child] };
  expect((await planOf(old, { "a.yaml": applied })).listed).toEqual([]);
  delete applied.spec.template.spec.containers[0].tty;
  expect((await planOf(old, { "a.yaml": applied })).listed).toEqual([
    "update Deployment web spec.template.spec.containers[0].tty",
  ]);
});

describe("deleting", () => {
  const managed = (spec) => named("s3.aws.upbound.io/v1beta1", "Bucket", "x", { spec: { forProvider: {}, ...spec } });
  const bucket = named("storage.cnrm.cloud.google.com/v1beta1", "StorageBucket", "x");
  const kubeform = (spec) => named("s3.aws.kubeform.com/v1alpha1", "Bucket", "x", { spec });
  test.each([
    [true, named("v1", "Namespace", "x")],
    [true, named("v1", "PersistentVolumeClaim", "x")],
    [true, crd("Widget")],
    [true, named("apiextensions.crossplane.io/v1", "CompositeResourceDefinition", "x")],
    [true, named("example.com/v1", "Database", "x", { spec: { compositionRef: { name: "a" } } })],
    [
      true,
      named("apps/v1", "StatefulSet", "x", {
        spec: { persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" }, volumeClaimTemplates: [{}] },
      }),
    ],
    [false, named("apps/v1", "StatefulSet", "x", { spec: { volumeClaimTemplates: [{}] } })],
    [false, deployment()],
    [true, bucket],
    [false, annotated(bucket, { "cnrm.cloud.google.com/deletion-policy": "abandon" })],
    [false, named("core.cnrm.cloud.google.com/v1beta1", "ConfigConnectorContext", "x")],
    [true, managed({})],
    [false, managed({ deletionPolicy: "Orphan" })],
    [false, managed({ managementPolicies: ["Observe"] })],
    [true, managed({ deletionPolicy: "Orphan", managementPolicies: ["Observe", "Delete"] })],
    [false, named("aws.upbound.io/v1beta1", "ProviderConfig", "x", { spec: {} })],
    [true, kubeform({})],
    [false, kubeform({ terminationPolicy: "DoNotTerminate" })],
  ])("destroys something: %s (%#)", async (destroys, object) => {
    const { changes } = await planOf({ "a.yaml": object, "b.yaml": map("b") }, { "b.yaml": map("b") });
    expect(changes).toMatchObject([{ action: "delete", destroys }]);
  });
});

test("a Secret shows only which keys changed, however they are written", async () => {
  const secret = (rest) => named("v1", "Secret", "s", rest);
  const { listed, reports } = await planOf(
    {
      "a.yaml": [
        secret({ stringData: { same: "hunter1", changed: "hunter2", gone: "hunter3" } }),
        map("m", { url: "x" }),
      ],
    },
    {
      "a.yaml": [
        secret({ data: { same: btoa("hunter1"), changed: btoa("hunter4") } }),
        map("m", { url: "db://hunter4@a" }),
      ],
    },
  );
  expect(listed).toEqual(["update Secret s data.changed data.gone", "update ConfigMap m data.url"]);
  expect(reports.join()).not.toMatch(/hunter|aHVudGVy/);
});

test("a long text is shown by its changed lines", async () => {
  const text = (middle) => `${"same\n".repeat(50)}${middle}\n${"same\n".repeat(50)}`;
  const { reports } = await planOf(
    { "a.yaml": map("m", { a: text("one") }) },
    { "a.yaml": map("m", { a: text("two") }) },
  );
  expect(reports[0]).toMatch(/data\.a:\n( +same\n){2} +- +one\n +\+ +two\n( +same\n){2}\n/);
});

test("the Markdown fits a comment, leads with what is destroyed, and keeps users' text as text", async () => {
  const maps = (value) =>
    Array.from({ length: 400 }, (_, index) => map(`m${index}`, { a: `${value}\n${"x".repeat(300)}` }));
  const hostile = "```\n<img src=x> @everyone\n::error::a";
  const { reports } = await planOf(
    { "a.yaml": [...maps("a"), named("v1", "Namespace", "shop")] },
    { "a.yaml": maps(hostile) },
  );
  expect(reports[2].length).toBeLessThan(65_536);
  expect(reports[2]).toMatch(/^[^#]*### Destroyed[^]*objects left out for length/);
  const html = new MarkdownIt({ html: true }).render(reports[2]);
  expect(html.replace(/<code[^]*?<\/code>/g, "")).not.toMatch(/<img|@everyone/);
  expect(reports.join("\n")).not.toMatch(/^\s*::/m);
});

test.each([
  ["plan new --old old", 0, /delete Namespace shop \[DESTROYS\]/],
  ["plan new --old old --fail-on destroy", 1, /1 change destroys something/],
  ["plan old --old old --fail-on destroy", 0, /^No changes\./],
  ["plan emptied --old old", 0, /2 to delete/],
  ["plan new", 2, /--old/],
  ["plan new --old origin/main", 2, /git:origin\/main/],
])("`%s` exits %i", (args, status, output) => {
  const cwd = scratch(
    asFiles({
      "old/a.yaml": [named("v1", "Namespace", "shop"), map("m")],
      "new/a.yaml": map("m"),
      "emptied/a.yaml": "# none\n",
    }),
  );
  const result = crdGen(args.split(" "), { cwd });
  expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(output)]);
});

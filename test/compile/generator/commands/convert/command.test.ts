import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { crdGen, scratch } from "../../../../support/project.js";
import { COMPUTE, convertText, manifest, SCHEMAS, stream } from "../../../../generator/commands/convert/support.js";

const EXPORTED = `apiVersion: example.com/v1
kind: Widget
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: "{}"
  creationTimestamp: "2025-01-01T00:00:00Z"
  finalizers: [example.com/hold]
  generation: 3
  managedFields: [{ manager: kubectl }]
  name: web
  resourceVersion: "7"
  uid: 0b7c
spec:
  free: { metadata: { creationTimestamp: null } }
status: { phase: Ready, fromNewerSchema: true }
`;

test("what the server set is dropped, and the note lists it", async () => {
  const { code, notes } = await convertText(EXPORTED);
  expect(code.replace(/\s/g, "")).toContain(
    'create({metadata:{finalizers:["example.com/hold"],name:"web",},spec:{free:{metadata:{},},},})',
  );
  expect(notes).toMatchObject([{ file: "in.yaml", line: 1 }]);
  expect(notes[0].message.replace("Widget web: dropped what the server set: ", "").split(", ")).toEqual([
    "metadata.uid",
    "metadata.resourceVersion",
    "metadata.generation",
    "metadata.creationTimestamp",
    "metadata.managedFields",
    "metadata.annotations.kubectl.kubernetes.io/last-applied-configuration",
    "spec.free.metadata.creationTimestamp",
    "status",
  ]);
});

test.each([
  [{ importFrom: "../gen/" }, "../gen/index.js", `../gen/${COMPUTE}/ComputeNetwork.js`],
  [{ importFrom: ".", importExtension: "ts" }, "./index.ts", `./${COMPUTE}/ComputeNetwork.ts`],
  [{ importFrom: "@/gen", importExtension: "none" }, "@/gen/index", `@/gen/${COMPUTE}/ComputeNetwork`],
  [{ importFrom: "@acme/gcp" }, "@acme/gcp", `@acme/gcp/${COMPUTE}/ComputeNetwork`],
])("imports with %j", async (options, ...specifiers) => {
  const network = (name, body) => manifest(name, body, { kind: "ComputeNetwork", apiVersion: COMPUTE });
  const { code } = await convertText(stream(network("a", "spec: { peerRef: { name: b } }"), network("b", "")), options);
  expect(code.match(/(?<=from ").*(?=")/g)).toEqual(specifiers);
});

describe("crd-gen convert", () => {
  const project = (files) => scratch({ "crds.json": JSON.stringify(SCHEMAS), "in.yaml": EXPORTED, ...files });
  const convert = (cwd, args, input = undefined) =>
    crdGen(["convert", ...args.split(" "), "--schema", "crds.json", "--import-from", "./generated"], { cwd, input });

  test("reads a pipe, prints only code, and follows the project's Prettier config", () => {
    const { status, stdout, stderr } = convert(project({ ".prettierrc": "semi: false" }), "-", EXPORTED);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^import [^;]*export default \[webWidget\]\n$/);
    expect(stderr).toContain("<stdin>:1: note: Widget web: dropped what the server set: metadata.uid");
  });

  test("reports every invalid manifest and unknown kind with its line, and writes nothing", () => {
    const cwd = project({
      "bad.yaml": stream(manifest("a", "spec:\n  size: many"), manifest("b", "", { kind: "Widgit" })),
    });
    const { status, stderr } = convert(cwd, "in.yaml bad.yaml -o out.ts");
    expect(status).toBe(1);
    expect(stderr).toMatch(/bad\.yaml:5:3: .*spec\.size/);
    expect(stderr).toMatch(/bad\.yaml:8:1: .*did you mean Widget/);
    expect(existsSync(join(cwd, "out.ts"))).toBe(false);
  });

  test("replaces a file only by force, and an input never", () => {
    const cwd = project({ "src/out.ts": "// mine\n" });
    const read = (path) => readFileSync(join(cwd, path), "utf8");
    expect(convert(cwd, "in.yaml -o src/out.ts")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--force"),
    });
    expect(read("src/out.ts")).toBe("// mine\n");
    expect(convert(cwd, "in.yaml -o ./in.yaml --force")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("one of the inputs"),
    });
    expect(read("in.yaml")).toBe(EXPORTED);
    expect(convert(cwd, "in.yaml -o src/out.ts --force")).toMatchObject({ status: 0, stdout: "" });
    expect(read("src/out.ts")).toContain("Widget.create(");
  });
});

test.each([
  ["# nothing\n", "in.yaml: found no manifests"],
  ["kind: Widget\nspec: [\n", /^in\.yaml:\d+/],
])("%j is bad input", async (yaml, message) => {
  await expect(convertText(yaml)).rejects.toThrow(message);
});

import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { globSync } from "tinyglobby";
import { readConfig } from "../../generator/config/config.js";
import { readLock } from "../../generator/config/lock.js";
import { readPinned } from "../../generator/config/pins.js";
import { corpusSet, sharedPath } from "../support/corpus.js";
import { runProgram, typeErrors } from "../support/program.js";
import { crdGen, ROOT, run, scratch } from "../support/project.js";
import { redirectGitHub, repository } from "../support/sources.js";

const PACKED = [
  "config-connector",
  "crossplane-aws",
  "kubeform",
  "gateway-api",
  "kubernetes-networking",
  "upbound-gcp-sql",
  "upbound-gcp-compute",
];

const PROGRAM = `
import { ComputeTargetPool } from "@crd-gen/config-connector/compute.cnrm.cloud.google.com/v1beta1/ComputeTargetPool";
import { NodeGroup } from "@crd-gen/crossplane-aws/eks.aws.crossplane.io/v1alpha1/NodeGroup";
import { GatewayClass } from "@crd-gen/gateway-api/gateway.networking.k8s.io/v1/GatewayClass";
import { toYaml } from "@crd-gen/gateway-api/yaml";
import { Ec2Fleet } from "@crd-gen/kubeform/aws.kubeform.com/v1alpha1/Ec2Fleet";
import { ClusterCIDR } from "@crd-gen/kubernetes-networking/networking.k8s.io/v1alpha1";
import { refTo } from "@crd-gen/upbound-gcp-compute";
import { Network } from "@crd-gen/upbound-gcp-compute/compute.gcp.upbound.io/v1beta1/Network";
import { DatabaseInstance } from "@crd-gen/upbound-gcp-sql/sql.gcp.upbound.io/v1beta2/DatabaseInstance";

declare const console: { log(text: string): void };

const network = Network.create({ metadata: { name: "main" }, spec: { forProvider: {} } });
const nodes = NodeGroup.builder("web").spec.forProvider.withRegion("eu-west-1").build();
const database = DatabaseInstance.builder("db").spec.forProvider.withDatabaseVersion("POSTGRES_17");
const address = database.spec.forProvider.settings.ipConfiguration;
// @ts-expect-error A reference into another service's package takes only the kind that it points at.
address.withPrivateNetworkRef(refTo(nodes));

console.log(
  toYaml([
    ComputeTargetPool.builder("pool").spec.withRegion("us-central1").build(),
    nodes,
    GatewayClass.builder("edge").spec.withControllerName("example.com/edge").build(),
    ClusterCIDR.builder("pods").spec.withPerNodeHostBits(8).spec.withIpv4("10.0.0.0/16").build(),
    address.withPrivateNetworkRef(refTo(network)).build(),
  ]),
);
console.log("# " + Ec2Fleet.validate({ apiVersion: Ec2Fleet.apiVersion, kind: "Ec2Fleet", metadata: { name: "a" }, spec: {} }).valid);
`;

// A copy keeps the repository's own generated/ out of the test.
const home = scratch();
const folder = join(home, "schemas/catalog");
const packages = join(home, "generated");
let config;

beforeAll(() => {
  cpSync(join(ROOT, "schemas/catalog"), folder, { recursive: true });
  config = readConfig({ config: folder });
  const env = { CRD_GEN_VENDOR_DIR: sharedPath("corpus") };
  const { status, stderr } = crdGen(["--offline"], { cwd: folder, env });
  if (status !== 0) throw new Error(stderr);
});

const pathsIn = (target) => (target && typeof target === "object" ? Object.values(target).flatMap(pathsIn) : [target]);

test("every package builds from the corpus, whose digests are those in the lock", () => {
  const lockIn = (place) => readFileSync(join(place, "crd-gen.lock"), "utf8");
  expect(lockIn(folder)).toBe(lockIn(join(ROOT, "schemas/catalog")));
  // The corpus has what an API server serves, which is not byte for byte what the Kubernetes repository keeps.
  const { pins } = readLock(config.file.path);
  const unpinned = config.sources.map(({ name }) => name).filter((name) => !pins.has(name));
  expect(unpinned).toEqual(["kubernetes-1.34", "kubernetes-1.25"]);

  const names = readdirSync(packages);
  expect(names).toEqual(expect.arrayContaining([...PACKED, "kubeform-aws", "upbound-gcp-family"]));
  for (const name of names) {
    const manifest = JSON.parse(readFileSync(join(packages, name, "package.json"), "utf8"));
    expect(manifest).toMatchObject({ name: `@crd-gen/${name}`, version: "1.0.0", license: "Apache-2.0" });
    const modules = Object.values(manifest.exports)
      .flatMap(pathsIn)
      .filter((path) => path && !path.includes("*"));
    expect(modules.filter((path) => !existsSync(join(packages, name, path)))).toEqual([]);
  }
});

test("each Upbound CRD is in exactly one package", () => {
  const modules = globSync("upbound-gcp-*/*.upbound.io/*/[A-Z]*.d.ts", { cwd: packages });
  const kinds = new Set(modules.map((path) => path.replace(/\/v\d\w*\//, "/")));
  const groupsOfCrds = readdirSync(join(corpusSet("upbound-gcp"), "crds")).map((name) => name.split("_")[0]);
  expect([...kinds].map((path) => path.split("/")[1]).sort()).toEqual(groupsOfCrds.sort());
});

test("a pin accepts the same files when they come from their place in a git repository", async () => {
  const github = scratch();
  redirectGitHub(`file://${github}/`);
  const repo = repository(join(github, "kubernetes-sigs/gateway-api.git"));
  cpSync(join(corpusSet("gateway-api"), "crds"), join(repo.folder, "config/crd/standard"), { recursive: true });
  repo.commit({ "config/crd/standard/kustomization.yaml": "resources: []" }, "v1.4.0");
  const source = config.sources.find(({ name }) => name === "gateway-api");
  expect(await readPinned(source, readLock(config.file.path).pins.get(source.name), undefined, {})).toHaveLength(6);
});

test("a package of each family is packed, installed in an empty project, type-checked and run", () => {
  const project = scratch({ "package.json": '{ "type": "module" }', "main.ts": PROGRAM });
  const npm = (...args) => {
    const { status, stdout, stderr } = run("npm", args, { cwd: project });
    if (status !== 0) throw new Error(stderr);
    return stdout;
  };
  const archives = npm("pack", "--silent", ...PACKED.map((name) => join(packages, name)));
  npm("install", "--prefer-offline", "--no-audit", "--no-fund", ...archives.trim().split("\n"));

  expect(typeErrors(project, { include: ["main.ts"] })).toBe("");
  const output = runProgram(project);
  expect(output.match(/(?<=^kind: ).*/gm)).toEqual([
    "ComputeTargetPool",
    "NodeGroup",
    "GatewayClass",
    "ClusterCIDR",
    "DatabaseInstance",
  ]);
  expect(output).toMatch(/privateNetworkRef:\s+name: main\n/);
  expect(output).toMatch(/# false\n$/);
});

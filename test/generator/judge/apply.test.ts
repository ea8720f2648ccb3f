import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { validateObjects } from "../../../generator/commands/validate/index.js";
import { createTestCluster } from "../../../runtime/testing/index.js";
import { deploymentOf, GADGETS, kindOf } from "../../support/cluster.js";
import { scratch } from "../../support/project.js";

const CRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: gadgets.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Gadget, plural: gadgets }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations: [{ rule: "!has(oldSelf.serial) || has(self.serial)", message: serial must stay }]
              properties: { serial: { type: string }, replicas: { type: integer } }
`;
const schema = [join(scratch({ "crd.yaml": CRD }), "crd.yaml")];
const [Gadget, Deployment] = ["Gadget", "Deployment"].map(kindOf);
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
const AT = { name: "a", namespace: "default" };
const gadget = (spec) => ({ apiVersion: "example.com/v1", kind: "Gadget", metadata: AT, spec });
const recorded = (object) => ({
  ...object,
  metadata: { ...AT, annotations: { [LAST_APPLIED]: JSON.stringify(object) } },
});

const newClient = () => createTestCluster({ kinds: [Gadget, Deployment] }).client;
const applied = (fieldManager) => (client, object) =>
  client.apply(object.kind === "Gadget" ? Gadget : Deployment, object, { fieldManager, force: true });
const created = (fieldManager) => (client, object) => client.create(object, { fieldManager });
const onClient = (client, object) => created("kubectl-client-side-apply")(client, recorded(object));
const DEPLOYERS = Object.entries({
  "kubectl apply": onClient,
  "kubectl apply --server-side": applied("kubectl"),
  "a manager of any name": applied("ci"),
  Flux: applied("kustomize-controller"),
  "Helm 3": created("helm"),
});

async function judged(manifest, old, options = { schema }) {
  const [{ issues, warnings }] = await validateObjects([manifest], { ...options, old: [old] });
  return [...issues, ...warnings].map(({ field, message }) => `${field}: ${message}`);
}
const REFUSED = [expect.stringContaining("serial must stay")];

test.each(DEPLOYERS)("%s keeps what a controller wrote, and removes what it gave itself", async (_, deploy) => {
  const client = newClient();
  await deploy(client, gadget({ replicas: 1 }));
  const old = await applied("controller")(client, gadget({ serial: "1" }));
  expect(await judged(gadget({ replicas: 2 }), old)).toEqual([]);
  expect(await judged(gadget({ replicas: 2 }), { ...old, metadata: AT })).toEqual(REFUSED);
  expect(
    await judged(gadget({ replicas: 2 }), await deploy(newClient(), gadget({ replicas: 1, serial: "1" }))),
  ).toEqual(REFUSED);
});

test("a first apply removes nothing, though a controller has applied a field of the manifest", async () => {
  const client = newClient();
  await created("kubectl-create")(client, gadget({ replicas: 1, image: "a", note: "b" }));
  const old = await applied("controller")(client, gadget({ serial: "1" }));
  expect(await judged(gadget({ replicas: 2 }), old)).toEqual([]);
});

test.each([
  ["kustomize-controller", REFUSED],
  ["argocd-controller", []],
])("only Flux removes what kubectl edit added: %s", async (manager, expected) => {
  const client = newClient();
  await applied(manager)(client, gadget({ replicas: 1 }));
  const old = await client.patch(Gadget, AT, { spec: { serial: "1" } }, { fieldManager: "kubectl-edit" });
  expect(await judged(gadget({ replicas: 2 }), old)).toEqual(expected);
});

test("a change to another's field is a warning where the apply may not be forced", async () => {
  const client = newClient();
  await applied("kubectl")(client, gadget({ ports: [{ port: 1 }, { port: 2, name: "a" }] }));
  const old = await applied("tuner")(client, gadget({ ports: [{ port: 2, name: "b" }] }));
  expect(await judged(gadget({ ports: [{ port: 1 }, { port: 2, name: "a" }] }), old, { schema: [GADGETS] })).toEqual([
    expect.stringMatching(/^spec.ports\[1].name: .*"tuner".*--force-conflicts/),
  ]);
});

test("a finding names the manifest's own item, wherever the merge puts it", async () => {
  const client = newClient();
  const web = { name: "web", image: "web:1" };
  await applied("ci")(client, deploymentOf("a", web));
  const sidecar = { spec: { template: { spec: { containers: [{ name: "proxy", image: "proxy:1" }] } } } };
  const old = await client.patch(Deployment, AT, sidecar, { fieldManager: "mesh" });
  expect(old.spec.template.spec.containers[1].name).toBe("web");
  expect(await judged(deploymentOf("a", { ...web, imagePullPolicy: "No" }), old, {})).toEqual([
    expect.stringMatching(/^spec.template.spec.containers\[0].imagePullPolicy: /),
  ]);
});

test("an object that an apply empties is refused, as the server makes a null of it", async () => {
  const old = await applied("kubectl")(newClient(), gadget({ replicas: 1, retry: { times: 1 } }));
  expect(await judged(gadget({ replicas: 1, retry: {} }), old, { schema: [GADGETS] })).toEqual([
    expect.stringMatching(/^spec.retry: ends up null/),
  ]);
});

test("a default that stays behind is refused on the server's side alone", async () => {
  const first = deploymentOf("a", { name: "web", image: "web:1" });
  const second = { ...first, spec: { ...first.spec, strategy: { type: "Recreate" } } };
  expect(await judged(second, await onClient(newClient(), first), {})).toEqual([]);
  expect(await judged(second, await applied("kubectl")(newClient(), first), {})).toEqual([
    expect.stringMatching(/^spec.strategy.rollingUpdate: .*keeps this from the stored object/),
  ]);
});

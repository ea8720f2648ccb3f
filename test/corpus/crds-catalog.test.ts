import { expect, test } from "@jest/globals";
import { corpusSet } from "../support/corpus.js";
import { typeErrors } from "../support/program.js";
import { crdGen, scratch } from "../support/project.js";

test("the whole public catalog generates in one run, and compiles", () => {
  const cwd = scratch({ "package.json": '{ "type": "module" }' });
  const { status, stdout, stderr } = crdGen([corpusSet("crds-catalog"), "--offline"], { cwd });
  expect([status, /^Generated (\S+) kinds/.exec(stdout)?.[1]]).toEqual([0, "4,224"]);
  expect(stderr.match(/[^/]+\.json(?=:.*, so it is left out$)/gm)).toEqual([
    "dynakube_v1alpha5.json",
    "rbacdefinition_v1beta1.json",
  ]);
  expect(typeErrors(cwd)).toBe("");
});

test("a Traefik IngressRoute is judged", () => {
  const route = (priority) => ({
    apiVersion: "traefik.io/v1alpha1",
    kind: "IngressRoute",
    metadata: { name: "web" },
    spec: { routes: [{ match: "Host(`a`)", priority }] },
  });
  const statusOf = (object) =>
    crdGen(["validate", "-", "--schema", corpusSet("crds-catalog"), "--offline"], { input: JSON.stringify(object) })
      .status;
  expect([route(1), route("high")].map(statusOf)).toEqual([0, 1]);
});

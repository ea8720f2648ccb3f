// Which objects a repository's policies judge, and how its controllers apply them.
import { expect, test } from "@jest/globals";
import { rule, validating } from "../../generator/judge/admission/support.js";
import { changed } from "../../support/builtin.js";
import { check, deployment, flux, named } from "../../support/manifests.js";

const placed = (object) => changed(object, { "metadata.namespace": "shop" });

const application = (name, path, cluster, spec = {}) =>
  named("argoproj.io/v1alpha1", "Application", name, {
    spec: { source: { repoURL: "https://git.example.com/fleet.git", path }, destination: { name: cluster }, ...spec },
  });

const REPOSITORY = {
  ".git/HEAD": "ref: refs/heads/main\n",
  ".git/config": '[remote "origin"]\n\turl = https://git.example.com/fleet.git\n',
  ".git/objects/.keep": "",
  ".git/refs/.keep": "",
};

const FILES = {
  ...REPOSITORY,
  "policies/deny.yaml": validating("false", { matchConstraints: { resourceRules: [rule("configmaps")] } }),
  "a/map.yaml": placed(named("v1", "ConfigMap", "a")),
  "b/map.yaml": placed(named("v1", "ConfigMap", "b")),
};

test.each([
  [
    "Flux clusters",
    {
      "clusters/east/sync.yaml": [flux("policies", "policies"), flux("a", "a")],
      "clusters/west/sync.yaml": flux("b", "b"),
    },
  ],
  [
    "a Flux cluster and one that it reaches by kubeConfig",
    {
      "clusters/hub/sync.yaml": [
        flux("policies", "policies"),
        flux("a", "a"),
        flux("b", "b", { kubeConfig: { secretRef: { name: "spoke" } } }),
      ],
    },
  ],
  [
    "Argo CD destinations",
    {
      "apps.yaml": [application("p", "policies", "east"), application("a", "a", "east"), application("b", "b", "west")],
    },
  ],
  [
    "Argo CD's own cluster and a destination",
    {
      "clusters/hub/apps.yaml": [application("p", "policies", "in-cluster"), application("b", "b", "spoke")],
      "common/apps.yaml": application("a", "a", "in-cluster"),
    },
  ],
])("a policy stays in its cluster, among %s", async (_, deployers) => {
  const { results } = await check({ ...FILES, ...deployers });
  const verdicts = results.filter(({ kind }) => kind === "ConfigMap").map(({ name, valid }) => `${name} ${valid}`);
  expect(verdicts.sort()).toEqual(["a false", "b true"]);
});

test.each([
  [flux("web", "web"), false],
  [application("web", "web", "east"), true],
  [application("web", "web", "east", { syncPolicy: { syncOptions: ["ServerSideApply=true"] } }), false],
])("a repeated variable is an issue where the controller applies on the server, case %#", async (deployer, valid) => {
  const { results } = await check({
    ...REPOSITORY,
    "sync.yaml": deployer,
    "web/web.yaml": placed(deployment({ env: [{ name: "A" }, { name: "A" }] })),
  });
  expect(results).toMatchObject([{ kind: "Deployment", valid }]);
});

// `validate --old` against kubectl apply. CRD_GEN_SEQUENCES asks for more objects, and CRD_GEN_SEED for others.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { load, validateObjects } from "../../generator/index.js";
import { judgedAsApplied } from "../../generator/judge/apply/index.js";
import { fromYaml } from "../../runtime/yaml/index.js";
import { Random } from "../../scripts/record/random.js";
import { startApiServer } from "../support/apiserver.js";
import { FIXTURES, run } from "../support/project.js";
import { samplesOf } from "./testing/samples.js";

const COUNT = Number(process.env.CRD_GEN_SEQUENCES ?? 60);
const SEED = Number(process.env.CRD_GEN_SEED ?? 1);
const CRDS = join(FIXTURES, "gadgets.yaml");
const KINDS = [
  "Gadget",
  "Gadget",
  "Deployment",
  "Deployment",
  "StatefulSet",
  "Job",
  "ConfigMap",
  "PodDisruptionBudget",
];
const { definitions } = await load([CRDS, "kubernetes:1.34"]);
const definitionOf = ({ kind }) => definitions.find((each) => each.kind === kind && each.version === "v1");

let server;
beforeAll(async () => {
  server = await startApiServer();
  await server.installCrds(fromYaml(readFileSync(CRDS, "utf8")));
});
afterAll(() => server?.stop());

function pathOf(object) {
  const prefix = object.apiVersion === "v1" ? "/api" : "/apis";
  return `${prefix}/${object.apiVersion}/namespaces/default/${definitionOf(object).resource.plural}/${object.metadata.name}`;
}

/** Two manifests of one object, and what a controller writes between them. */
function storyOf(seed, name) {
  const { bodies, metadata, pick, maybe } = samplesOf(new Random(seed));
  const kind = pick(...KINDS);
  const apiVersion = [definitionOf({ kind }).group, "v1"].filter(Boolean).join("/");
  const manifest = () => {
    const object = { apiVersion, kind, metadata: { ...metadata(), name, namespace: "default" }, ...bodies[kind]() };
    if (kind === "Deployment") object.spec.strategy ??= maybe({ type: "Recreate" });
    return JSON.parse(JSON.stringify({ ...object, status: undefined }));
  };
  return { name, first: manifest(), written: manifest(), second: manifest() };
}

/** The names of the objects that the server took. */
function apply(objects, flags) {
  const args = ["--kubeconfig", server.kubeconfig, "apply", "-f", "-", ...flags];
  const input = objects.map((object) => JSON.stringify(object)).join("\n");
  const { stdout, stderr } = run(join(process.env.CRD_GEN_K8S_BIN, "kubectl"), args, {
    input,
    maxBuffer: 2 ** 28,
    timeout: 600_000,
  });
  if (!stdout) throw new Error(stderr);
  return new Set(stdout.match(/(?<=\/)\S+/g));
}

const contentOf = (object) => object && [object.spec, object.data, object.metadata.labels, object.metadata.finalizers];

test.each([
  ["client", []],
  ["server", ["--server-side", "--force-conflicts"]],
])(
  "a manifest is merged and judged as by an apply on the %s",
  async (side, flags) => {
    const all = Array.from({ length: COUNT }, (_, index) => storyOf(SEED + index, `${side}-${SEED + index}`));
    const made = apply(
      all.map(({ first }) => first),
      flags,
    );
    const deployed = all.filter(({ name }) => made.has(name));
    for (const story of deployed) {
      const type = story.first.kind === "Gadget" ? "merge-patch" : "strategic-merge-patch";
      await server.request(
        "PATCH",
        `${pathOf(story.first)}?fieldManager=controller`,
        story.written,
        `application/${type}+json`,
      );
      story.old = (await server.request("GET", pathOf(story.first))).body;
    }
    const stories = deployed.filter(({ old }) => old.metadata.managedFields);
    const [manifests, old] = [stories.map(({ second }) => second), stories.map((story) => story.old)];
    const results = [...(await validateObjects(manifests, { schema: [CRDS], old, kubernetesVersion: "1.34" }))];
    for (const story of stories) {
      const subject = {
        manifest: { ...story.second, object: story.second },
        definition: definitionOf(story.second),
        old: story.old,
      };
      let merged;
      judgedAsApplied(subject, ({ manifest }) => void (merged = manifest.object));
      const { status, body } = await server.request(
        "PUT",
        `${pathOf(merged)}?dryRun=All&fieldValidation=Strict`,
        merged,
      );
      story.content = status === 200 ? contentOf(body) : undefined;
    }
    const taken = apply(manifests, flags);
    const stored = new Map();
    for (const { name, first } of stories)
      if (taken.has(name)) stored.set(name, (await server.request("GET", pathOf(first))).body);
    const differing = stories.filter(
      ({ name, content }, index) =>
        results[index].valid !== taken.has(name) ||
        (taken.has(name) && !isDeepStrictEqual(content, contentOf(stored.get(name)))),
    );
    expect(
      differing.map(({ name, old, second, content }) =>
        JSON.stringify({ old, second, content, stored: contentOf(stored.get(name)) }),
      ),
    ).toEqual([]);
    expect([stored.size > COUNT / 2, stored.size < stories.length]).toEqual([true, true]);
  },
  3_600_000,
);

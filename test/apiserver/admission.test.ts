// Admission as `crd-gen validate` judges it, against the real server. CRD_GEN_SEED and CRD_GEN_POLICIES ask for more.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { fromYaml } from "../../runtime/yaml/index.js";
import { AdmissionRecorder, WITH_ADMISSION } from "../../scripts/record/admission.js";
import { Editor } from "../../scripts/record/edits.js";
import { describeKind } from "../../scripts/record/kinds.js";
import { CASE_LABEL, pair } from "../../scripts/record/policies.js";
import { Random } from "../../scripts/record/random.js";
import { disagreementsAmong, madeUpCases, policiesExpecting, withResults } from "../support/admission.js";
import { judgeEach } from "../support/agreement.js";
import { startApiServer } from "../support/apiserver.js";
import { changed, examplesOf } from "../support/builtin.js";
import { corpusSet, verdicts } from "../support/corpus.js";
import { deployment, named } from "../support/manifests.js";

const seed = process.env.CRD_GEN_SEED ?? 1;
const count = Number(process.env.CRD_GEN_POLICIES ?? 60);
const isThorough = process.env.CRD_GEN_POLICIES !== undefined;

const read = (...path) => fromYaml(readFileSync(join(corpusSet("policies"), ...path), "utf8"));
const list = (...path) => readdirSync(join(corpusSet("policies"), ...path)).sort();
const published = () => verdicts("more-manifests").filter(({ metadata }) => metadata?.name);

let server;
let recorder;
beforeAll(async () => {
  server = await startApiServer(WITH_ADMISSION);
  recorder = new AdmissionRecorder(server);
});
afterAll(() => server.stop());

function namespaceAt(level, version, mode = "enforce") {
  const labels = {
    [`pod-security.kubernetes.io/${mode}`]: level,
    [`pod-security.kubernetes.io/${mode}-version`]: version,
  };
  return changed(named("v1", "Namespace", `${level}-${version.replace(".", "-")}`), { "metadata.labels": labels });
}

test("Pod Security's samples at each level and version, and edits of them", async () => {
  const standards = ["baseline", "restricted"].flatMap((level) =>
    list("pod-security", level).map((version) => [level, version]),
  );
  const older = ["v1.0", "v1.7", "v1.8", "v1.18", "v1.19", "latest"].flatMap((version) => [
    ["baseline", version],
    ["restricted", version],
  ]);
  const namespaces = [...standards, ...older].map(([level, version]) => namespaceAt(level, version));
  await recorder.store(namespaces);
  const samples = standards.flatMap(([level, version], index) =>
    ["pass", "fail"].flatMap((outcome) =>
      list("pod-security", level, version, outcome).map((name) =>
        changed(read("pod-security", level, version, outcome, name)[0], {
          "metadata.name": `${outcome}-${name.replace(/_/g, "-")}`,
          "metadata.namespace": namespaces[index].metadata.name,
        }),
      ),
    ),
  );
  const random = new Random(seed);
  const editor = new Editor(await describeKind(server, samples[0]), random, new Map());
  for (const pod of [...samples, ...examplesOf("builtin").filter(({ kind }) => kind === "Pod")]) editor.learn(pod);
  const edits = Array.from({ length: 5 * count }, (_, index) => {
    const { object } = editor.edit(random.pick(samples));
    return changed(object, {
      metadata: {
        annotations: object.metadata?.annotations,
        name: `edit-${index}`,
        namespace: random.pick(namespaces).metadata.name,
      },
    });
  });
  const judged = async (objects) =>
    withResults(namespaces, await recorder.askAll(objects.map((object) => ({ object }))));
  expect(samples.length).toBeGreaterThan(1900);
  expect(disagreementsAmong("Pod Security's samples", await judged(samples)).wrong).toEqual([]);
  // An edit may also trip over a check of the Pod itself, which other tests measure.
  const { wrong } = disagreementsAmong("Edits of them", await judged(edits));
  expect(wrong.filter((line) => JSON.stringify(line).includes("PodSecurity"))).toEqual([]);
});

test("a workload is an issue just where the server warns that its pods would be refused", async () => {
  const namespaces = [namespaceAt("baseline", "v1.21"), namespaceAt("restricted", "v1.21")];
  await recorder.store(namespaces);
  const workloads = published().filter(({ kind }) => /^(Deployment|StatefulSet|DaemonSet|Job|CronJob)$/.test(kind));
  const cases = namespaces.flatMap(({ metadata }) =>
    workloads.map((object) => ({ object: changed(object, { "metadata.namespace": metadata.name }) })),
  );
  const lines = (await recorder.askAll(cases)).map((line) => ({
    ...line,
    valid: line.valid && !line.warnings.includes("would violate PodSecurity"),
  }));
  expect(lines.length).toBeGreaterThan(50);
  expect(disagreementsAmong("Workloads", await withResults(namespaces, lines)).wrong).toEqual([]);
});

test("server-side apply refuses just the repeats that are issues under it", async () => {
  const twice = (item, other = {}) => [item, { ...item, ...other }];
  const objects = [
    deployment({ env: twice({ name: "A" }) }),
    deployment({ env: twice({ name: "A" }, { name: "B" }) }),
    deployment({ ports: twice({ containerPort: 53 }, { protocol: "TCP" }) }),
    deployment({ ports: twice({ containerPort: 53 }, { protocol: "UDP" }) }),
    deployment({ args: ["-v", "-v"] }, { tolerations: twice({ operator: "Exists" }) }),
    deployment({}, { imagePullSecrets: twice({ name: "a" }) }),
    deployment({}, { hostAliases: twice({ ip: "10.0.0.1", hostnames: ["a"] }, { hostnames: ["b"] }) }),
    changed(deployment(), { "metadata.finalizers": ["a.io/b", "a.io/b"] }),
  ].map((object) =>
    changed(object, { "metadata.annotations": { "argocd.argoproj.io/sync-options": "ServerSideApply=true" } }),
  );
  const path = "/apis/apps/v1/namespaces/default/deployments/web?dryRun=All&fieldManager=test";
  const lines = [];
  for (const object of objects) {
    const { status } = await server.request("PATCH", path, object, "application/apply-patch+yaml");
    lines.push({ object, valid: status < 300 });
  }
  expect(lines.filter(({ valid }) => valid)).toHaveLength(3);
  expect((await judgeEach(lines)).map(({ valid }) => valid)).toEqual(lines.map(({ valid }) => valid));
});

/** A test of Kubescape's is a template, and changes such as `spec.containers.[0].image=nginx`. */
function kubescapeObject({ template, field_change_list: changes = [] }) {
  const [object] = read("kubescape/test-resources", template);
  for (const change of changes) {
    const [, path, text] = /^(.*?)=([^]*)$/.exec(change);
    const steps = path.split(".").map((step) => (/^\[\d+\]$/.test(step) ? Number(step.slice(1, -1)) : step));
    const holder = steps
      .slice(0, -1)
      .reduce((parent, step, index) => (parent[step] ??= typeof steps[index + 1] === "number" ? [] : {}), object);
    holder[steps.at(-1)] = /^([[{"]|-?\d+$|true$|false$)/i.test(text) ? fromYaml(`a: ${text}`)[0].a : text;
  }
  return object;
}

test("Kubescape's 60 policies, over their own tests and over published manifests", async () => {
  const random = new Random(seed);
  const setup = list("kubescape/configuration").flatMap((name) => read("kubescape/configuration", name));
  const namespaces = new Set();
  const cases = list("kubescape/controls")
    .filter((name) => name.startsWith("C-"))
    .flatMap((control) => {
      const [{ spec }] = read("kubescape/controls", control, "policy.yaml");
      const number = control.toLowerCase();
      const paramRef = { name: "basic-control-configuration", parameterNotFoundAction: "Deny" };
      const matchResources = { objectSelector: { matchLabels: { [CASE_LABEL]: number } } };
      setup.push(
        ...pair("v1", "ValidatingAdmissionPolicy", number, spec, {
          validationActions: ["Deny"],
          paramRef,
          matchResources,
        }),
      );
      const own = JSON.parse(
        readFileSync(join(corpusSet("policies"), "kubescape/controls", control, "tests.json"), "utf8"),
      ).map(kubescapeObject);
      const kinds = new Set(own.map(({ kind }) => kind));
      const others = published().filter(({ kind }) =>
        isThorough ? kinds.has(kind) || /Pod$|Set$|Job$|Deployment/.test(kind) : kinds.has(kind) && random.chance(0.1),
      );
      return [...own, ...others].map((object) => {
        if (object.metadata.namespace) namespaces.add(object.metadata.namespace);
        return { object: changed(object, { "metadata.labels": { ...object.metadata.labels, [CASE_LABEL]: number } }) };
      });
    });
  const places = [...namespaces].map((name) => named("v1", "Namespace", name));
  await recorder.store(places);
  const policies = await recorder.install(setup);
  expect(policies.filter(({ kind }) => kind === "ValidatingAdmissionPolicy")).toHaveLength(60);
  const lines = await withResults([...policies, ...places], await recorder.askAll(cases));
  expect(lines.length).toBeGreaterThan(600);
  expect(
    disagreementsAmong("Kubescape", lines).differing.map(({ object, errors, result }) => [object.kind, errors, result]),
  ).toEqual([]);
});

// The answer to a dry run has been through storage, so only a policy can tell what a policy is shown.
test("a policy is shown the metadata and status that the server shows it, for every kind", async () => {
  const keysOf = (path) => `(has(${path}) ? ${path}.map(key, string(key)).join(' ') : '')`;
  const parts = ["object.metadata", "object.metadata.finalizers", "object.metadata.annotations", "object.status"];
  const rule = { apiGroups: ["*"], apiVersions: ["*"], operations: ["CREATE"], resources: ["*"] };
  const spec = {
    matchConstraints: { resourceRules: [rule], objectSelector: { matchLabels: { [CASE_LABEL]: "shown" } } },
    validations: [{ expression: "false", messageExpression: `'<' + ${parts.map(keysOf).join(" + ' | ' + ")} + '>'` }],
  };
  const policies = await recorder.install(
    pair("v1", "ValidatingAdmissionPolicy", "shown", spec, { validationActions: ["Deny"] }),
  );
  // No message of ours quotes a Secret.
  const cases = examplesOf("builtin")
    .filter(({ kind }) => kind !== "Secret")
    .map((object) => ({
      object: changed(object, { "metadata.labels": { ...object.metadata.labels, [CASE_LABEL]: "shown" } }),
    }));
  const shownIn = (message) =>
    /<(.*\|.*)>/
      .exec(message)?.[1]
      .split("|")
      .map((part) => part.trim().split(" ").sort().join(" "));
  const lines = (await withResults(policies, await recorder.askAll(cases))).filter(({ errors }) =>
    shownIn(errors[0]?.message),
  );
  expect(lines.length).toBeGreaterThan(30);
  expect(lines.map(({ object, result }) => [object.kind, shownIn(result.issues[0]?.message)])).toEqual(
    lines.map(({ object, errors }) => [object.kind, shownIn(errors[0].message)]),
  );
});

test.each([
  ["validating", 0],
  ["mutating", count],
])("made-up %s policies", async (sort, first) => {
  const { policies, lines } = await madeUpCases(server, recorder, [...examplesOf("builtin"), ...published()], {
    sort,
    seed,
    count,
    first,
  });
  const judged = await withResults([...policies, ...(sort === "mutating" ? policiesExpecting(lines) : [])], lines);
  expect(policies.length).toBeGreaterThan(count);
  expect(lines.filter(({ valid }) => !valid).length).toBeGreaterThan(count / 10);
  expect(
    disagreementsAmong(`${policies.filter(({ kind }) => kind.endsWith("Policy")).length} ${sort} policies`, judged)
      .wrong,
  ).toEqual([]);
});

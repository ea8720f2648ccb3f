import { expect, test } from "@jest/globals";
import { changed } from "../../../support/builtin.js";
import { named } from "../../../support/manifests.js";
import { admit, mutating, namespace, rule, web } from "./support.js";

const SPEC = "spec.template.spec";
const PRIVILEGED = { securityContext: { privileged: true } };
const HARDENED = {
  securityContext: {
    allowPrivilegeEscalation: false,
    runAsNonRoot: true,
    capabilities: { drop: ["ALL"] },
    seccompProfile: { type: "RuntimeDefault" },
  },
};

const levels = (labels) =>
  namespace(
    Object.fromEntries(Object.entries(labels).map(([key, value]) => [`pod-security.kubernetes.io/${key}`, value])),
  );
const podOf = ({ spec }) =>
  changed(named("v1", "Pod", "web", { spec: spec.template.spec }), { "metadata.namespace": "shop" });

test.each([
  [{ enforce: "baseline" }, [`error PodSecurity ${SPEC}.containers[0].securityContext.privileged`]],
  [{ enforce: "baseline", warn: "baseline" }, [`error PodSecurity ${SPEC}.containers[0].securityContext.privileged`]],
  [{ warn: "baseline" }, [`warning PodSecurity ${SPEC}.containers[0].securityContext.privileged`]],
  [{ enforce: "privileged", audit: "restricted" }, []],
])("a privileged workload under %j", async (labels, expected) => {
  expect((await admit([web(PRIVILEGED), levels(labels)])).findings).toEqual(expected);
});

test("restricted names each field that is lacking, in a Pod too, and only in its own namespace", async () => {
  const restricted = levels({ enforce: "restricted" });
  const { findings } = await admit([podOf(web()), restricted]);
  expect(
    findings.map((finding) => finding.replace("error PodSecurity spec.containers[0].securityContext.", "")),
  ).toEqual(["allowPrivilegeEscalation", "runAsNonRoot", "seccompProfile.type", "capabilities.drop"]);
  expect((await admit([web(HARDENED), restricted])).findings).toEqual([]);
  expect((await admit([changed(web(), { "metadata.namespace": "other" }), restricted])).findings).toEqual([]);
});

test.each([
  ["v1.33", "1.36", true],
  ["latest", "1.36", false],
  ["v1.99", "1.33", true],
])("a probe's host at the version %s in Kubernetes %s", async (version, kubernetesVersion, valid) => {
  const probing = web({ livenessProbe: { tcpSocket: { host: "a", port: 1 } } });
  expect(
    (await admit([probing, levels({ enforce: "baseline", "enforce-version": version })], { kubernetesVersion })).valid,
  ).toBe(valid);
});

test("from 1.35, root is allowed in a user namespace", async () => {
  const objects = [
    web(changed(HARDENED, { "securityContext.runAsNonRoot": false }), { hostUsers: false }),
    levels({ enforce: "restricted" }),
  ];
  expect((await admit(objects, { kubernetesVersion: "1.34" })).valid).toBe(false);
  expect((await admit(objects)).valid).toBe(true);
});

test("a workload's pods are mutated before they are judged", async () => {
  const policy = mutating("[JSONPatch{op: 'remove', path: '/spec/hostPID'}]", {
    matchConstraints: { resourceRules: [rule("pods", { operations: ["CREATE"] })] },
  });
  expect((await admit([web({}, { hostPID: true }), levels({ enforce: "baseline" }), policy])).findings).toEqual([]);
});

test("a running Pod is looked at again only when an image changes", async () => {
  const judged = async (image) =>
    (
      await admit([podOf(web({ ...PRIVILEGED, image })), levels({ enforce: "baseline" })], {
        old: [podOf(web(PRIVILEGED))],
      })
    ).valid;
  expect([await judged("web:1"), await judged("web:2")]).toEqual([true, false]);
});

test("a misspelt level is an issue of the Namespace, and an unknown one is unchecked", async () => {
  expect((await admit([levels({ enforce: "restrited" })])).findings).toEqual([
    "error PodSecurity metadata.labels.pod-security.kubernetes.io/enforce",
  ]);
  expect((await admit([web(PRIVILEGED), levels({ enforce: "${LEVEL}" })], { var: { LEVEL: null } })).findings).toEqual([
    "warning Unchecked",
  ]);
});

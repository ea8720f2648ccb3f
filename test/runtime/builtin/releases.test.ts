// What changed in 1.35 and 1.36, by their changelogs.
import { expect, test } from "@jest/globals";
import { validateKind } from "../../../runtime/validate/index.js";
import { changed, examplesOf, judgeOf } from "../../support/builtin.js";
import { crdOf, tableOf } from "../../support/tables.js";
import { brief, widget } from "../validate/support.js";

const JUDGES = ["1.34", "1.35", "1.36"].map((release) => judgeOf({ release }));
const EXAMPLES = [...examplesOf("newer"), ...examplesOf("builtin")];
const example = (kind) => EXAMPLES.find((object) => object.kind === kind);

test.each([
  ["Service", {}, [false, false, true]],
  ["Service", { "metadata.name": "a", "spec.externalIPs": ["192.0.2.01"] }, [true, true, false]],
  ["NetworkPolicy", { "spec.ingress.0.from.0.ipBlock.cidr": "10.0.0.1/8" }, [true, true, false]],
  ["Pod", {}, [true, true, true]],
  ["Pod", { "spec.hostNetwork": true }, [true, false, false]],
  ["Pod", { "spec.volumes.0.image": {} }, [true, false, false]],
  ["Pod", { "spec.containers.0.restartPolicyRules.0.action": "RestartAllContainers" }, [true, false, true]],
  ["Pod", { "spec.containers.0.env.0.valueFrom.fileKeyRef.volumeName": "model" }, [true, false, false]],
  ["HorizontalPodAutoscaler", { "spec.behavior.scaleUp.tolerance": "-1" }, [true, false, false]],
])("%s with %j is valid in 1.34, 1.35 and 1.36: %j", (kind, changes, expected) => {
  expect(JUDGES.map((judge) => judge(changed(example(kind), changes)).valid)).toEqual(expected);
});

test("from 1.36, a suspended Job can be resized, and a stored address may stay ambiguous", () => {
  const job = changed(example("Job"), { "spec.suspend": true });
  const resized = changed(job, { "spec.template.spec.containers.0.resources": { limits: { cpu: "7" } } });
  expect(JUDGES.map((judge) => judge(resized, job).valid)).toEqual([false, false, true]);
  const policy = changed(example("NetworkPolicy"), { "spec.ingress.0.from.0.ipBlock.cidr": "10.0.0.1/8" });
  expect(JUDGES[2](policy, policy).valid).toBe(true);
});

test("an update may leave out an image volume's pull policy, which has a default", () => {
  const stored = changed(example("Pod"), { "spec.volumes.0.image.pullPolicy": "IfNotPresent" });
  expect(JUDGES[2](example("Pod"), stored).issues).toEqual([]);
});

test.each([
  [{ type: "integer", format: "int32" }, 2 ** 31, [[], [], ["spec Invalid"]]],
  [{ type: "integer", format: "int32" }, -(2 ** 31), [[], [], []]],
  [{ type: "number", format: "float" }, 4e38, [[], [], ["spec Invalid"]]],
  [{ type: "number", format: "float" }, 3e38, [[], [], []]],
  [{ type: "string", format: "k8s-short-name" }, "a.b", [[], ["spec TypeInvalid"], ["spec TypeInvalid"]]],
  [{ type: "string", format: "k8s-long-name" }, "a.b", [[], [], []]],
])("in a custom resource, %j with %j", (spec, value, expected) => {
  const tables = ["1.34", "1.35", "1.36"].map((release) => tableOf(crdOf({ properties: { spec } }), release));
  const object = widget({ spec: value });
  expect(tables.map((table) => brief(validateKind(table, object).issues))).toEqual(expected);
  expect(validateKind(tables[2], object, { old: object }).valid).toBe(true);
});

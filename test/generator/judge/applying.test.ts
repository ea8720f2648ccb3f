import { expect, test } from "@jest/globals";
import { changed } from "../../support/builtin.js";
import { deployment, named } from "../../support/manifests.js";
import { admit } from "./admission/support.js";

const withOptions = (object, options) =>
  changed(object, { "metadata.annotations": { "argocd.argoproj.io/sync-options": options } });
const CONTAINER = "spec.template.spec.containers[0]";

test("a repeated variable or port is an issue only under server-side apply", async () => {
  const object = deployment({
    env: [{ name: "A" }, { name: "A" }],
    ports: [{ containerPort: 80 }, { containerPort: 80, protocol: "TCP" }, { containerPort: 80, protocol: "UDP" }],
  });
  expect((await admit([object])).findings).toEqual([`warning Duplicate ${CONTAINER}.env[1].name`]);
  expect((await admit([withOptions(object, "Prune=false, ServerSideApply=true")])).findings).toEqual([
    `error Duplicate ${CONTAINER}.env[1].name`,
    `error Duplicate ${CONTAINER}.ports[1]`,
  ]);
});

test.each([
  ["x".repeat(261_000), "", []],
  ["x".repeat(263_000), "", ["warning TooLong"]],
  ["<".repeat(44_000), "", ["warning TooLong"]],
  ["x".repeat(263_000), "ServerSideApply=true", []],
  ["x".repeat(263_000), "Replace=true", []],
])("an object that client-side apply cannot copy into an annotation, case %#", async (text, options, expected) => {
  const object = named("v1", "ConfigMap", "large", { data: { text } });
  expect((await admit([withOptions(object, options)])).findings).toEqual(expected);
});

test.each([
  [1_500_000, []],
  [1_580_000, ["warning TooLong"]],
  [3_145_728, ["error TooLong"]],
])("an object with %i bytes of data, which etcd or the server may refuse", async (size, expected) => {
  const object = named("apps/v1", "ControllerRevision", "large", { revision: 1, data: { text: "x".repeat(size) } });
  expect((await admit([withOptions(object, "ServerSideApply=true")])).findings).toEqual(expected);
});

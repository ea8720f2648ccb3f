import { availableParallelism } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "@jest/globals";
import { validateManifests } from "../../../generator/commands/validate/index.js";
import { summarize } from "../../../generator/reports/findings/summary.js";
import { asFiles, deployment, inNamespace, named } from "../../support/manifests.js";
import { scratch } from "../../support/project.js";
import { crd } from "../../support/sources.js";

const map = (name, rest) => named("v1", "ConfigMap", name, rest);
const CONTENTS = Object.values(
  asFiles([
    map("a"),
    [map("a"), map("a")],
    map("accepted", { dataa: 1 }),
    map("b", { data: { a: 1, b: "${B}" } }),
    inNamespace(deployment({ securityContext: { privileged: true } })),
    named("example.com/v1", "Widget", "w", { spec: { sise: "a" } }),
    named("example.com/v1", "Gadget", "g"),
    named("v1", "Secret", "s", { data: { a: "!" } }),
    "a: [",
    "a: 1",
  ]),
);

test("a second thread changes no result, and no account", async () => {
  const namespace = {
    ...named("v1", "Namespace"),
    metadata: { name: "shop", labels: { "pod-security.kubernetes.io/enforce": "baseline" } },
  };
  const many = Array.from({ length: 2000 }, (_, index) => [`${index}.yaml`, CONTENTS[index % CONTENTS.length]]);
  const cwd = scratch(
    asFiles({ ...Object.fromEntries(many), "0-crd.yaml": crd("Widget"), "0-namespace.yaml": namespace }),
  );
  const open = () => validateManifests(["."], { cwd, var: { B: null }, accept: [{ name: "accepted", why: "a" }] });
  const [alone, helped] = [Object.assign(await open(), { ahead: undefined }), await open()];
  const expected = [[...alone], summarize(alone.account)];

  const { ahead } = helped;
  expect(ahead !== undefined).toBe(availableParallelism() > 1);
  // Each look ends at the first file, so that the second thread goes on.
  const isReady = () => [...Array.from({ length: 10 }, (_, step) => 1500 + step), 0].map(ahead).some(Boolean);
  while (ahead && !isReady()) await pause(20);
  const taken = [];
  helped.ahead = ahead && ((index) => ahead(index)?.map((each) => (taken.push(each), each)));
  expect([[...helped], summarize(helped.account)]).toEqual(expected);
  expect(taken.length > 0).toBe(ahead !== undefined);
});

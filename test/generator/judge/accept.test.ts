import { expect, test } from "@jest/globals";
import { asFiles, check, deployment, inNamespace } from "../../support/manifests.js";
import { crdGen, scratch } from "../../support/project.js";

const FILES = { "a.yaml": inNamespace(deployment({ tty: 1 })) };

test.each([
  [{}, 0],
  [{ kind: "Deploy*", name: "web", namespace: "shop", reason: "TypeInvalid" }, 0],
  [{ field: "spec.template.spec.containers[0].tty" }, 0],
  [{ field: "spec.*.tty" }, 0],
  [{ name: "other" }, 1],
  [{ reason: "Required" }, 1],
])("the entry %j exits %i", async (entry, exitCode) => {
  const result = await check(FILES, { accept: [{ ...entry, why: "known" }] });
  expect([result.exitCode, result.summary]).toEqual([
    exitCode,
    expect.stringContaining(exitCode ? "1 warning" : "1 accepted finding"),
  ]);
});

test.each([{ tty: 1 }, { atty: 1 }])("accepting %j hides no other finding of that object", async (wrong) => {
  const files = { "a.yaml": deployment({ ...wrong, name: "Web" }) };
  expect((await check(files, { accept: [{ field: "*tty", why: "known" }] })).issues).toEqual([
    "a.yaml | - name: Web | Invalid",
  ]);
});

test("an entry needs its why, and one that matches nothing is reported at its line", () => {
  const validateWith = (entry) =>
    crdGen(["validate", "a.yaml"], {
      cwd: scratch(asFiles({ "a.yaml": deployment(), "crd-gen.yaml": { version: 1, validate: { accept: [entry] } } })),
    });
  expect(validateWith({ kind: "Pod" })).toMatchObject({ status: 2, stderr: expect.stringContaining("why") });
  expect(validateWith({ kind: "Pod", why: "old" })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/crd-gen.yaml:4:\d+: warning: .*matches no finding/),
  });
});

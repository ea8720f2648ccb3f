import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { fromYaml } from "../../../../runtime/yaml/index.js";
import { named } from "../../../support/manifests.js";
import { readTree, scratch, writeFiles } from "../../../support/project.js";
import { map, moduleOf, render, yamlIn } from "./support.js";

test("writes a file for each object, removes only its own stale ones, and checks", () => {
  const role = named("rbac.authorization.k8s.io/v1", "ClusterRole", "system:a");
  const cwd = scratch({ "app.ts": moduleOf(map("a"), [map("b"), map("b")], role), "out/mine.yaml": "mine" });
  const out = join(cwd, "out");
  expect(render(cwd)).toMatchObject({ status: 0, stdout: expect.stringContaining("Rendered 3 objects") });
  const first = readTree(out);
  const resources = ["configmap_a.yaml", "configmap_b.yaml", expect.stringMatching(/^clusterrole_system-a_\w+\.yaml$/)];
  expect(fromYaml(first["kustomization.yaml"])).toMatchObject([{ kind: "Kustomization", resources }]);
  expect(fromYaml(first["configmap_a.yaml"])).toEqual([map("a")]);
  expect(render(cwd, "--check").status).toBe(0);

  writeFiles(cwd, { "app.ts": moduleOf(map("a")) });
  expect(render(cwd, "--check")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("extra   out/configmap_b.yaml"),
  });
  expect(readTree(out)).toEqual(first);
  expect(render(cwd).stdout).toContain("delete ClusterRole system:a\ndelete ConfigMap b\n");
  expect(yamlIn(out)).toEqual(["configmap_a.yaml", "kustomization.yaml", "mine.yaml"]);
});

test("says what changes, and warns of an update that would be refused", () => {
  const cwd = scratch({ "app.ts": moduleOf(map("a", { immutable: true, data: { a: "1" } })) });
  expect(render(cwd).stdout).toContain("create ConfigMap a\n");
  writeFiles(cwd, { "app.ts": moduleOf(map("a", { immutable: true, data: { a: "2" } })) });
  expect(render(cwd)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('update ConfigMap a\n  - data.a: "1"\n  + data.a: "2"\n'),
    stderr: expect.stringMatching(/configmap_a.yaml:\d+:\d+: warning: .*would refuse this update/),
  });
});

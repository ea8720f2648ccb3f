import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@jest/globals";
import { compileAndRun } from "../support/program.js";
import { ROOT, run, scratch } from "../support/project.js";

function succeed(program, args, cwd) {
  const result = run(program, args, { cwd });
  expect(result).toMatchObject({ status: 0 });
  return result.stdout;
}

function packed() {
  const folder = scratch();
  succeed("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], ROOT);
  return join(folder, readdirSync(folder)[0]);
}

test.each([
  ["a tarball", packed],
  ["a git URL", () => `git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}`],
])("installed from %s, the command and the library work", (_from, locate) => {
  const app = scratch({ "package.json": '{ "name": "app", "type": "module" }' });
  succeed("npm", ["install", "--prefer-offline", locate()], app);
  const samples = "node_modules/crd-gen/schemas/samples";
  for (const args of [[samples], [samples, "--package", "crds", "-o", "crds"], ["docs", samples, "-o", "site"]]) {
    succeed("npx", ["--no", "--", "crd-gen", ...args], app);
  }
  const program = `
    import { generate, load } from "crd-gen";
    import { toYaml } from "crd-gen/yaml";
    import { same } from "./assert.js";
    import { ClusterCIDR } from "./generated/networking.k8s.io/v1alpha1/ClusterCIDR.js";

    same(toYaml(ClusterCIDR.builder("a").build()).includes("kind: ClusterCIDR"), true);
    same(generate(await load(["${samples}"])).some(({ path }) => path === "index.ts"), true);`;
  expect(compileAndRun(app, program, { include: ["main.ts"] })).toBe("");
});

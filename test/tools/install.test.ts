import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { compileAndRun } from "../support/program.js";
import { ROOT, run, scratch } from "../support/project.js";

function succeed(program, args, cwd) {
  const result = run(program, args, { cwd });
  expect(result).toMatchObject({ status: 0 });
  return result.stdout;
}

test("installed as the README says, the command and the library work", () => {
  const home = scratch({ "app/package.json": '{ "name": "app", "type": "module" }' });
  const app = join(home, "app");
  succeed("git", ["clone", "--quiet", ROOT, "crd-gen"], home);
  const [, lines] = /^## Install[^]*?^```sh\n([^]*?)^npx /m.exec(readFileSync(join(ROOT, "README.md"), "utf8"));
  succeed("sh", ["-ec", `export npm_config_prefer_offline=true\n${lines}`], app);
  rmSync(join(home, "crd-gen"), { recursive: true });

  const samples = "node_modules/crd-gen/schemas/samples";
  for (const args of [[samples], [samples, "--package", "crds", "-o", "crds"], ["docs", samples, "-o", "site"]]) {
    succeed("npx", ["--no", "--", "crd-gen", ...args], app);
  }
  const program = `
    import { generate, load } from "crd-gen";
    import { toYaml } from "crd-gen/yaml";
    import { same } from "./assert.js";
    import { ClusterCIDR } from "./generated/networking.k8s.io/v1alpha1/ClusterCIDR.js";

    const range = ClusterCIDR.builder("a").withSpec({ ipv4: "10.0.0.0/16", perNodeHostBits: 8 }).build();
    same(toYaml(range).includes("kind: ClusterCIDR"), true);
    same(generate(await load(["${samples}"])).some(({ path }) => path === "index.ts"), true);`;
  expect(compileAndRun(app, program, { include: ["main.ts"] })).toBe("");
});

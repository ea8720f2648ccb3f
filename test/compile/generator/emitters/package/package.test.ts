import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { buildSync } from "esbuild";
import { publint } from "publint";
import { compileAndRun, typeErrors } from "../../../../support/program.js";
import { crdGen, FIXTURES, ROOT, run, scratch, writeFiles } from "../../../../support/project.js";

const POOL = "compute.cnrm.cloud.google.com/v1beta1/ComputeTargetPool";

// Two packages of the same schemas, each with its own copy of the runtime.
let app;
beforeAll(() => {
  app = scratch({ "package.json": '{ "type": "module" }' });
  for (const name of ["first", "second"]) {
    const { status } = crdGen([join(ROOT, "schemas/samples"), "--package", `@acme/${name}`, "-o", name], { cwd: app });
    expect(status).toBe(0);
    cpSync(join(app, name), join(app, "node_modules/@acme", name), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules/js-yaml"), join(app, "node_modules/js-yaml"), "junction");
});

test("a package passes publint", async () => {
  expect((await publint({ pkgDir: join(app, "first"), pack: "npm", level: "warning" })).messages).toEqual([]);
});

test("a package passes Are the Types Wrong", () => {
  const attw = join(ROOT, "node_modules/@arethetypeswrong/cli/dist/index.js");
  const entries = [".", "./yaml", "./client", `./${POOL}`, "./networking.k8s.io/v1alpha1"];
  const args = [attw, "--pack", ".", "--no-definitely-typed", "--entrypoints", ...entries];
  expect(run(process.execPath, args, { cwd: join(app, "first") })).toMatchObject({ status: 0 });
});

test("objects, references and errors from two packages work together", () => {
  const program = `
    import { same } from "./assert.js";
    import { getAt, refTo, ValidationError } from "@acme/first";
    import { fromYaml, toYaml } from "@acme/first/yaml";
    import { ComputeTargetPool as First } from "@acme/first/${POOL}";
    import { ComputeTargetPool as Second } from "@acme/second/${POOL}.js";
    import { ClusterCIDR } from "@acme/second/networking.k8s.io/v1alpha1";

    const backup: First = Second.builder("backup").spec.withRegion("no").build();
    const pool = Second.builder("web").spec.withRegion("r").spec.withBackupTargetPoolRef(refTo(backup)).build();
    same(getAt(pool, Second.pointer.spec.backupTargetPoolRef.name), "backup");
    same(fromYaml(toYaml([backup, pool])).map((object) => First.parse(object).spec.region), ["no", "r"]);
    try {
      // @ts-expect-error
      Second.builder("web").spec.withBackupTargetPoolRef(refTo(ClusterCIDR.create({ metadata: { name: "a" } }))).build();
      same("built", "refused");
    } catch (error) {
      same(error instanceof ValidationError, true);
    }`;
  expect(compileAndRun(app, program, { include: ["main.ts"] })).toBe("");
  expect(typeErrors(app, { compiler: "oldest", resolution: "bundler", include: ["main.ts"] })).toBe("");
});

test.each(["module", "commonjs"])("a %s library that exports what it gives keeps its types", (type) => {
  const compilerOptions = { strict: true, module: "nodenext", target: "es2022", declaration: true, types: [] };
  writeFiles(app, {
    [`${type}/package.json`]: JSON.stringify({ type }),
    [`${type}/tsconfig.json`]: JSON.stringify({ compilerOptions, files: ["library.ts"] }),
    [`${type}/library.ts`]: `import { createClient } from "@acme/first/client";
      import { ComputeTargetPool } from "@acme/first/${POOL}";
      export const read = () => createClient({ baseUrl: "" }).get(ComputeTargetPool, { name: "a", namespace: "b" });
      export const checks = ComputeTargetPool.builder("a").spec.healthChecks;`,
    [`${type}/user.json`]: JSON.stringify({ compilerOptions, files: ["library.d.ts"] }),
  });
  const tsc = join(ROOT, "node_modules/typescript-newest/bin/tsc");
  for (const project of ["tsconfig.json", "user.json"])
    expect(run(process.execPath, [tsc, "-p", project], { cwd: join(app, type) })).toMatchObject({
      status: 0,
      stdout: "",
    });
});

test("its runtime cannot be loaded directly", () => {
  const args = ["--input-type=module", "-e", `import "@acme/first/_runtime/objects.js"`];
  expect(run(process.execPath, args, { cwd: app }).stderr).toContain("ERR_PACKAGE_PATH_NOT_EXPORTED");
});

test("the example in its README compiles", () => {
  const [, example] = /```ts\n([^]*?)```/.exec(readFileSync(join(app, "first/README.md"), "utf8"));
  expect(compileAndRun(app, example, { include: ["main.ts"] })).toBe("");
});

test("require loads it", () => {
  const script = `console.log(require("@acme/first/yaml").toYaml(require("@acme/first/${POOL}").ComputeTargetPool.create({})))`;
  expect(run(process.execPath, ["--input-type=commonjs", "-e", script], { cwd: app }).stdout).toContain(
    "kind: ComputeTargetPool\n",
  );
});

test("a browser bundle keeps only the kind that is used", () => {
  const entry = `import { ComputeTargetPool } from "@acme/first/compute.cnrm.cloud.google.com/v1beta1";
    console.log(ComputeTargetPool.validate({}).valid);`;
  writeFiles(app, { "entry.js": entry });
  const [{ text }] = buildSync({
    entryPoints: [join(app, "entry.js")],
    bundle: true,
    minify: true,
    write: false,
  }).outputFiles;
  expect(text).not.toContain("computehttphealthchecks");
  expect(run(process.execPath, [], { input: text }).stdout).toBe("false\n");
});

test("default Jest loads it and crd-gen/yaml, and ts-jest also loads loose output", () => {
  const paths = { "plain.test.js": "@acme/first", "typed.test.ts": "./generated" };
  const tests = Object.entries(paths).map(([name, from]) => {
    const load = (names, path) =>
      name.endsWith(".ts") ? `import { ${names} } from "${path}";` : `const { ${names} } = require("${path}");`;
    const code = `${load("expect, test", "@jest/globals")} ${load("toYaml", "crd-gen/yaml")} ${load("fromYaml", "@acme/second/yaml")}
      ${load("ComputeTargetPool", `${from}/${POOL}.js`)} ${load("createClient", `${from}/client.js`)}
      test("loads", () => {
        const pool = ComputeTargetPool.builder("a").spec.withRegion("b").build();
        expect([fromYaml(toYaml(pool)), createClient.length]).toEqual([[pool], 1]);
      });`;
    return [name, code];
  });
  const [, setting] = /```js\n([^]*?)```/.exec(readFileSync(join(ROOT, "docs/reference/packages.md"), "utf8"));
  const compilerOptions = {
    target: "es2022",
    module: "commonjs",
    strict: true,
    skipLibCheck: true,
    types: [],
    rootDir: ".",
  };
  const cwd = scratch({
    ...Object.fromEntries(tests),
    "package.json": "{}",
    "ts.config.js": setting,
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  cpSync(join(app, "node_modules"), join(cwd, "node_modules"), { recursive: true });
  for (const path of ["package.json", "dist/commonjs", "dist/runtime/yaml"])
    cpSync(join(ROOT, path), join(cwd, "node_modules/crd-gen", path), { recursive: true });
  for (const name of ["@jest", "ts-jest"])
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name), "junction");
  crdGen([join(ROOT, "schemas/samples/config-connector")], { cwd });
  for (const args of [["plain"], ["typed", "--config", "ts.config.js"]]) {
    const { stderr } = run(
      process.execPath,
      [join(ROOT, "node_modules/jest/bin/jest.js"), `--cacheDirectory=${cwd}/cache`, ...args],
      { cwd },
    );
    expect(stderr).toMatch(/^Tests: +1 passed, 1 total/m);
  }
});

test("schemas that refer to each other load by require, whichever comes first", () => {
  const inputs = ["pets", "builtins"].map((name) => join(FIXTURES, `compatibility/${name}.yaml`));
  crdGen([...inputs, "--package", "pets", "-o", "node_modules/pets"], { cwd: app });
  const script = `const [{ Dog }, { Pet }, { Train }] = ["pet-shop/v2/Dog", "pet-shop/v2/Pet", "toys/v1"].map((path) => require("pets/" + path));
    const dog = (name) => ({ species: "Dog", friend: { species: "Dog", name } });
    console.log(Dog.is(dog("a")), Pet.is(dog(1)), Train.builder("a").motor.drives.withWatts(1).build().motor.drives.watts);`;
  expect(
    run(process.execPath, ["--no-experimental-require-module", "--input-type=commonjs", "-e", script], { cwd: app })
      .stdout,
  ).toBe("true false 1\n");
});

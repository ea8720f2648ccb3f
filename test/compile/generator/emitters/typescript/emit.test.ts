import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { buildSync } from "esbuild";
import { compileAndRun, generatedProject } from "../../../../support/program.js";
import { crdGen, FIXTURES, readTree, ROOT, scratch, writeFiles } from "../../../../support/project.js";

const INPUTS = [
  join(FIXTURES, "workers.yaml"),
  ...["pets", "builtins"].map((name) => join(FIXTURES, `compatibility/${name}.yaml`)),
];
const lacking = (has, member) =>
  has ? "" : `// @ts-expect-error\nsame([Worker.${member}, Cat.${member}], [null, null]);`;

test.each(["types", "types,builders", "validators"])("--emit %s gives those members and no others", (list) => {
  const [builds, validates] = [list.includes("builders"), list.includes("validators")];
  const program = `
    import { same } from "./assert.js";
    import { Worker, WorkerList } from "./generated/example.com/v1/Worker.js";
    import { toJsonPointer } from "./generated/index.js";
    import { Cat } from "./generated/pet-shop/v2/Cat.js";
    import { Train } from "./generated/toys/v1/Train.js";
    const worker = Worker.create({ metadata: {}, spec: { queue: "" } });
    same([Worker.plural, Worker.is(worker), Train.is(worker), Cat.create({ species: "Cat" })], ["workers", true, false, { species: "Cat" }]);
    const pointers = [Worker.pointer.spec.retry.last, WorkerList.pointer.items.last.spec.retry.last, Train.pointer.driver.spec.motors.last];
    same(pointers.map(toJsonPointer), ["/spec/retry/last", "/items/-/spec/retry/last", "/driver/spec/motors/-"]);
    ${lacking(builds, "builder")}
    ${lacking(validates, "validate")}
    ${builds ? `same(Train.builder().driver.spec.motors.at(0).withWatts(1).build().driver, { spec: { motors: [{ watts: 1 }] } });` : ""}
    ${builds ? `same(Cat.builder().toys.at(0).withName("ball").build(), { toys: [{ name: "ball" }] });` : ""}
    ${validates ? `same([Worker.validate(worker).valid, Cat.validate({ species: "Cat" }).valid], [false, true]);` : ""}`;
  expect(compileAndRun(generatedProject([...INPUTS, "--emit", list]), program)).toBe("");
});

test("with types alone, create costs under 3 kB", () => {
  const folder = generatedProject([join(ROOT, "schemas/samples/upbound"), "--emit", "types"]);
  const path = "./generated/compute.gcp.m.upbound.io/v1beta1/InstanceFromTemplate.js";
  writeFiles(folder, {
    "main.ts": `import { InstanceFromTemplate as Kind } from "${path}"; console.log(Kind.create({}));`,
  });
  const [{ text }] = buildSync({
    entryPoints: [join(folder, "main.ts")],
    bundle: true,
    minify: true,
    write: false,
  }).outputFiles;
  expect(text.length).toBeLessThan(3000);
});

test("a kind with no rules, patterns or formats gives tsc none of their code to check", () => {
  const folder = generatedProject([join(ROOT, "schemas/samples"), "--include", "ComputeTargetPool"]);
  const paths = Object.keys(readTree(join(folder, "generated/_runtime")));
  expect(paths.filter((path) => /cel\/|pattern|plain\/|format\./.test(path))).toEqual(["cel/rule.ts"]);
});

test("a word that --emit does not know is refused", () => {
  expect(crdGen([INPUTS[0], "--emit", "types,validator"], { cwd: scratch() })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"validator"'),
  });
});

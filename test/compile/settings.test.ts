// Stricter settings are no superset of looser ones, as each changes what the compiler infers.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { generatedProject, withOutputChecked } from "../support/program.js";
import { ROOT, run, writeFiles } from "../support/project.js";

const STRICT_FLAGS = ["strictNullChecks", "noImplicitAny", "strictFunctionTypes", "useUnknownInCatchVariables"];
const INFERRING_FLAGS = ["exactOptionalPropertyTypes", "noUncheckedIndexedAccess"];
/** These add errors and change no type, so the slow compiler takes them together. */
const LINTING_FLAGS = `noPropertyAccessFromIndexSignature noUnusedLocals noUnusedParameters noImplicitOverride
  noImplicitReturns noFallthroughCasesInSwitch verbatimModuleSyntax isolatedModules`.split(/\s+/);

const on = (...flags) => Object.fromEntries(flags.map((flag) => [flag, true]));

const VITE = {
  target: "es2020",
  lib: ["es2020", "dom", "dom.iterable"],
  module: "esnext",
  moduleResolution: "bundler",
  moduleDetection: "force",
  ...on("strict", "useDefineForClassFields", "allowImportingTsExtensions", "isolatedModules"),
  ...on("noUnusedLocals", "noUnusedParameters", "noFallthroughCasesInSwitch"),
};

/** Without a target, TypeScript 5 compiles to ES5, which has no private fields. */
const OLDEST = { target: "es2022", module: "nodenext" };

const SETTINGS = {
  newest: {
    "no settings": {},
    "strict off": { strict: false },
    strict: on("strict"),
    ...Object.fromEntries(STRICT_FLAGS.map((flag) => [`${flag} alone`, { strict: false, ...on(flag) }])),
    ...Object.fromEntries([...INFERRING_FLAGS, ...LINTING_FLAGS].map((flag) => [flag, on("strict", flag)])),
    "the target of TypeScript 5's tsc --init": { target: "es2016" },
    "a Vite app's": { ...VITE, ...on("verbatimModuleSyntax", "erasableSyntaxOnly", "noUncheckedSideEffectImports") },
  },
  oldest: {
    "a target alone": OLDEST,
    ...Object.fromEntries(INFERRING_FLAGS.map((flag) => [flag, { ...OLDEST, ...on("strict", flag) }])),
    "strict and the linting flags": { ...OLDEST, ...on("strict", ...LINTING_FLAGS) },
    "a Vite app's": VITE,
  },
};

let project;
beforeAll(() => {
  project = generatedProject([
    "kubernetes:",
    join(ROOT, "schemas/samples"),
    join(ROOT, "test/fixtures/plain/api.yaml"),
  ]);
  // The whole runtime takes the place of the part that these kinds use. Its YAML entry ships only compiled.
  cpSync(join(ROOT, "runtime"), join(project, "generated/_runtime"), { recursive: true, force: false });
  rmSync(join(project, "generated/_runtime/yaml"), { recursive: true });
});

function tsc(compiler, ...args) {
  const program = join(ROOT, `node_modules/typescript-${compiler}/bin/tsc`);
  const { status, stdout, stderr } = withOutputChecked(project, () =>
    run(process.execPath, [program, ...args], { cwd: project }),
  );
  return { status, output: stdout + stderr };
}

const CASES = Object.entries(SETTINGS).flatMap(([compiler, all]) =>
  Object.entries(all).map(([name, compilerOptions]) => ({ compiler, name, compilerOptions })),
);

test.each(CASES)("the $compiler compiler takes the output with $name", ({ compiler, compilerOptions }) => {
  writeFiles(project, { "tsconfig.json": JSON.stringify({ compilerOptions }) });
  expect(tsc(compiler, "--noEmit", "--skipDefaultLibCheck")).toEqual({ status: 0, output: "" });
});

test.each(["newest", "oldest"])("the %s compiler takes the output with what its tsc --init writes", (compiler) => {
  rmSync(join(project, "tsconfig.json"), { force: true });
  expect(tsc(compiler, "--init").status).toBe(0);
  expect(tsc(compiler, "--noEmit")).toEqual({ status: 0, output: "" });
});

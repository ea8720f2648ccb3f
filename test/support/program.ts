import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { crdGen, ROOT, run, scratch, writeFiles } from "./project.js";

const STRICTEST = {
  target: "es2022",
  lib: ["es2022"],
  types: [],
  noEmit: true,
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noPropertyAccessFromIndexSignature: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  noImplicitOverride: true,
  noImplicitReturns: true,
  verbatimModuleSyntax: true,
};

const RESOLUTION = {
  nodenext: { module: "nodenext" },
  bundler: { module: "esnext", moduleResolution: "bundler" },
};

/** An ES module project with the output of `crd-gen ...args` in its `generated/`. */
export function generatedProject(args, files = {}) {
  const folder = scratch({ "package.json": '{ "type": "module" }', ...files });
  const { status, stderr } = crdGen([...args, "-o", "generated"], { cwd: folder });
  if (status !== 0) throw new Error(`crd-gen exited ${status}:\n${stderr}`);
  return folder;
}

/** Lets a project import this repository's dependencies, such as cdk8s. */
export function linkDependencies(folder) {
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
}

/** The compiler's complaints about a project under the strictest settings; empty when it compiles. */
export function typeErrors(folder, { compiler = "newest", resolution = "nodenext", include, options = {} } = {}) {
  const erasable = compiler === "newest" ? { erasableSyntaxOnly: true } : {};
  const compilerOptions = { ...STRICTEST, ...RESOLUTION[resolution], ...erasable, ...options };
  writeFiles(folder, { "tsconfig.json": JSON.stringify({ compilerOptions, include: include ?? ["**/*.ts"] }) });
  const tsc = join(ROOT, `node_modules/typescript-${compiler}/bin/tsc`);
  const { status, stdout, stderr } = run(process.execPath, ["--max-old-space-size=8192", tsc], { cwd: folder });
  return status === 0 ? "" : stdout + stderr || `tsc exited ${status}`;
}

/** Bundles and runs a project's TypeScript file, and returns what it printed. Throws when it fails. */
export function runProgram(folder, entry = "main.ts", options = {}) {
  const outfile = join(folder, "program.mjs");
  const settings = { bundle: true, format: "esm", platform: "node", packages: "external", logLevel: "silent" };
  buildSync({ ...settings, entryPoints: [join(folder, entry)], outfile });
  const { status, stdout, stderr } = run(process.execPath, [outfile], { cwd: folder, ...options });
  if (status !== 0) throw new Error(`${entry} exited ${status}:\n${stdout}${stderr}`);
  return stdout;
}

const ASSERTIONS = `export function same(actual: unknown, expected: unknown): void {
  const [left, right] = [JSON.stringify(actual), JSON.stringify(expected)];
  if (left !== right) throw new Error(\`expected \${right}, got \${left}\`);
}

export function messageOf(action: () => unknown): string {
  try {
    action();
  } catch (error) {
    return (error as Error).message;
  }
  throw new Error("expected an error");
}
`;

/**
 * Compiles and runs `code` in a project, and gives the compiler's errors or else throws the program's.
 * The code can import `same` and `messageOf` from "./assert.js".
 */
export function compileAndRun(folder, code, options = {}) {
  writeFiles(folder, { "main.ts": code, "assert.ts": ASSERTIONS });
  return typeErrors(folder, options) || runProgram(folder);
}

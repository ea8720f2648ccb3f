import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "@jest/globals";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BIN = join(ROOT, "bin/crd-gen.js");
export const FIXTURES = join(ROOT, "test/fixtures");

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), "crd-gen-test-")));
afterAll(() => rmSync(scratchRoot, { recursive: true, force: true }));

/** The environment of every program that a test starts: it keeps the user's cache out of it. */
export const TEST_ENV = { ...process.env, CRD_GEN_CACHE_DIR: join(scratchRoot, "cache") };

/** A new folder holding `files`, removed when the test file ends. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(scratchRoot, "case-"));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Every file under a folder, by relative path. */
export function readTree(folder) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.sort().map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}

export function run(program, args, { env = {}, ...options } = {}) {
  const settings = { encoding: "utf8", maxBuffer: 2 ** 30, env: { ...TEST_ENV, ...env }, ...options };
  const { status, stdout, stderr, error } = spawnSync(program, args, settings);
  if (error) throw error;
  return { status, stdout, stderr };
}

/** Runs the built CLI. Options are `spawnSync`'s, such as `cwd`, `input` and `env`. */
export function crdGen(args, options = {}) {
  return run(process.execPath, [BIN, ...args], options);
}

// What a user's emitter is made of, so that the cache and `--watch` notice an edit to anything that it imports.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join, resolve, sep } from "node:path";

/** It also matches imports in strings and comments, which at worst costs a rebuild. */
const IMPORT = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;
const COMPUTED_IMPORT = /\b(?:import|require)\s*\((?!\s*["'][^"'\n]+["']\s*[,)])/;
const ENDINGS = ["", ".ts", ".js", ".mts", ".mjs", ".cts", ".cjs", ".json", "/index.ts", "/index.js"];

export interface EmitterModules {
  /** Its own files, and the package.json of each installed package that they use, at any depth. */
  files: string[];
  /** Not so where a module works out what to import as it runs. */
  isComplete: boolean;
}

export function modulesOf(entry: string): EmitterModules {
  const files = new Set([entry]);
  let isComplete = true;
  for (const file of files) {
    const text = readFileSync(file, "utf8");
    if (file.endsWith(`${sep}package.json`)) {
      const { dependencies = {} } = JSON.parse(text) as { dependencies?: object };
      for (const name of Object.keys(dependencies)) files.add(manifestOf(name, file) ?? file);
      continue;
    }
    if (COMPUTED_IMPORT.test(text)) isComplete = false;
    for (const [, specifier = ""] of text.matchAll(IMPORT)) {
      const found = fileOf(specifier, file);
      if (found === null) isComplete = false;
      else if (found) files.add(found);
    }
  }
  return { files: [...files], isComplete };
}

/** Null for a module that exists, but whose file cannot be told. */
function fileOf(specifier: string, importer: string): string | null | undefined {
  if (isBuiltin(specifier) || /^crd-gen(\/|$)/.test(specifier)) return undefined;
  if (/^[./]/.test(specifier)) {
    const path = resolve(dirname(importer), specifier);
    return [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, "ts")].find(isFile);
  }
  const manifest = manifestOf(/^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? "", importer);
  // A package of the same workspace changes without a new version, so its files are followed.
  if (manifest ? manifest.includes(`${sep}node_modules${sep}`) : !/^(#|file:)/.test(specifier)) return manifest;
  try {
    return createRequire(importer).resolve(specifier);
  } catch {
    return null;
  }
}

function manifestOf(name: string, importer: string): string | undefined {
  const folders = createRequire(importer).resolve.paths(name) ?? [];
  const manifest = folders.map((folder) => join(folder, name, "package.json")).find(existsSync);
  return manifest && realpathSync(manifest);
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { PACKAGE_ROOT } from "../../base/installation.js";
import type { GeneratedFile } from "../../base/files.js";
import { emits, type GenerateOptions, OPERATOR_ENTRIES } from "../kit/options.js";
import {
  declarationsForImport,
  type FileForm,
  formsOf,
  header,
  importSuffix,
  RUNTIME_FOLDER,
  specifier,
} from "../kit/module-format.js";

const RELATIVE_IMPORT = /(?<=\bfrom "|\b(?:require|import)\(")(\.\.?\/[^"]+)\.js(?=";$|"\))/gm;

/** The modules of the runtime that users import, and their places in the output. */
const ENTRIES: Record<string, string> = {
  "runtime/index": "index",
  "runtime/client/index": "client",
  "runtime/controller/index": "controller",
  "runtime/testing/index": "testing",
  "runtime/yaml/index": "yaml",
};

/** Goes in the module that every other leads to, so that the output compiles whatever `lib` a project has. */
const LIBRARY = '/// <reference lib="es2022" />\n';

/** The runtime modules that the output imports, those that they import, and the entry points built on them. */
export function emitRuntime(modules: Set<string>, options: GenerateOptions): GeneratedFile[] {
  const used = [...modules].filter((module) => module.startsWith(`${RUNTIME_FOLDER}/`));
  const sources = new Set(["runtime/index", ...used.map((path) => path.replace(RUNTIME_FOLDER, "runtime"))]);
  if (sources.has("runtime/served")) sources.add("runtime/client/index");
  for (const entry of OPERATOR_ENTRIES) if (emits(options, entry)) sources.add(`runtime/${entry}/index`);
  if (options.package) sources.add("runtime/yaml/index");
  const files: GeneratedFile[] = [];
  for (const module of sources) {
    const target = (relative: string): string => posix.join(posix.dirname(module), relative);
    const source = readFileSync(join(PACKAGE_ROOT, `${module}.ts`), "utf8");
    for (const [, relative = ""] of source.matchAll(RELATIVE_IMPORT)) sources.add(target(relative));

    const path = outputPath(module);
    if (module in ENTRIES) files.push(...declarationsForImport(path, options));
    for (const form of formsOf(options)) {
      const retarget = (_match: string, relative: string): string =>
        specifier(path, outputPath(target(relative)), importSuffix(options, form));
      const text = (form === "ts" ? source : compiled(module, form)).replaceAll("\r\n", "\n");
      const library = form === "ts" && module === "runtime/objects" ? LIBRARY : "";
      files.push({
        path: `${path}.${form}`,
        content: `${header()}${library}\n${text.replace(RELATIVE_IMPORT, retarget)}`,
      });
    }
  }
  return files;
}

function outputPath(module: string): string {
  return ENTRIES[module] ?? `${RUNTIME_FOLDER}/${module.replace(/^runtime\//, "")}`;
}

/** crd-gen's own build has already compiled the runtime, so making a package needs no compiler. */
function compiled(module: string, form: FileForm): string {
  const path = form === "cjs" ? `commonjs/${module}.js` : `${module}.${form === "js" ? "js" : "d.ts"}`;
  return readFileSync(join(PACKAGE_ROOT, "dist", path), "utf8");
}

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
  NO_CHECK,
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

/** The module that every other leads to. It stays checked, so that the compiler reports settings that do not suit the code. */
const BASE_MODULE = "runtime/result";
/** Lets the output compile whatever `lib` a project has. */
const LIBRARY = '/// <reference lib="es2022" />\n';
const TARGET_CHECK = `
/** Fails to compile for a \`target\` below ES2016, for which the generated code would be translated wrongly. */
export const needsEs2016 = (value: bigint): bigint => value ** value;
`;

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
      const [top, bottom] =
        form !== "ts" ? ["", ""] : module === BASE_MODULE ? [LIBRARY, TARGET_CHECK] : [NO_CHECK, ""];
      files.push({
        path: `${path}.${form}`,
        content: `${header()}${top}\n${text.replace(RELATIVE_IMPORT, retarget)}${bottom}`,
        isVerbatim: true,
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

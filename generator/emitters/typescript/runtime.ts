import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { PACKAGE_ROOT } from "../../base/installation.js";
import type { GeneratedFile } from "../../base/files.js";
import type { GenerateOptions } from "../kit/options.js";
import { type Form, importSuffix, RUNTIME_FOLDER, specifier } from "../kit/imports.js";
import { formsOf, header } from "./module.js";

const RELATIVE_IMPORT = /(?<=\bfrom ")(\.\.?\/[^"]+)\.js(?=";$)/gm;

/** Goes in the module that every other leads to, so that the output compiles whatever `lib` a project has. */
const LIBRARY = '/// <reference lib="es2022" />\n';

/** The runtime modules that the output imports, those that they import, and the entry points built on them. */
export function emitRuntime(modules: Iterable<string>, options: GenerateOptions): GeneratedFile[] {
  const templates = new Set(["runtime/index", ...[...modules].map((module) => `runtime/${module}`)]);
  if (options.package) templates.add("runtime/yaml/index");
  const files: GeneratedFile[] = [];
  for (const template of templates) {
    const target = (relative: string): string => posix.join(posix.dirname(template), relative);
    const source = readFileSync(join(PACKAGE_ROOT, `${template}.ts`), "utf8");
    for (const [, relative = ""] of source.matchAll(RELATIVE_IMPORT)) templates.add(target(relative));

    const path = outputPath(template);
    const retarget = (_match: string, relative: string): string =>
      specifier(path, outputPath(target(relative)), importSuffix(options));
    for (const form of formsOf(options)) {
      const text = (form === "ts" ? source : compiled(template, form)).replaceAll("\r\n", "\n");
      const library = form === "ts" && template === "runtime/objects" ? LIBRARY : "";
      files.push({
        path: `${path}.${form}`,
        content: `${header()}${library}\n${text.replace(RELATIVE_IMPORT, retarget)}`,
      });
    }
  }
  return files;
}

function outputPath(template: string): string {
  if (template === "runtime/index") return "index";
  if (template === "runtime/yaml/index") return "yaml";
  return `${RUNTIME_FOLDER}/${template.replace(/^runtime\//, "")}`;
}

/** crd-gen's own build has already compiled the templates, so making a package needs no compiler. */
function compiled(template: string, form: Form): string {
  return readFileSync(join(PACKAGE_ROOT, "dist", `${template}.${form}`), "utf8");
}

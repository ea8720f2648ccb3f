import { InputError } from "../../base/errors.js";
import { definitionId } from "../../model/query.js";
import type { Heading } from "../../model/selection.js";
import type { GeneratedFile } from "../../base/files.js";
import type { GenerateOptions } from "../kit/options.js";
import { bindings, importSuffix, specifier } from "../kit/imports.js";
import { formsOf, header, type ModuleSummary } from "./module.js";
import { byVersion, identifierOf, modulePath, versionFolder } from "../kit/names.js";
import { emitPackage } from "../package/index.js";
import { emitRuntime } from "./runtime.js";

/** The files that no one kind owns: the indexes, the runtime, and a package's manifest and README. */
export function emitShared(modules: ModuleSummary[], options: GenerateOptions): GeneratedFile[] {
  const runtimeModules = new Set(modules.flatMap((module) => module.runtimeModules));
  return [
    ...[...byVersion(modules)].flatMap(([folder, members]) => emitIndex(`${folder}/index`, members, options)),
    ...emitRuntime(runtimeModules, options),
    ...(options.package ? emitPackage(modules, options.package) : []),
  ];
}

function emitIndex(path: string, modules: ModuleSummary[], options: GenerateOptions): GeneratedFile[] {
  const kinds = new Set(modules.map(identifierOf));
  const statements = modules.map((module) => {
    const name = identifierOf(module);
    // A kind that is itself called `<Kind>List` wins the name.
    const names = module.isResource && !kinds.has(`${name}List`) ? [name, `${name}List`] : [name];
    return bindings("export", names, specifier(path, modulePath(module), importSuffix(options)));
  });
  return formsOf(options).map((form) => ({ path: `${path}.${form}`, content: `${header()}\n${statements.join("")}` }));
}

/** Refuses kinds that would share an export, or a file where file names ignore case. */
export function refuseClashingKinds(headings: Heading[]): void {
  const owners = new Map<string, Heading>();
  for (const heading of headings) {
    for (const key of [modulePath(heading).toLowerCase(), `${versionFolder(heading)} ${identifierOf(heading)}`]) {
      const other = owners.get(key);
      owners.set(key, heading);
      if (!other) continue;
      throw new InputError(
        `${definitionId(heading)} would share a file or a name with ${other.kind}, of ${other.origin.file}`,
        {
          file: heading.origin.file,
          hint: "Leave one out with --exclude, and generate it into another folder.",
        },
      );
    }
  }
}

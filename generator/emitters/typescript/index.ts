import { InputError } from "../../base/errors.js";
import type { GeneratedFile } from "../../base/files.js";
import { definitionId } from "../../model/query.js";
import type { Heading } from "../../model/selection.js";
import type { Emitter } from "../kit/emitter.js";
import { ModuleFile } from "../kit/module-file.js";
import { byVersion, identifierOf, modulePath, versionFolder } from "../kit/names.js";
import type { GenerateOptions } from "../kit/options.js";
import { emitModules } from "./module.js";
import { emitOperationsEntry } from "./operations.js";
import { emitRuntime } from "./runtime.js";

/** A module for each definition, an index for each version, and the runtime modules that they import. */
export const typescriptEmitter: Emitter<string[]> = {
  name: "typescript",
  // The cache already tells one crd-gen from another.
  cacheKey: "",
  check: refuseClashingKinds,
  emitDefinition: emitModules,
  finish: (kinds, { options }) => [
    ...[...byVersion(kinds.filter(({ isOperations }) => !isOperations))].flatMap(([folder, members]) =>
      emitIndex(`${folder}/index`, members, options),
    ),
    ...emitOperationsEntry(kinds, options),
    ...emitRuntime(new Set(kinds.flatMap(({ summary }) => summary)), options),
  ],
};

function emitIndex(path: string, kinds: Heading[], options: GenerateOptions): GeneratedFile[] {
  const identifiers = new Set(kinds.map(identifierOf));
  const symbols = kinds.flatMap((kind) => {
    const name = identifierOf(kind);
    // A kind that is itself called `<Kind>List` wins the name.
    const names = kind.flavor !== "plain" && !identifiers.has(`${name}List`) ? [name, `${name}List`] : [name];
    return names.map((each) => ({ module: modulePath(kind), name: each }));
  });
  const file = new ModuleFile(path, options);
  file.addExports(symbols);
  // It stays checked, so that the compiler reports imports that it cannot resolve.
  return file.print();
}

/** Refuses kinds that would share an export, or a file where file names ignore case. */
function refuseClashingKinds(headings: Heading[]): void {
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

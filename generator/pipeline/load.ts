import { applyDialects, checkReferenceFacts, kindIndex } from "../dialects/index.js";
import { sameDefinition } from "../model/equality.js";
import { nothingSelected, selected, withoutRepeats } from "../model/selection.js";
import type { Model } from "../model/types.js";
import type { LoadOptions } from "../model/selection.js";
import { parseFile } from "../parser/index.js";
import { resolveSources, type SourceOptions } from "../sources/index.js";
import type { SourceFile } from "../sources/types.js";

/** Reads files, folders, globs and remote sources into one model. Throws `InputError` for bad input. */
export async function load(inputs: string[], options: LoadOptions & SourceOptions = {}): Promise<Model> {
  return loadFiles(await resolveSources(inputs, options), options);
}

export function loadFiles(files: SourceFile[], options: LoadOptions & { allowEmpty?: boolean } = {}): Model {
  const parsed = files.map(parseFile);
  const all = parsed.flatMap((file) => file.definitions);
  const definitions = withoutRepeats(selected(all, options), sameDefinition);
  if (definitions.length === 0 && !options.allowEmpty) {
    const names = files.map((file) => file.name);
    const skipped = parsed.flatMap((file) => file.skipped);
    throw nothingSelected(all, names, skipped);
  }
  // References resolve among all kinds, so that a filter changes no module's content.
  const context = { kinds: kindIndex([...all, ...(options.otherKinds ?? [])]), references: options.references ?? [] };
  checkReferenceFacts(all, context.references);
  for (const definition of definitions) applyDialects(definition, context);
  return { definitions };
}

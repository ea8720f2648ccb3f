import type { LoadOptions } from "../model/selection.js";
import type { Model } from "../model/types.js";
import { resolveSchemas } from "./links.js";
import type { SourceFile, SourceOptions } from "../sources/index.js";
import { SchemaSet } from "./schema-set.js";

export { resolveSchemas };

/** Reads files, folders, globs and remote sources into one model. Throws `InputError` for bad input. */
export async function load(inputs: string[], options: LoadOptions & SourceOptions = {}): Promise<Model> {
  return loadFiles(await resolveSchemas(inputs, options), options);
}

export function loadFiles(files: SourceFile[], options: LoadOptions & { allowEmpty?: boolean } = {}): Model {
  return new SchemaSet(files, options).model();
}

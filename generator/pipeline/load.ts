import type { LoadOptions } from "../model/selection.js";
import type { Model } from "../model/types.js";
import { resolveSchemas } from "./links.js";
import type { SourceFile, SourceOptions } from "../sources/index.js";
import { SchemaSet } from "./schema-set.js";

/** Reads files, folders, globs and remote sources into one model. Throws `InputError` for bad input. */
export async function load(inputs: string[], options: LoadOptions & SourceOptions = {}): Promise<Model> {
  return loadFiles(await resolveSchemas(inputs, options), options);
}

export function loadFiles(
  files: SourceFile[],
  options: LoadOptions & Pick<SourceOptions, "log"> & { allowEmpty?: boolean } = {},
): Model {
  const schemas = new SchemaSet(files, options);
  for (const sentence of schemas.leftOut()) options.log?.(`warning: ${sentence}`);
  const warnings = schemas.warnings();
  return { ...schemas.model(), ...(warnings.length > 0 && { warnings }) };
}

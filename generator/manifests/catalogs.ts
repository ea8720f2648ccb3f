import { InputError } from "../base/errors.js";
import { SchemaSet, type SchemaSetOptions } from "../pipeline/schema-set.js";
import { catalogFiles, type TemplateOptions } from "../sources/catalog.js";
import type { CatalogEntry, SourceFile } from "../sources/types.js";
import { definitionsAmong, isDefinitionKind } from "./definitions.js";
import { groupOf, readManifests } from "./read.js";
import type { Deployed } from "./deployed.js";
import type { Manifest } from "./types.js";

/** The schemas, and what their catalog templates have for each kind of the manifests that nothing else defines. */
export async function withCatalogs(
  schemas: SourceFile[],
  { files, built }: Pick<Deployed, "files" | "built">,
  options: TemplateOptions & SchemaSetOptions,
  isSkipped: (manifest: Manifest) => boolean = () => false,
): Promise<SourceFile[]> {
  if (schemas.every(({ template }) => template === undefined)) return schemas;
  const known = new SchemaSet(schemas, { ...options, overrides: definitionsAmong(files, built), allowEmpty: true });
  const wanted = new Map<string, CatalogEntry>();
  for (const manifests of [readManifests(files), built]) {
    for (const manifest of manifests) {
      if (manifest instanceof InputError || isDefinitionKind(manifest) || isSkipped(manifest)) continue;
      const { apiVersion, kind } = manifest;
      if (known.find(apiVersion, kind)) continue;
      wanted.set(`${apiVersion} ${kind}`, {
        group: groupOf(apiVersion),
        version: apiVersion.replace(/^.*\//, ""),
        kind,
      });
    }
  }
  return [...schemas, ...(await catalogFiles(schemas, [...wanted.values()], options))];
}

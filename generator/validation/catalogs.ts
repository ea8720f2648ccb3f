import type { Deployed } from "../manifests/deployed.js";
import { isDefinitionKind } from "../manifests/definitions.js";
import { groupOf } from "../manifests/read.js";
import { masked } from "../manifests/secrets.js";
import { isManifest } from "../manifests/types.js";
import { kindSkipper } from "../judge/skips.js";
import type { Definition } from "../model/types.js";
import { SchemaSet } from "../pipeline/schema-set.js";
import { catalogFiles } from "../sources/catalog.js";
import type { CatalogEntry, SourceFile } from "../sources/types.js";
import type { Settings } from "./settings.js";

/** The schemas, and what their catalog templates have for each kind of the manifests that nothing else defines. */
export async function withCatalogs(
  deployed: Deployed,
  overrides: Definition[],
  settings: Settings,
): Promise<SourceFile[]> {
  const { schemaFiles } = settings;
  if (schemaFiles.every(({ template }) => template === undefined)) return schemaFiles;
  const known = new SchemaSet(schemaFiles, { ...settings, overrides, allowEmpty: true });
  const isSkipped = kindSkipper(settings.skip ?? []);
  const wanted = new Map<string, CatalogEntry>();
  for (const manifest of deployed.outcomes()) {
    if (!isManifest(manifest) || isDefinitionKind(manifest) || isSkipped(manifest)) continue;
    const { apiVersion, kind, secrets } = manifest;
    // A kind's name goes into a URL.
    if (known.find(apiVersion, kind) || masked(`${apiVersion}/${kind}`, secrets) !== `${apiVersion}/${kind}`) continue;
    wanted.set(`${apiVersion} ${kind}`, { group: groupOf(apiVersion), version: apiVersion.replace(/^.*\//, ""), kind });
  }
  return [...schemaFiles, ...(await catalogFiles(schemaFiles, [...wanted.values()], settings))];
}

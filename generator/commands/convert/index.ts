import type { KindTable } from "../../../runtime/table.js";
import { validateKind } from "../../../runtime/validate/index.js";
import { liveTable } from "../../tables/index.js";
import { InputError } from "../../base/errors.js";
import { SchemaSet, type SchemaSetOptions } from "../../pipeline/schema-set.js";
import { asApplied, explainMissing, headerProblems, readManifests, type Manifest } from "../../manifests/index.js";
import type { Definition } from "../../model/types.js";
import type { LoadOptions } from "../../model/selection.js";
import { withCatalogs } from "../../manifests/catalogs.js";
import { resolveSchemas } from "../../pipeline/links.js";
import { resolveSources, type SourceFile, type SourceOptions } from "../../sources/index.js";
import { resultOf } from "../../judge/findings.js";
import { judgeKnown } from "../../judge/unknowns.js";
import type { ManifestResult, Problem } from "../../judge/types.js";
import { addLoneComments, constantsOf, droppedNote, type Constant } from "./constants.js";
import { printModule, printModules } from "./module.js";
import { namesOf } from "./names.js";
import { planReferences } from "./references.js";
import { withoutServerFields } from "./server-set.js";
import { dropCircularLinks } from "./split.js";
import type { ConvertNote, ConvertResult, Item, ModuleOptions } from "./types.js";

export type { ConvertNote, ConvertResult } from "./types.js";

export interface ConvertOptions extends ModuleOptions, LoadOptions, SourceOptions {
  /** Inputs that hold the CRDs or OpenAPI documents that the imported code was generated from. */
  schema: string[];
  /** The release, such as `1.31`, of the built-in kinds that those inputs lack. The default is the newest. */
  kubernetesVersion?: string | undefined;
}

/** Turns manifests into a TypeScript module. It writes nothing. Unreadable input throws `InputError`. */
export async function convert(inputs: string[], options: ConvertOptions): Promise<ConvertResult> {
  const files = await resolveSources(inputs, options);
  const schemas = await withCatalogs(await resolveSchemas(options.schema, options), { files, built: [] }, options);
  return convertFiles(files, readSchemas(schemas, options), options);
}

/** Reads every schema, as `generate` does, so that references have the targets that the generated types have. */
export function readSchemas(files: SourceFile[], options: SchemaSetOptions = {}): SchemaSet {
  const schemas = new SchemaSet(files, { ...options, overrides: [] });
  schemas.entries();
  return schemas;
}

export async function convertFiles(
  files: SourceFile[],
  schemas: SchemaSet,
  options: ModuleOptions,
): Promise<ConvertResult> {
  if (!/^[^\p{Cc}"']+$/u.test(options.importFrom.trim())) {
    throw new InputError(`cannot import from ${JSON.stringify(options.importFrom)}`, {
      hint: "Give the generated folder, such as ./generated, or the name of a generated package.",
    });
  }
  const notes: ConvertNote[] = [];
  const skipped: string[] = [];
  const manifests = manifestsOf(files, skipped);
  const { items, failures } = check(manifests, schemas, notes);
  if (failures.length > 0) return { valid: false, failures };

  const names = namesOf(items);
  const { order, links } = planReferences(items);
  if (options.split) dropCircularLinks(links, order);
  const constants = constantsOf(items, names, links, notes);
  addLoneComments(files, constants);
  const declared = new Map(order.map((item) => [item, constants.get(item) as Constant]));
  const conversion = { names, links: [...links.values()], constants: declared };
  const done = { valid: true, objects: items.length, notes, skipped } as const;
  if (!options.split) return { ...done, code: await printModule(conversion, options) };
  const modules = await printModules(conversion, options);
  return { ...done, code: modules.at(-1)?.content ?? "", files: modules };
}

function manifestsOf(files: SourceFile[], skipped: string[]): Manifest[] {
  const manifests = Array.from(
    readManifests(files, (what) => skipped.push(what)),
    (manifest) => {
      if (manifest instanceof InputError) throw manifest;
      return manifest;
    },
  );
  if (manifests.length > 0) return manifests;
  throw new InputError("found no manifests", {
    file: files.length > 1 ? `${files[0]?.name} and ${files.length - 1} more` : files[0]?.name,
    hint: "A manifest has apiVersion, kind and metadata. For a kustomization, pipe `kustomize build` to `crd-gen convert -`.",
  });
}

/** Judges each manifest as it will be written, so a stale `status` is no obstacle. */
function check(
  manifests: Manifest[],
  schemas: SchemaSet,
  notes: ConvertNote[],
): { items: Item[]; failures: ManifestResult[] } {
  const items: Item[] = [];
  const failures: ManifestResult[] = [];
  const tables = new Map<Definition, KindTable>();
  let hasMetBuiltin = false;

  const problemsOf = (manifest: Manifest): Problem[] => {
    const { apiVersion, kind } = manifest;
    if (!apiVersion || !kind) return headerProblems(manifest.object);
    const definition = schemas.find(apiVersion, kind);
    if (!definition?.resource) {
      const { field, message } = explainMissing(schemas, apiVersion, kind);
      return [{ field, path: [field], reason: "UnknownKind", message }];
    }
    const { object, dropped } = withoutServerFields(manifest.object, definition);
    const item = { manifest, definition, object };
    items.push(item);
    if (!hasMetBuiltin && !schemas.supplies(definition)) {
      hasMetBuiltin = true;
      const message = `${kind} is built in, so the generated code needs the input kubernetes:${schemas.release()}`;
      notes.push({ file: manifest.document.file, line: manifest.document.locate([]).line, message });
    }
    if (dropped.length > 0) notes.push(droppedNote(item, dropped));
    const table = tables.get(definition) ?? liveTable(definition);
    tables.set(definition, table);
    // Variables and encrypted values are kept as they are written, and judged as `validate` does.
    const known = asApplied({ ...manifest, object });
    return "error" in known ? [] : judgeKnown(known, (value) => validateKind(table, value)).issues;
  };

  for (const manifest of manifests) {
    const issues = problemsOf(manifest);
    if (issues.length > 0) failures.push(resultOf(manifest, { issues, warnings: [] }));
  }
  return { items, failures };
}

import { join, relative, resolve } from "node:path";
import { InputError } from "../../base/errors.js";
import { write, type WriteResult } from "../../output/index.js";
import { resolveSchemas } from "../../pipeline/links.js";
import type { SourceFile, SourceOptions } from "../../sources/index.js";
import { withCatalogs } from "../../manifests/index.js";
import { resultOfFailure } from "../../judge/findings.js";
import { validateFiles } from "../validate/index.js";
import type { CheckOptions, ManifestResult } from "../../judge/types.js";
import { kustomizationOf, objectFiles, type ObjectFile } from "./files.js";
import { loadObjects } from "./load.js";

export interface RenderOptions extends CheckOptions, SourceOptions {
  /** The folder to write to. */
  out: string;
  /** Inputs that hold CRDs or OpenAPI documents. Built-in kinds need none. */
  schema?: string[] | undefined;
  /** Writes nothing, and reports what differs. */
  check?: boolean | undefined;
}

/** The verdict on each object, under the name of its file. Files are written only when all are valid. */
export type RenderResult = { results: ManifestResult[] } & (
  ({ valid: true; objects: number } & WriteResult) | { valid: false }
);

/** Runs a module whose default export is some objects, validates them, and writes a YAML file for each. */
export async function render(module: string, options: RenderOptions): Promise<RenderResult> {
  return renderWith(module, await resolveSchemas(options.schema ?? [], options), options);
}

export async function renderWith(module: string, schemas: SourceFile[], options: RenderOptions): Promise<RenderResult> {
  const out = options.cwd === undefined ? options.out : relative("", resolve(options.cwd, options.out)) || ".";
  const files = objectFiles(await loadObjects(module, options.cwd), module);
  const manifests = files.map(({ path, content }): SourceFile => {
    const [name, bytes] = [join(out, path), Buffer.from(content)];
    return { name, content: { bytes }, size: bytes.length, explicit: true, source: { name } };
  });
  const deployed = { files: manifests, built: [], failures: [], unbuilt: [], skipped: [], builds: 0, variables: {} };
  const results = [
    ...(await validateFiles({ deployed, schemas: await withCatalogs(schemas, deployed, options), old: [] }, options)),
    ...clashes(files, module),
  ];
  if (!results.every(({ valid }) => valid)) return { valid: false, results };

  for (const { path } of files.filter(({ identity }) => !identity)) {
    options.log?.(
      `warning: ${join(out, path)} has no name, so kustomization.yaml cannot list it; apply it with \`kubectl create\``,
    );
  }
  const all = [...files.map(({ path, content }) => ({ path, content })), kustomizationOf(files)];
  const written = await write(all, out, { owner: "crd-gen render", prettier: false, check: options.check });
  return { valid: true, objects: files.length, results, ...written };
}

function clashes(files: ObjectFile[], module: string): ManifestResult[] {
  const seen = new Set<string>();
  return files.flatMap(({ identity }) => {
    if (!identity || seen.size < seen.add(identity).size) return [];
    const error = new InputError(`exports ${identity.replace(/^\//, "")} twice, and the two differ`, { file: module });
    return resultOfFailure({ reason: "Duplicate", error });
  });
}

import { join, relative, resolve } from "node:path";
import { InputError } from "../../base/errors.js";
import { write, type WriteResult } from "../../output/index.js";
import { fileOfText } from "../../documents/text.js";
import type { Account } from "../../judge/account.js";
import type { ManifestResult } from "../../judge/types.js";
import { asWritten } from "../../manifests/deployed.js";
import type { Failure } from "../../manifests/types.js";
import { ValidationRun } from "../../validation/run.js";
import { resolveSettings, type ValidationOptions } from "../../validation/settings.js";
import { kustomizationOf, objectFiles, type ObjectFile } from "./files.js";
import { loadObjects } from "./load.js";

export interface RenderOptions extends Omit<ValidationOptions, "old" | "ignore" | "checkReferences"> {
  /** The folder to write to. */
  out: string;
  /** Writes nothing, and reports what differs. */
  check?: boolean | undefined;
}

/** The verdict on each object, under the name of its file. Files are written only when all are valid. */
export type RenderResult = { results: ManifestResult[]; account: Account } & (
  ({ valid: true; objects: number } & WriteResult) | { valid: false }
);

/** Runs a module whose default export is some objects, validates them, and writes a YAML file for each. */
export async function render(module: string, options: RenderOptions): Promise<RenderResult> {
  const settings = { ...(await resolveSettings(options)), checkReferences: false };
  const out = options.cwd === undefined ? options.out : relative("", resolve(options.cwd, options.out)) || ".";
  const files = objectFiles(await loadObjects(module, options.cwd), module);
  const manifests = files.map(({ path, content }) => fileOfText(content, join(out, path)));
  const run = await ValidationRun.open(asWritten(manifests, settings, clashes(files, module)), settings);
  const [results, { account }] = [[...run.judged()].flatMap(({ result }) => result ?? []), run];
  if (!results.every(({ valid }) => valid)) return { valid: false, results, account };

  for (const { path } of files.filter(({ identity }) => !identity)) {
    options.log?.(
      `warning: ${join(out, path)} has no name, so kustomization.yaml cannot list it; apply it with \`kubectl create\``,
    );
  }
  const all = [...files.map(({ path, content }) => ({ path, content })), kustomizationOf(files)];
  const written = await write(all, out, { owner: "crd-gen render", prettier: false, check: options.check });
  return { valid: true, objects: files.length, results, account, ...written };
}

function clashes(files: ObjectFile[], module: string): Failure[] {
  const seen = new Set<string>();
  return files.flatMap(({ identity }) => {
    if (!identity || seen.size < seen.add(identity).size) return [];
    const error = new InputError(`exports ${identity.replace(/^\//, "")} twice, and the two differ`, { file: module });
    return { reason: "Duplicate", error };
  });
}

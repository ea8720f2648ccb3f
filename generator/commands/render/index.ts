import { join, relative, resolve } from "node:path";
import { isEqual } from "../../../runtime/apply/values.js";
import { InputError } from "../../base/errors.js";
import { addIfNew } from "../../base/lists.js";
import { withSlashes } from "../../base/paths.js";
import { write, type WriteResult } from "../../output/index.js";
import { fileOfText } from "../../documents/text.js";
import type { Account } from "../../judge/account.js";
import type { Judge } from "../../judge/judge.js";
import type { ManifestResult } from "../../judge/types.js";
import { asWritten } from "../../manifests/deployed.js";
import { isManifest, type Failure, type Manifest } from "../../manifests/types.js";
import { compareSides } from "../../plan/index.js";
import type { ObjectChange } from "../../plan/types.js";
import { ValidationRun } from "../../validation/run.js";
import { resolveSettings, type ValidationOptions } from "../../validation/settings.js";
import { identityOf, kustomizationOf, objectFiles, type ObjectFile } from "./files.js";
import { namesOf, planReplacement, RENDER_OWNER } from "./folder.js";
import { loadModule } from "./load.js";

export interface RenderOptions extends Omit<ValidationOptions, "old" | "ignore" | "checkReferences"> {
  /** The folder to write to. */
  out: string;
  /** Writes nothing, and reports what differs. */
  check?: boolean | undefined;
}

/** The verdict on each object, under the name of its file. Files are written only when all are valid. */
export type RenderResult = { results: ManifestResult[]; account: Account } & (
  | ({
      valid: true;
      objects: number;
      /** What the new files do to the objects of those that they replace, as `plan` lists it. */
      changes: ObjectChange[];
    } & WriteResult)
  | { valid: false }
);

/** Runs a module whose default export is some objects, validates them, and writes a YAML file for each. */
export async function render(module: string, options: RenderOptions): Promise<RenderResult> {
  const settings = { ...(await resolveSettings(options)), checkReferences: false };
  const out = options.cwd === undefined ? options.out : relative("", resolve(options.cwd, options.out)) || ".";
  const { objects, named } = await loadModule(module, options.cwd);
  const files = objectFiles(objects, module);
  const manifests = files.map(({ path, content }) => fileOfText(content, join(out, path)));
  const deployed = asWritten(manifests, settings, clashes(files, module));
  const run = await ValidationRun.open(deployed, settings);
  const [judged, { account }] = [[...run.judged()], run];
  const results = judged.flatMap(({ result }) => result ?? []);
  if (!results.every(({ valid }) => valid)) return { valid: false, results, account };

  const owner = `${RENDER_OWNER} ${withSlashes(relative(out, resolve(options.cwd ?? "", module)))}`;
  const { replaced, formerOwners, unlisted } = await planReplacement(out, files, owner);
  if (unlisted.length > 0)
    options.log?.(`warning: ${out} does not deploy ${namesOf(unlisted)}, which are not rendered`);
  const rendered = new Set(files.map(({ identity }) => identity));
  for (const [name] of named.filter(([, object]) => !rendered.has(identityOf(object)))) {
    options.log?.(`warning: ${module} exports ${name}, which is not rendered, as the default export lacks it`);
  }
  const old = [...asWritten(replaced, settings).outcomes()].filter(isManifest);
  const { judge } = await ValidationRun.open(deployed, settings, old, { schemas: run.judge.kinds.schemas });
  const changes = await changesOf(
    judged.flatMap(({ manifest }) => manifest ?? []),
    judge,
  );
  const all = [...files.map(({ path, content }) => ({ path, content })), kustomizationOf(files)];
  const written = await write(all, out, { owner, formerOwners, prettier: false, check: options.check });
  return { valid: true, objects: files.length, changes, results, account, ...written };
}

/**
 * Every object is valid as a create, so only one that differs from its old file is put to the judge again, as an update.
 * The folder may never have been applied, so an issue with that only warns.
 */
async function changesOf(manifests: Manifest[], judge: Judge): Promise<ObjectChange[]> {
  const judged = manifests.map((manifest) => {
    const old = judge.stored.find(manifest, judge.kinds.definitionsOf(manifest)[0]);
    return { manifest, ...(old && !isEqual(old.object, manifest.object) && judge.judge(manifest)) };
  });
  const { changes } = await compareSides(judged, [], judge);
  return changes.map((change) => ({
    ...change,
    issues: [],
    warnings: change.issues.map((issue) => ({
      ...issue,
      message: `the server would refuse this update: ${issue.message}`,
    })),
  }));
}

function clashes(files: ObjectFile[], module: string): Failure[] {
  const seen = new Set<string>();
  return files.flatMap(({ identity }) => {
    if (addIfNew(seen, identity)) return [];
    const error = new InputError(`exports ${identity} twice, and the two differ`, { file: module });
    return { reason: "Duplicate", error };
  });
}

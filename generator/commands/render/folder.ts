// A GitOps controller deletes whatever a folder stops deploying. So what is there is read before it is replaced.
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { InputError } from "../../base/errors.js";
import { typeOfPath, withSlashes } from "../../base/paths.js";
import { listAt, textAt } from "../../base/values.js";
import { streamDocuments } from "../../documents/index.js";
import { readable } from "../../documents/text.js";
import { type FileRecord, readRecord, recordName } from "../../output/record.js";
import { digestOnDisk } from "../../output/staging.js";
import { readFolder } from "../../sources/folder.js";
import type { SourceFile } from "../../sources/types.js";
import { identityOf, KUSTOMIZATION, type ObjectFile } from "./files.js";

/** The owner of a module's files in the record is this and the module's path. */
export const RENDER_OWNER = "crd-gen render";

const SUBFOLDER = "Render into a folder of its own, and list that beside your own manifests.";
const LISTED = 5;

export interface FolderPlan {
  /** The rendered files that the folder has now. */
  replaced: SourceFile[];
  /** The other modules whose objects this one now exports, as after a rename. */
  formerOwners: string[];
  /** Manifests that are not render's, and that its kustomization did not list before either. */
  unlisted: string[];
}

/** Refuses to make a folder deploy less of what anyone but `owner` put there. */
export async function planReplacement(out: string, files: ObjectFile[], owner: string): Promise<FolderPlan> {
  const refuse = (path: string, problem: string, hint: string): never => {
    throw new InputError(problem, { file: join(out, path), hint: `${hint} Nothing was written.` });
  };
  const rival = ["kustomization.yml", "Kustomization"].find((name) => existsSync(join(out, name)));
  if (rival) refuse(rival, `kustomize refuses a folder that has ${KUSTOMIZATION} beside this`, SUBFOLDER);

  const record = renderedIn(out);
  const [exported, paths] = [new Set(files.map(({ identity }) => identity)), new Set(files.map(({ path }) => path))];
  const plan: FolderPlan = { replaced: [], formerOwners: [], unlisted: [] };
  for (const file of await filesIn(out)) {
    const path = file.name;
    const recorded = record.get(path);
    const isEdited = recorded?.digest && recorded.digest !== digestOnDisk(join(out, path));
    if (path === KUSTOMIZATION) {
      if (isEdited && addsTo(file, record)) refuse(path, "has been added to, and rendering would drop that", SUBFOLDER);
      continue;
    }
    const objects = objectsIn(file);
    const lost = objects.filter((identity) => !exported.has(identity));
    if (!recorded) {
      if (objects.length > 0 && !paths.has(path)) plan.unlisted.push(path);
    } else if (lost.length > 0 && recorded.writer !== owner) {
      const hint = "Give each module its own folder, or export all from one. If the object is to go, delete this file.";
      refuse(path, `${recorded.writer} wrote this, and this module does not export its ${lost.join(", ")}`, hint);
    } else if (lost.length > 0 && isEdited) {
      refuse(
        path,
        `has been edited, and the module does not export its ${lost.join(", ")}`,
        "Export it, or delete this file.",
      );
    } else if (objects.length > 0) plan.replaced.push({ ...file, name: join(out, path) });
  }
  if (plan.unlisted.length > 0 && !existsSync(join(out, KUSTOMIZATION))) {
    refuse("", `a new ${KUSTOMIZATION} would stop ${namesOf(plan.unlisted)} from being deployed`, SUBFOLDER);
  }
  return { ...plan, formerOwners: [...new Set([...record.values()].map(({ writer }) => writer))] };
}

export function namesOf(paths: string[]): string {
  return paths.slice(0, LISTED).join(", ") + (paths.length > LISTED ? ` and ${paths.length - LISTED} more` : "");
}

function renderedIn(out: string): FileRecord {
  const entries = [...readRecord(join(out, recordName("code")))];
  return new Map(entries.filter(([, { section, writer }]) => section === "owners" && writer.startsWith(RENDER_OWNER)));
}

/** Named by their paths in the folder. */
async function filesIn(out: string): Promise<SourceFile[]> {
  const folder = { path: resolve(out), name: out };
  if (typeOfPath(out) !== "folder") return [];
  const files = await readFolder(folder, { name: out }, { rendersCharts: false });
  return files.map((file) => ({ ...file, name: withSlashes(relative(out, file.name)) }));
}

function objectsIn(file: SourceFile): string[] {
  const values = readable(streamDocuments(file)).map(({ value }) => value);
  return values.filter((value) => textAt(value, "apiVersion") && textAt(value, "kind")).map(identityOf);
}

/** Whether a kustomization holds more than a list of rendered files. A formatter's edit is no loss. */
function addsTo(kustomization: SourceFile, record: FileRecord): boolean {
  return [...streamDocuments(kustomization)].some(
    (document) =>
      document instanceof InputError ||
      Object.keys(Object(document.value) as object).some((key) => !["apiVersion", "kind", "resources"].includes(key)) ||
      listAt(document.value, "resources").some((path) => !record.has(String(path))),
  );
}

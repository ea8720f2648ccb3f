// kustomize names no line, and wraps the cause in the path that led to it. This finds the place from the files.

import { basename } from "node:path";
import { InputError } from "../../base/errors.js";
import { leavesOf, textAt } from "../../base/values.js";
import type { Document } from "../../documents/index.js";
import { repeatedKeys } from "../../documents/repeats.js";
import { readable } from "../../documents/text.js";
import { headerIssues } from "../header.js";
import { describeOrigin, failureAt, fileOrigin, originOf } from "../origins.js";
import { OUTSIDE_REPOSITORY } from "../repository.js";
import { masked, mayHoldSecret } from "../secrets.js";
import type { Failure, FieldOrigin } from "../types.js";
import { kustomizationIn, type PathEntry } from "./kustomization.js";
import { patchesOf } from "./patches.js";
import type { KustomizeError } from "./program.js";
import type { StagedBuild } from "./stage.js";
import { filesOf, originOfTarget, type KustomizeTarget } from "./target.js";

const LONGEST_CAUSE = 400;

/** What is wrong with a build that shows without running it: a path that leads nowhere, or out of the repository. */
export function faultyPaths({ entries, repository, edit }: KustomizeTarget): Failure[] {
  return entries.flatMap(({ found, text, path, origin }) => {
    // A literal that was listed among a generator's files is no path.
    const isSecret = /secret/i.test(`${origin.path[0]} ${textAt(origin.document.value, "kind")}`);
    const name = isSecret ? "this file" : masked(JSON.stringify(text), edit?.installer.secrets);
    if (found === "nothing") return failureAt(origin, `the build fails: ${name} does not exist`);
    if (found === "outside") return failureAt(origin, `the build fails: ${name} ${OUTSIDE_REPOSITORY}`);
    if (found !== "folder" || kustomizationIn(repository, path)) return [];
    return failureAt(origin, `the build fails: the folder ${name} has no kustomization.yaml`);
  });
}

export function holdsSecret(target: KustomizeTarget): boolean {
  const { edit, repository } = target;
  const texts = [...filesOf(target).map((path) => repository.textAt(path)), edit?.installer.document.source.text ?? ""];
  return edit?.installer.secrets !== undefined || texts.some(mayHoldSecret);
}

/** `isSecret` keeps what kustomize says from being printed. */
export function explainFailure(
  target: KustomizeTarget,
  name: string,
  staged: StagedBuild,
  error: KustomizeError,
  isSecret: boolean,
): Failure[] {
  const { repository } = target;
  const files = (wanted: (entry: PathEntry) => boolean): string[] =>
    target.entries.filter((entry) => entry.found === "file" && wanted(entry)).map(({ path }) => path);
  const unreadable = [...target.layers.map(({ file }) => file), ...files(({ role }) => role !== "other")]
    .flatMap((path) => repository.documentsAt(path))
    .filter((document) => document instanceof InputError);
  if (unreadable.length > 0) return unreadable.map((error) => ({ reason: "Unreadable", error }));

  const objects = files(({ role }) => role === "resource").flatMap((path) => readable(repository.documentsAt(path)));
  const headless = (error.lacksHeader ? objects : []).flatMap((document) => {
    const fault = headerIssues(document.value).some(({ field }) => field === "kind")
      ? "this is no manifest, as it has no kind"
      : !textAt(document.value, "metadata", "name") && "metadata.name is required";
    return fault ? failureAt({ document, path: [] }, `the build of ${name} fails: ${fault}`) : [];
  });
  if (headless.length > 0) return headless;

  const repeated = (error.repeatsKey ? objects : []).flatMap((document) =>
    repeatedKeys({ ...document, mayRepeatKeys: true }).map(({ path }) =>
      failureAt({ document, path }, "the build fails: this key is given twice"),
    ),
  );
  if (repeated.length > 0) return repeated;

  const { twin } = error;
  const isTwin = ({ value }: Document): boolean =>
    textAt(value, "kind") === twin?.kind && twin.nameAndMore.startsWith(`${textAt(value, "metadata", "name")}.`);
  const [first, second] = objects.filter(isTwin).slice(-2);
  if (first && second) {
    const where =
      first === second
        ? "as this file is listed twice"
        : `here and at ${describeOrigin({ document: first, path: [] })}`;
    const problem = `${twin?.kind} ${textAt(second.value, "metadata", "name")} is in the build of ${name} twice, ${where}`;
    return [failureAt({ document: second, path: ["metadata", "name"] }, problem, "Duplicate")];
  }

  const { text } = error;
  const folder = repository.nameOf(target.folder);
  const hidden = `what kustomize says is hidden, as the build holds a Secret; to see it, run kustomize build on ${folder}`;
  const problem = `the build fails: ${isSecret ? hidden : text.length > LONGEST_CAUSE ? `${text.slice(0, LONGEST_CAUSE)}…` : text}`;
  const origin = culpritOf(target, staged, error) ?? fileOrigin(repository.nameOf(target.root?.file ?? target.folder));
  return [failureAt(origin, problem)];
}

/** The patch or file that the error is about, or else the innermost kustomization that it names. */
function culpritOf(target: KustomizeTarget, staged: StagedBuild, error: KustomizeError): FieldOrigin | undefined {
  const { repository, edit, root } = target;
  const patch = patchesOf(target).findLast(({ document: { value }, selector }) => {
    const pointer = textAt(value, "path");
    if (textAt(value, "op")) return error.mentions(`${pointer}:`) || error.mentions(`: ${pointer}`);
    return (
      !selector &&
      error.mentions(`${textAt(value, "kind")}.`) &&
      error.mentions(`/${textAt(value, "metadata", "name")}.`)
    );
  });
  if (patch) return patch.originAt(textAt(patch.document.value, "op") ? ["path"] : ["metadata", "name"]);

  const layer = target.layers.find(({ folder }) => error.mentions(`${staged.placeOf(folder)}'`)) ?? root;
  const file = (layer?.entries ?? edit?.added ?? []).find(
    ({ found, path, role }) =>
      found === "file" && role !== "other" && error.isAboutYaml && error.mentions(basename(path)),
  );
  const [document] = file ? readable(repository.documentsAt(file.path)) : [];
  if (document) return { document, path: [] };

  const step = error.field ?? "";
  const paths = [
    ...Object.keys(layer?.document?.value ?? {}).map((key) => [key]),
    ...Array.from(leavesOf(layer?.document?.value), ([path]) => path),
  ];
  const path = paths.find((steps) => steps.includes(step));
  if (layer?.document && path) return { document: layer.document, path: path.slice(0, path.indexOf(step) + 1) };
  if (layer?.document && layer !== root) return { document: layer.document, path: [] };
  const isInstallers = edit && error.isAboutPatch && patchesOf({ ...target, edit: undefined }).length === 0;
  return isInstallers ? originOf(edit.installer, [...edit.settings, "patches"]) : originOfTarget(target);
}

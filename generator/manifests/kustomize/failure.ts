// kustomize names no line, and wraps the cause in the path that led to it. This finds the place from the files.

import { basename } from "node:path";
import type { Path } from "../../../runtime/result.js";
import { InputError } from "../../base/errors.js";
import { mayHoldSecret, withoutQuotedInput } from "../complaints.js";
import { headerIssues } from "../header.js";
import { repeatedKeys } from "../../documents/repeats.js";
import type { Entry, Repository } from "../repository.js";
import { failureAt, originOf } from "../origins.js";
import { leavesOf, textAt } from "../../base/values.js";
import { readable } from "../../documents/text.js";
import type { Failure, FieldOrigin } from "../types.js";
import { patchesOf } from "./patches.js";
import { filesOf, spotOfTarget, type Target } from "./target.js";

const LONGEST_CAUSE = 400;

/** What is wrong with a build that shows without running it: a path that leads nowhere. */
export function missingPaths({ entries }: Target, repository: Repository): Failure[] {
  return entries.flatMap(({ found, text, path, spot }) => {
    if (found === "nothing") return failureAt(spot, `the build fails: ${JSON.stringify(text)} does not exist`);
    if (found !== "folder" || repository.kustomizationIn(path)) return [];
    return failureAt(spot, `the build fails: the folder ${JSON.stringify(text)} has no kustomization.yaml`);
  });
}

export function explainFailure(target: Target, complaint: string, repository: Repository): Failure[] {
  const files = (wanted: (entry: Entry) => boolean): string[] =>
    target.entries.filter((entry) => entry.found === "file" && wanted(entry)).map(({ path }) => path);
  const unreadable = [...target.layers.map(({ file }) => file), ...files(({ role }) => role !== "other")]
    .flatMap((path) => repository.documentsAt(path))
    .filter((document) => document instanceof InputError);
  if (unreadable.length > 0) return unreadable.map((error) => ({ reason: "Unreadable", error }));

  const objects = files(({ role }) => role === "resource").flatMap((path) => readable(repository.documentsAt(path)));
  const headless = objects.flatMap((document) => {
    const [problem] = headerIssues(document.value).filter(({ field }) => field === "kind");
    const fault = problem
      ? `kind ${problem.message}`
      : !textAt(document.value, "metadata", "name") && "metadata.name is required";
    return fault && /missing/.test(complaint) ? failureAt({ document, path: [] }, `the build fails: ${fault}`) : [];
  });
  if (headless.length > 0) return headless;

  const repeated = (/mapping key .* already defined/.test(complaint) ? objects : []).flatMap((document) =>
    repeatedKeys({ ...document, mayRepeatKeys: true }).map(({ path }) =>
      failureAt({ document, path }, "the build fails: this key is given twice"),
    ),
  );
  if (repeated.length > 0) return repeated;

  const [, kind, name] = /(?:already registered id: |ID conflict: \[?)(\w+)\.[^/\s]*\/(\S+)/.exec(complaint) ?? [];
  const isTwin = ({ value }: FieldOrigin["document"]): boolean =>
    textAt(value, "kind") === kind && name?.startsWith(`${textAt(value, "metadata", "name")}.`) === true;
  const [first, second] = objects.filter(isTwin).slice(-2);
  if (first && second) {
    const where =
      first === second ? "as this file is listed twice" : `here and at ${first.file}:${first.locate([]).line}`;
    const problem = `${kind} ${textAt(second.value, "metadata", "name")} is in the build of ${target.name} twice, ${where}`;
    return [failureAt({ document: second, path: ["metadata", "name"] }, problem, "Duplicate")];
  }

  const problem = `the build fails: ${causeOf(target, complaint, repository)}`;
  const spot = culpritOf(target, complaint, repository);
  const file = repository.nameOf(target.root?.file ?? target.folder);
  return [spot ? failureAt(spot, problem) : { reason: "BuildFailed", error: new InputError(problem, { file }) }];
}

function causeOf(target: Target, output: string, repository: Repository): string {
  // Warnings of deprecated fields come first, and some releases of kubectl wrap the error in a line of their log.
  const complaint = output
    .replace(/^# Warning: .*\n/gm, "")
    .replace(/^E\d{4} .*"command failed" err=(?:<\n([^]*)\n >|"(.*)")\s*$/m, "$1$2")
    .replace(/^\t/gm, "");
  const error = complaint.replace(/^[^]*?^error: /im, "");
  const cause = error
    .replace(
      /^.*(?:accumulation of (?:path|directory)|merging from path|make target for path) '[^']*': |\ngoroutine [^]*/g,
      "",
    )
    .trim();
  const texts = [...filesOf(target).map((path) => repository.textAt(path)), target.flux?.document.source.text ?? ""];
  const shown = texts.some(mayHoldSecret) ? withoutQuotedInput(cause) : cause.replace(/ with config: `[^]*?\n`/, "");
  const line = shown.replace(/\s+/g, " ").replace(/(?:\.\.\/)+(?=\S)/g, "…/");
  return line.length > LONGEST_CAUSE ? `${line.slice(0, LONGEST_CAUSE)}…` : line;
}

/** The patch or file that the complaint is about, or else the innermost kustomization that it names. */
function culpritOf(target: Target, complaint: string, repository: Repository): FieldOrigin | undefined {
  const named = (text: string): boolean => text !== "" && complaint.includes(text);
  const patch = patchesOf(target, repository).findLast(({ document: { value }, selector }) => {
    if (textAt(value, "op")) return named(`${textAt(value, "path")}:`) || named(`: ${textAt(value, "path")}`);
    return !selector && named(`${textAt(value, "kind")}.`) && named(`/${textAt(value, "metadata", "name")}.`);
  });
  if (patch) return patch.spotAt(textAt(patch.document.value, "op") ? ["path"] : ["metadata", "name"]);

  const layer = target.layers.find(({ folder }) => named(`${folder}'`)) ?? target.root;
  const file = (layer?.entries ?? target.added).find(
    ({ found, path, role }) =>
      found === "file" && role !== "other" && /yaml: |YAML/.test(complaint) && named(basename(path)),
  );
  const [document] = file ? readable(repository.documentsAt(file.path)) : [];
  if (document) return { document, path: [] };

  const [, field] = /unknown field "([^"]+)"|Go struct field \w+\.(\S+)/.exec(complaint)?.filter(Boolean) ?? [];
  const step = field?.split(".").at(-1) ?? "";
  const [path] =
    [
      ...Object.keys(layer?.document?.value ?? {}).map((key): [Path] => [[key]]),
      ...leavesOf(layer?.document?.value),
    ].find(([steps]) => steps.includes(step)) ?? [];
  if (layer?.document && path) return { document: layer.document, path: path.slice(0, path.indexOf(step) + 1) };
  if (layer?.document && layer !== target.root) return { document: layer.document, path: [] };
  const isFluxPatch =
    target.flux && /patch/i.test(complaint) && !patchesOf({ ...target, flux: undefined }, repository).length;
  return target.flux && isFluxPatch ? originOf(target.flux, ["spec", "patches"]) : spotOfTarget(target);
}

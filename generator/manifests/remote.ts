// Other repositories that builds read, and what is said when one cannot be had.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import type { Path } from "../../runtime/result.js";
import { InputError } from "../base/errors.js";
import { typeOfPath } from "../base/paths.js";
import { checkOutRemote, listTags } from "../sources/git/index.js";
import { NoSuchChartError } from "../sources/helm/fetch.js";
import { chooseVersion } from "../sources/helm/versions.js";
import { checkRef, type GitLocation } from "../sources/location.js";
import { mirrored } from "../sources/mirrors.js";
import { MissingProgramError } from "../sources/program.js";
import { NotCachedError } from "../sources/store.js";
import type { BuildContext, JobResult } from "./deployer.js";
import { layoutOf } from "./inputs.js";
import { describeOrigin, failureAt, failureIn, originOf, titleOf } from "./origins.js";
import { Repository } from "./repository.js";
import { masked } from "./secrets.js";
import type { Failure, FieldOrigin, Manifest, Outcome, Unchecked } from "./types.js";

/** A branch, a tag or a commit, or else a range of the tags. With neither, it is the default branch. */
export interface GitReference {
  url: string;
  ref?: string | undefined;
  range?: string | undefined;
}

/** Another git repository, from its mirror if it has one. Throws `InputError` when it cannot be had. */
export function fetchRepository(
  { url, ref, range }: GitReference,
  { options, tools }: BuildContext,
): Promise<Repository> {
  return tools.charts.once(JSON.stringify([url, ref, range]), async () => {
    const place = mirrored(url, options);
    const folder =
      "path" in place
        ? [place.path, place.path.replace(/\.git$/, "")].find((path) => typeOfPath(path) === "folder")
        : undefined;
    if ("path" in place && !folder)
      throw new InputError("no such folder", { file: `the mirror ${relative("", place.path)}` });
    const isGit = folder && ["HEAD", ".git"].some((mark) => existsSync(join(folder, mark)));
    if (folder && !isGit)
      return new Repository({ ...layoutOf({ path: folder, name: relative("", folder) }), extent: "remote" });

    const address = "url" in place ? place.url : pathToFileURL(folder ?? "").href;
    // A manifest must not make git read this machine's files, or run a helper program.
    if (address === url && !/^(https?|ssh|git):\/\/[^-]|^\w[\w.-]*@\w[\w.-]*:/.test(url))
      throw new InputError("is not the URL of a git repository", { file: url });
    const location: GitLocation = {
      type: "git",
      repository: folder ? relative("", folder) : address,
      url: address,
      ref: undefined,
      path: "",
    };
    const settings = folder ? { ...options, offline: false } : options;
    const chosen = range ? chooseVersion(await listTags(location, settings), range) : ref;
    if (range && !chosen) throw new NoSuchChartError(`has no tag within ${JSON.stringify(range)}`, { file: url });
    if (chosen) checkRef(chosen, url);
    return new Repository({
      ...layoutOf(await checkOutRemote({ ...location, ref: chosen }, settings)),
      extent: "remote",
    });
  });
}

/** Ends a job early, with what stands in the place of its objects. */
export class JobEnd extends Error {
  readonly outcomes: Outcome[];

  constructor(...outcomes: (Failure | Unchecked)[]) {
    super("a build was ended");
    this.outcomes = outcomes;
  }
}

export function unchecked({ document }: Manifest, status: Unchecked["status"], cause: string): JobEnd {
  return new JobEnd({ status, cause, file: document.file });
}

/** A fault at a field of an installer. */
export function failed(...fault: Parameters<typeof failureIn>): JobEnd {
  return new JobEnd(failureIn(...fault));
}

/** For `catch`: a program that is missing ends the job, at the place that needs it. */
export function needsProgram(origin: () => FieldOrigin, advice: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof MissingProgramError)) throw error;
    throw new JobEnd(failureAt(origin(), `${error.problem}. ${advice}`, "Unavailable"));
  };
}

/** Runs a job's work, which may end early. */
export async function untilEnd(work: () => Promise<JobResult>, consumed: string[] = []): Promise<JobResult> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof JobEnd) return { outcomes: error.outcomes, consumed };
    throw error;
  }
}

/** Fetches what the field of an installer names. When that fails, the job ends with whose fault it is. */
export async function fetched<Result>(
  installer: Manifest,
  field: Path,
  what: string,
  fetch: () => Promise<Result>,
): Promise<Result> {
  try {
    return await fetch();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (error instanceof NotCachedError)
      throw unchecked(installer, "unknowable", `${what} that is not in the cache, with --offline`);
    const problem = [error.details.file, error.problem]
      .filter(Boolean)
      .join(error instanceof NoSuchChartError ? " " : ": ")
      .replace(/\s+/g, " ");
    if (error instanceof NoSuchChartError)
      throw failed(installer, field, `${titleOf(installer)} cannot be installed: ${problem}`);
    const { document, path, position } = originOf(installer, field);
    const hint =
      error instanceof MissingProgramError
        ? error.details.hint
        : "Read it from a copy with --mirror, or leave it unchecked with --offline or --ignore.";
    const details = { file: document.file, ...(position ?? document.locate(path)), hint };
    throw new JobEnd({
      reason: "Unavailable",
      error: new InputError(masked(`the ${what} cannot be fetched: ${problem}`, installer.secrets), details),
    });
  }
}

/** The user cannot edit another repository's files, so what is found in one is reported at the field that names it. */
export function seenFrom(installer: Manifest, field: Path, outcome: Outcome): Outcome {
  if ("status" in outcome) return outcome;
  if ("error" in outcome) {
    const { problem, details } = outcome.error;
    const reason = outcome.reason === "Unreadable" ? "BuildFailed" : outcome.reason;
    return failureIn(installer, field, `${problem} (in ${details.file}:${details.line ?? 1})`, reason);
  }
  const trace: Manifest["trace"] = ({ path, ...more }) => {
    const origin = originOf(outcome, path, more);
    return origin.document.file === installer.document.file
      ? origin
      : { ...originOf(installer, field), note: `in ${describeOrigin(origin)}` };
  };
  return { ...outcome, trace };
}

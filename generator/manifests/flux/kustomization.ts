// What a Flux Kustomization applies.
import { join } from "node:path";
import { fieldName } from "../../../runtime/objects.js";
import { isWithin, realPath, typeOfPath } from "../../base/paths.js";
import { textAt, valueAt } from "../../base/values.js";
import type { Document } from "../../documents/index.js";
import type { BuildContext, Job, JobResult } from "../deployer.js";
import type { KnownObjects } from "../known-objects.js";
import { buildTarget } from "../kustomize/build.js";
import { chartEntriesOf } from "../kustomize/helm-charts.js";
import { filesOf, targetOf, type KustomizeTarget } from "../kustomize/target.js";
import { describeOrigin, failureAt, failureIn, titleOf } from "../origins.js";
import { failed, fetched, fetchRepository, JobEnd, seenFrom, unchecked, untilEnd } from "../remote.js";
import type { Repository } from "../repository.js";
import { isEncrypted } from "../sops.js";
import type { Build, Manifest, Outcome } from "../types.js";
import { filledIn, withGiven } from "../variables/index.js";
import { withCommonMetadata } from "./common-metadata.js";
import { readLeniently, rootEditOf } from "./root-edit.js";
import { sourceIgnorer } from "./sourceignore.js";
import { includedPaths, locate, type SourcePath } from "./sources.js";
import { scopeOf } from "./variables.js";

const PATH = ["spec", "path"];
const SOURCE = ["spec", "sourceRef"];
const INCLUDED_ELSEWHERE = "Flux Kustomization that reads what its source includes from another repository";

/** The build of a folder, with what its source keeps from the controller. */
interface FluxTarget {
  target: KustomizeTarget;
  top: string;
  isHidden: (path: string) => boolean;
  hidden: string[];
}

export function sourcePathOf(flux: Manifest, repository: Repository, known: KnownObjects): SourcePath {
  return locate(flux, SOURCE, textAt(flux.object, ...PATH), repository, known);
}

/** Nothing when the path is in another repository, or in none. */
export function localTargetOf(flux: Manifest, place: SourcePath, repository: Repository): FluxTarget | undefined {
  const { top = "", folder } = place.here ?? {};
  return folder && typeOfPath(folder) === "folder" ? fluxTargetOf(flux, place, repository, top, folder) : undefined;
}

function fluxTargetOf(
  flux: Manifest,
  { source }: SourcePath,
  repository: Repository,
  top: string,
  folder: string,
): FluxTarget {
  const isHidden = sourceIgnorer(repository, top, textAt(source?.object, "spec", "ignore"));
  const edit = rootEditOf(flux, folder, repository, isHidden);
  return { target: targetOf(repository, folder, edit), top, isHidden, hidden: edit.hidden };
}

export function kustomizationJob(flux: Manifest, repository: Repository, context: BuildContext): Job {
  const place = sourcePathOf(flux, repository, context.known);
  const local = localTargetOf(flux, place, repository);
  const files = local ? [...filesOf(local.target), ...local.hidden] : [];
  const isNamed = !flux.build && repository.listed.get(repository.pathNamed(flux.document.file) ?? "")?.explicit;
  // To name one file is to ask about that file.
  if (isNamed && !(repository.listed.size > 1 && files.some((path) => repository.listed.has(path)))) {
    const outcomes: Outcome[] = [{ status: "skipped", cause: "build of a Flux Kustomization that was named alone" }];
    return { files: [], run: () => Promise.resolve({ outcomes, consumed: [] }) };
  }
  const isIgnored = local
    ? repository.isIgnored(local.target.root?.file ?? local.target.folder)
    : context.isIgnored(flux);
  const run = (): Promise<JobResult> =>
    untilEnd(async () => {
      if (isIgnored) return { outcomes: [], consumed: [] };
      return build(flux, place, local ?? (await remoteTargetOf(flux, place, repository, context)), repository, context);
    });
  return { files, run };
}

async function remoteTargetOf(
  flux: Manifest,
  place: SourcePath,
  repository: Repository,
  context: BuildContext,
): Promise<FluxTarget> {
  const written = textAt(flux.object, ...PATH);
  const wrongPath = (where: string): JobEnd =>
    failed(flux, PATH, `${titleOf(flux)} applies ${JSON.stringify(written)}, which is not a folder of ${where}`);
  if (written.includes("${") && flux.unknowns?.length)
    throw unchecked(flux, "unknowable", "Flux Kustomization that has an unknown variable in its path");
  if (includedPaths(place).some((path) => isWithin(place.path, path)))
    throw unchecked(flux, "unsupported", INCLUDED_ELSEWHERE);
  // A path that is not found is a mistake only where the source is known to be this repository.
  const isSourceHere = (): boolean =>
    context.known.writtenIn(repository, "Kustomization").some((other) => {
      const { sourceName, here } = sourcePathOf(other, repository, context.known);
      return sourceName === place.sourceName && here?.folder !== undefined;
    });
  if ((place.here && place.source) || isSourceHere()) throw wrongPath("this repository");
  const { remote } = place;
  if (!remote)
    throw unchecked(flux, "unsupported", "Flux Kustomization that has a path that is not in this repository");
  const other = await fetched(flux, SOURCE, "git repository", () => fetchRepository(remote, context));
  const folder = realPath(other.fromTop(place.path));
  if (typeOfPath(folder) !== "folder" || !other.holds(folder)) throw wrongPath(other.nameOf(other.top));
  return fluxTargetOf(flux, place, other, other.top, folder);
}

async function build(
  flux: Manifest,
  place: SourcePath,
  { target, top, isHidden, hidden }: FluxTarget,
  repository: Repository,
  context: BuildContext,
): Promise<JobResult> {
  const name = titleOf(flux);
  const included = includedPaths(place).map((path) => join(top, path));
  if (target.entries.some(({ found, path }) => found === "nothing" && included.some((each) => isWithin(path, each)))) {
    // Its other files are left to be judged as they are written.
    return {
      outcomes: unchecked(flux, "unsupported", INCLUDED_ELSEWHERE).outcomes,
      consumed: target.layers.map(({ file }) => file),
    };
  }
  const refusals = [
    ...chartEntriesOf(target).map(({ origin }) =>
      failureAt(origin, `${name} cannot build this, as Flux has no helmCharts; use a HelmRelease`),
    ),
    ...target.entries
      .filter(
        ({ found, path }) =>
          (found === "file" && isHidden(path)) ||
          target.layers.some(({ folder, file }) => folder === path && isHidden(file)),
      )
      .map(({ origin }) =>
        failureAt(origin, `${name} cannot build this, as Flux leaves that file out of its source; see .sourceignore`),
      ),
  ];
  if (refusals.length > 0) return { outcomes: refusals, consumed: filesOf(target) };

  // `flux bootstrap` gives each cluster a Kustomization of this name.
  const cluster =
    context.clusters.ofFlux(flux) ??
    (flux.name === "flux-system" ? context.clusters.named("flux", place.path) : undefined);
  const forces = valueAt(flux.object, ["spec", "force"]) === true;
  const settings: Build = { name, deployer: "flux", forces, appliesOnServer: true, namespace: "" };
  const result = await buildTarget(target, settings, cluster, context);
  const notes = [
    ...hidden.map((): Outcome => ({ status: "skipped", cause: "file that .sourceignore hides" })),
    ...(target.root?.document ? droppedFieldsOf(target.root.document) : []),
  ];
  const outcomes =
    target.repository === repository
      ? result.outcomes
      : result.outcomes.map((outcome) => seenFrom(flux, PATH, outcome));
  return {
    outcomes: [...notes, ...outcomes],
    consumed: [...result.consumed, ...hidden],
    finish(manifests) {
      const { failures, ...own } = scopeOf(flux, repository, context.known);
      const scope = withGiven(own, context.options.var);
      const canDecrypt = valueAt(flux.object, ["spec", "decryption"]) !== undefined;
      const applied = manifests.map((manifest): Outcome => {
        if (isEncrypted(manifest) && !canDecrypt) {
          const problem = `${titleOf(manifest)} is encrypted with SOPS, but ${name} has no spec.decryption, so Flux refuses it`;
          return failureIn(manifest, ["sops"], problem);
        }
        const filled = filledIn(manifest, scope);
        return "error" in filled ? filled : withCommonMetadata(filled, flux);
      });
      return manifests.length > 0 ? [...failures, ...applied] : [];
    },
  };
}

function droppedFieldsOf(document: Document): Outcome[] {
  return readLeniently(document.value).dropped.map((path) => ({
    status: "unsupported",
    cause: "field of a kustomization that Flux drops",
    file: describeOrigin({ document, path }),
    advice: `is ${fieldName(path)} misspelt?`,
  }));
}

// What an Argo CD Application deploys.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Path } from "../../../runtime/result.js";
import { realPath, typeOfPath } from "../../base/paths.js";
import { leavesOf, listAt, mapAt, textAt, valueAt } from "../../base/values.js";
import type { BuildContext, Job, JobResult } from "../deployer.js";
import { buildTarget } from "../kustomize/build.js";
import { chartFilesOf } from "../kustomize/helm-charts.js";
import { kustomizationIn } from "../kustomize/kustomization.js";
import { filesOf } from "../kustomize/target.js";
import { originOf, titleOf } from "../origins.js";
import { idOf, outcomeOf, withObject } from "../read.js";
import { failed, JobEnd, seenFrom, unchecked, untilEnd } from "../remote.js";
import type { Repository } from "../repository.js";
import { asDecrypted } from "../sops.js";
import { isManifest, type Build, type Cluster, type Manifest, type Outcome } from "../types.js";
import { filledIn, withGiven } from "../variables/index.js";
import { filesInDirectory } from "./directory.js";
import { isChartSource, renderHelmSource } from "./helm.js";
import { kustomizeTargetOf } from "./kustomize.js";
import { isHere, repositoryOf, withOverrides, type ApplicationSource } from "./sources.js";

export function applicationJob(application: Manifest, repository: Repository, context: BuildContext): Job {
  const { object } = application;
  const several = listAt(object, "spec", "sources").map((_, index) => ["spec", "sources", index]);
  // One that only lends its files to the others has no path.
  const fields = (several.length > 0 ? several : [["spec", "source"]]).filter(
    (field) => textAt(object, ...field, "path") || isChartSource(application, field),
  );
  const files = fields.flatMap((field) => {
    const [url = "", path = ""] = ["repoURL", "path"].map((key) => textAt(object, ...field, key));
    if (isChartSource(application, field) || !isHere(url, [path], repository)) return [];
    context.urlsHere.add(url);
    const folder = realPath(repository.fromTop(path));
    return typeOfPath(folder) === "folder" && repository.holds(folder)
      ? filesRead(application, field, folder, repository)
      : [];
  });
  const isRemote = fields.some((field) => !context.urlsHere.has(textAt(object, ...field, "repoURL")));
  const run = (): Promise<JobResult> =>
    context.isIgnored(application)
      ? Promise.resolve({ outcomes: [], consumed: files })
      : untilEnd(() => deploy(application, fields, repository, context));
  // Another Application may yet show that its URL is this repository's.
  return { files, waits: isRemote, run };
}

function toolOf(
  { object }: Manifest,
  field: Path,
  folder: string,
  repository: Repository,
): "plugin" | "helm" | "kustomize" | "directory" {
  if (valueAt(object, [...field, "plugin"])) return "plugin";
  // Argo CD drops settings that hold only zero values, such as `recurse: false`.
  const stated = (["helm", "kustomize", "directory"] as const).find((tool) =>
    [...leavesOf(mapAt(object, ...field, tool))].some(([, leaf]) => Boolean(leaf)),
  );
  if (stated) return stated;
  return existsSync(join(folder, "Chart.yaml"))
    ? "helm"
    : kustomizationIn(repository, folder)
      ? "kustomize"
      : "directory";
}

function filesRead(application: Manifest, field: Path, folder: string, repository: Repository): string[] {
  const tool = toolOf(application, field, folder, repository);
  // A plugin gives a chart values of its own.
  if (tool === "helm" || tool === "plugin") return [realPath(join(folder, "Chart.yaml"))].filter(existsSync);
  if (tool === "directory")
    return filesInDirectory(valueAt(application.object, [...field, "directory"]), folder, repository);
  const target = kustomizeTargetOf(application, field, folder, repository);
  return [...filesOf(target), ...chartFilesOf(target)];
}

async function deploy(
  application: Manifest,
  fields: Path[],
  repository: Repository,
  context: BuildContext,
): Promise<JobResult> {
  const { object } = application;
  if (fields.length === 0) throw unchecked(application, "unsupported", "Application with no path or chart");
  const cluster = context.clusters.ofArgo(application);
  const options = listAt(object, "spec", "syncPolicy", "syncOptions");
  const build = {
    name: titleOf(application),
    deployer: "argo" as const,
    forces: options.includes("Replace=true") && options.includes("Force=true"),
    namespace: textAt(object, "spec", "destination", "namespace"),
    appliesOnServer: options.includes("ServerSideApply=true"),
  };
  const results = await Promise.all(
    fields.map((field) => untilEnd(() => deploySource({ application, field, build, cluster }, repository, context))),
  );

  // Of several sources that give one object, the last wins.
  const lastSource = new Map(
    results.flatMap(({ outcomes }, index) => outcomes.filter(isManifest).map((each) => [idOf(each), index] as const)),
  );
  const outcomes = results.flatMap((result, index) =>
    result.outcomes.filter((each) => !isManifest(each) || !each.name || lastSource.get(idOf(each)) === index),
  );
  const scope = withGiven(undefined, context.options.var);
  const finish = (manifest: Manifest): Outcome =>
    manifest.template === undefined ? filledIn(manifest, scope) : asDecrypted(manifest);
  return {
    outcomes: [
      ...outcomes,
      ...(lastSource.has(`/Namespace ${build.namespace}/${build.namespace}`)
        ? []
        : managedNamespace(application, build, cluster)),
    ],
    consumed: results.flatMap(({ consumed }) => consumed),
    finish: (manifests) => manifests.map(finish),
    isStale: () => results.some(({ isStale }) => isStale?.()),
  };
}

async function deploySource(given: ApplicationSource, own: Repository, context: BuildContext): Promise<JobResult> {
  const { field, build, cluster } = given;
  if (isChartSource(given.application, field)) return renderHelmSource(given, undefined, own, context);
  const path = textAt(given.application.object, ...field, "path");
  const repository = await repositoryOf(given.application, field, [path], own, context);
  const folder = realPath(repository.fromTop(path));
  const wrongPath = (what: string): JobEnd => {
    const where = repository === own ? "this repository" : repository.nameOf(repository.top);
    const problem = `${build.name} deploys ${JSON.stringify(path)}, which is not a ${what} of ${where}`;
    return failed(given.application, [...field, "path"], problem);
  };
  if (typeOfPath(folder) !== "folder" || !repository.holds(folder)) throw wrongPath("folder");
  if (repository.isIgnored(folder)) return { outcomes: [], consumed: [] };
  const application = withOverrides(given.application, field, folder, repository);

  const tool = toolOf(application, field, folder, repository);
  const consumed = filesRead(application, field, folder, repository);
  if (tool === "plugin")
    return { outcomes: unchecked(application, "unsupported", "Application that needs a plugin").outcomes, consumed };
  if (tool === "helm") {
    if (!existsSync(join(folder, "Chart.yaml"))) throw wrongPath("chart");
    const result = await untilEnd(() =>
      renderHelmSource({ ...given, application }, { folder, repository }, own, context),
    );
    return { ...result, consumed: [...consumed, ...result.consumed] };
  }
  if (tool === "kustomize" && !kustomizationIn(repository, folder)) throw wrongPath("kustomization");
  const result =
    tool === "kustomize"
      ? await buildTarget(kustomizeTargetOf(application, field, folder, repository), build, cluster, context)
      : { outcomes: consumed.flatMap((file) => outcomesOfPlainFile(file, repository, given)), consumed };
  return repository === own
    ? result
    : { ...result, outcomes: result.outcomes.map((outcome) => seenFrom(application, [...field, "path"], outcome)) };
}

function outcomesOfPlainFile(
  path: string,
  repository: Repository,
  { application, build, cluster }: ApplicationSource,
): Outcome[] {
  if (path.endsWith(".jsonnet"))
    return [{ status: "unsupported", cause: "Jsonnet file", file: repository.nameOf(path) }];
  if (repository.textAt(path).includes("+argocd:skip-file-rendering"))
    return [{ status: "skipped", cause: "file that Argo CD skips" }];
  return repository.documentsAt(path).map((document) => {
    const outcome = outcomeOf(document, false);
    return isManifest(outcome)
      ? { ...withObject({ ...outcome, build }, outcome.object), cluster, secrets: application.secrets }
      : outcome;
  });
}

/** The Namespace that Argo CD makes and labels, where it is asked to. Its labels may set a level of Pod Security. */
function managedNamespace(application: Manifest, build: Build, cluster: Cluster | undefined): Manifest[] {
  const field = ["spec", "syncPolicy", "managedNamespaceMetadata"];
  const isMade = listAt(application.object, "spec", "syncPolicy", "syncOptions").includes("CreateNamespace=true");
  if (!isMade || !valueAt(application.object, field) || !build.namespace) return [];
  const object = {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { ...mapAt(application.object, ...field), name: build.namespace },
  };
  const trace: Manifest["trace"] = ({ path }) =>
    originOf(application, path[1] === "name" ? ["spec", "destination", "namespace"] : [...field, ...path.slice(1)]);
  return [
    { ...withObject({ document: application.document, build }, object), cluster, trace, secrets: application.secrets },
  ];
}

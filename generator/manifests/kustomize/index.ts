import { dirname } from "node:path";
import type { BuildContext, Deployer, Job, JobResult } from "../deployer.js";
import type { Repository } from "../repository.js";
import { buildTarget } from "./build.js";
import { KUSTOMIZATION_FILE } from "./files.js";
import { chartFilesOf } from "./helm-charts.js";
import { filesOf, targetOf, type KustomizeTarget } from "./target.js";

/** Builds each kustomization that nothing else uses, as `kubectl apply -k` would. */
export const kustomize: Deployer = {
  rootJobs: (repository, context) =>
    targetsIn(repository).flatMap((target) => (target.root?.isComponent ? [] : rootJob(target, context))),
};

function rootJob(target: KustomizeTarget, context: BuildContext): Job {
  const { repository, folder } = target;
  const files = [...filesOf(target), ...chartFilesOf(target)];
  const mayInstall = files.some((path) =>
    /kustomize\.toolkit\.fluxcd\.io\/|argoproj\.io\//.test(repository.textAt(path)),
  );
  const run = async (): Promise<JobResult> => {
    const cluster = context.clusters.ofFolder(folder, repository.top);
    const result = await buildTarget(target, { name: repository.nameOf(folder) }, cluster, context);
    return { ...result, finish: (all) => all.map((manifest) => context.asSent(manifest, repository, files[0] ?? "")) };
  };
  return { files, mayInstall, run };
}

/** The files of each component that no build has read. */
export function unusedComponents(repository: Repository, consumed: Set<string>): string[][] {
  return targetsIn(repository)
    .filter(({ root }) => root?.isComponent && !consumed.has(root.file))
    .map(filesOf);
}

function targetsIn(repository: Repository): KustomizeTarget[] {
  const folders = new Set([...repository.listed.keys()].filter((path) => KUSTOMIZATION_FILE.test(path)).map(dirname));
  return [...folders].map((folder) => targetOf(repository, folder)).filter(({ root }) => root);
}

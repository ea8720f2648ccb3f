import { dirname } from "node:path";
import type { Deployer } from "../deployer.js";
import type { Repository } from "../repository.js";
import { buildTarget } from "./build.js";
import { KUSTOMIZATION_FILE } from "./files.js";
import { chartFilesOf } from "./helm-charts.js";
import { filesOf, targetOf, type KustomizeTarget } from "./target.js";

/** Builds each kustomization that nothing else uses, as `kubectl apply -k` would. */
export const kustomize: Deployer = {
  rootJobs: (repository, context) =>
    targetsIn(repository)
      .filter(({ root }) => !root?.isComponent)
      .map((target) => {
        const files = [...filesOf(target), ...chartFilesOf(target)];
        return {
          files,
          mayInstall: files.some((path) =>
            /kustomize\.toolkit\.fluxcd\.io\/|argoproj\.io\//.test(repository.textAt(path)),
          ),
          async run() {
            const build = { name: repository.nameOf(target.folder) };
            const result = await buildTarget(
              target,
              build,
              context.clusters.ofFolder(target.folder, repository.top),
              context,
            );
            return {
              ...result,
              finish: (manifests) => manifests.map((manifest) => context.asSent(manifest, repository, files[0] ?? "")),
            };
          },
        };
      }),
};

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

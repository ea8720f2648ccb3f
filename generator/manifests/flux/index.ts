import type { Deployer } from "../deployer.js";
import { kustomizationJob } from "./kustomization.js";
import { releaseJob } from "./release.js";

/** Builds what Flux's controllers would. */
export const flux: Deployer = {
  installers: ["kustomize.toolkit.fluxcd.io/Kustomization", "helm.toolkit.fluxcd.io/HelmRelease"],
  jobFor: (installer, ...rest) =>
    (installer.kind === "HelmRelease" ? releaseJob : kustomizationJob)(installer, ...rest),
};

import type { Deployer } from "../deployer.js";
import { applicationSetJob } from "./application-set.js";
import { applicationJob } from "./application.js";

/** Builds what Argo CD would. */
export const argo: Deployer = {
  installers: ["argoproj.io/Application", "argoproj.io/ApplicationSet"],
  jobFor: (installer, ...rest) =>
    (installer.kind === "Application" ? applicationJob : applicationSetJob)(installer, ...rest),
};

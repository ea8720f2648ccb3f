// What each way of deploying offers, and what it is given. Another deployer is one more folder, listed in builds.ts.
import type { Limiter } from "../base/limiter.js";
import type { ChartFetcher } from "../sources/helm/fetch.js";
import type { SourceOptions } from "../sources/types.js";
import type { ClusterNames } from "./clusters.js";
import type { DeployOptions } from "./options.js";
import type { KnownObjects } from "./known-objects.js";
import type { Repository } from "./repository.js";
import type { Manifest, Outcome } from "./types.js";

export interface Deployer {
  /** The builds that a repository's files call for by themselves, as a kustomization or a chart does. */
  rootJobs?(repository: Repository, context: BuildContext): Job[];
  /** The kinds whose objects install others, as `<group>/<Kind>`. */
  installers?: string[];
  /** What such an object installs. It reads local files at most, and leaves the rest to `run`. */
  jobFor?(installer: Manifest, repository: Repository, context: BuildContext): Job;
}

/** One build. */
export interface Job {
  /** The files of the repository that it reads, by their real paths. The first of a root job is the one that calls for it. */
  files: string[];
  /** It looks up objects that other builds give, so those go first. */
  waits?: boolean;
  /** Whether it may give objects that install others. */
  mayInstall?: boolean;
  run(): Promise<JobResult>;
}

export interface JobResult {
  outcomes: Outcome[];
  /** The files that are accounted for by these outcomes, and so are not judged alone. */
  consumed: string[];
  /** The deployer's last step, which may depend on objects that are built later. */
  finish?(manifests: Manifest[]): Outcome[];
  /** Whether running it again would give something else, now that more is known. */
  isStale?: () => boolean;
}

/** What the builds of one side of a run share. */
export interface BuildContext {
  options: DeployOptions;
  tools: Tools;
  known: KnownObjects;
  clusters: ClusterNames;
  /** The URLs that have turned out to mean this repository, though they are none of its remotes. */
  urlsHere: Set<string>;
  /** Whether the user has left out the file that an object is in. */
  isIgnored(manifest: Manifest): boolean;
  /** What a chart in a manifest's cluster is told of that cluster, going by what has been built so far. */
  capabilities(near: Pick<Manifest, "cluster">): NonNullable<SourceOptions["capabilities"]>;
  /** A manifest that no Flux Kustomization among the inputs applies, as it will be sent. `file` is a file of its build. */
  asSent(manifest: Manifest, repository: Repository, file: string): Outcome;
}

/** What both sides of a comparison share, so that what has not changed is fetched and built once. */
export interface Tools {
  /** A private folder, which is gone when the run's builds are done. */
  scratch: string;
  /** Keeps the programs that run at once to what the cores can take. */
  inTurn: Limiter;
  charts: ChartFetcher;
  /** What a program gave, by a digest of all that it was given. */
  remember<Result>(key: string, work: () => Promise<Result>): Promise<Result>;
}

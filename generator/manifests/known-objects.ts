import { join } from "node:path";
import { globSync } from "tinyglobby";
import { fingerprint, without } from "../../runtime/objects.js";
import { cached, groupBy, highestBy } from "../base/lists.js";
import { sharedDepth } from "../base/paths.js";
import { ClusterNames, mayShareCluster } from "./clusters.js";
import { manifestsOfKinds, mentions } from "./read.js";
import { oncePerRepository, type Repository } from "./repository.js";
import { asDecrypted } from "./sops.js";
import type { Manifest } from "./types.js";
import type { SourceFile } from "../sources/types.js";

/** The objects that builds look up: the sources of charts, and what holds values and variables. */
export class KnownObjects {
  static readonly KINDS = [
    "ConfigMap",
    "Secret",
    "GitRepository",
    "HelmRepository",
    "OCIRepository",
    "HelmChart",
    "ArtifactGenerator",
  ];
  private deployed = new Map<string, Manifest[]>();
  private readonly written = new Map<string, Manifest[]>();
  private readonly clusters: ClusterNames;

  constructor(clusters: ClusterNames) {
    this.clusters = clusters;
  }

  /** Takes all that builds have given so far. */
  update(manifests: Manifest[]): void {
    this.deployed = groupBy(manifests, ({ kind, name }) => `${kind}/${name}`);
  }

  /**
   * The object that a manifest names. Each cluster may have its own, so it is the nearest, and nothing when several that
   * differ are equally near. One that no build has given is taken as it is written, anywhere in the repository.
   */
  find(kind: string, name: string, namespace: string, near: Manifest, repository: Repository): Manifest | undefined {
    const fits = (other: Manifest): boolean =>
      other.name === name &&
      (!other.namespace || !namespace || other.namespace === namespace) &&
      mayShareCluster(other, near);
    const built = this.deployed.get(`${kind}/${name}`)?.filter(fits) ?? [];
    const nearest = highestBy(built.length > 0 ? built : this.writtenIn(repository, kind).filter(fits), (other) =>
      other.build && other.build === near.build
        ? Infinity
        : sharedDepth(other.document.file, near.document.file) + Number(other.document.file === near.document.file),
    );
    return new Set(nearest.map(({ object }) => fingerprint(without(object, "metadata")))).size === 1
      ? nearest[0]
      : undefined;
  }

  /** The objects of a kind in all of a repository's files, be they among the inputs or not. */
  writtenIn(repository: Repository, kind: string): Manifest[] {
    return cached(this.written, `${kind} ${repository.top}`, () =>
      manifestsOfKinds(yamlFilesOf(repository), [kind]).map((manifest) =>
        this.clusters.placed(asDecrypted(manifest), repository),
      ),
    );
  }

  /** Whether some file of a repository has all of some words. */
  anyFileMentions(repository: Repository, ...words: string[]): boolean {
    return yamlFilesOf(repository).some((file) => words.every((word) => mentions(file, word)));
  }
}

const yamlFilesOf = oncePerRepository((repository): SourceFile[] =>
  globSync("**/*.{yaml,yml}", { cwd: repository.top, ignore: "**/node_modules", followSymbolicLinks: false })
    .sort()
    .map((path) => join(repository.top, path))
    .filter((path) => repository.holds(path) && !repository.isIgnored(path))
    .map((path) => repository.fileAt(path)),
);

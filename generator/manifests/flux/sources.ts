// Which repository a Flux source is, and where a path in it leads. Only the cluster knows for certain.

import { dirname, join, posix } from "node:path";
import type { Path } from "../../../runtime/result.js";
import { isWithin, realPath, sharedDepth, typeOfPath, upwards } from "../../base/paths.js";
import { listAt, textAt, valueAt } from "../../base/values.js";
import type { KnownObjects } from "../known-objects.js";
import { mayShareCluster } from "../clusters.js";
import type { GitReference } from "../remote.js";
import { isSameRepository, type Repository } from "../repository.js";
import type { Manifest } from "../types.js";

/** The source that `flux bootstrap` makes for the repository that it is run on. */
const OWN_SOURCE = "flux-system";

/** What is known of a path in a source. */
export interface SourcePath {
  /** From the top of the repository, starting with a slash. */
  path: string;
  /** The GitRepository, where the repository has it. */
  source: Manifest | undefined;
  sourceName: string;
  /** Set when the source is this repository. The path's folder is absent where the path is wrong. */
  here?: { top: string; folder: string | undefined };
  /** Set when it is another one that git can fetch. */
  remote?: GitReference | undefined;
}

/** `reference` is the field of `user` that names the source. */
export function locate(
  user: Manifest,
  reference: Path,
  written: string,
  repository: Repository,
  known: KnownObjects,
): SourcePath {
  const [kind = "", name = "", namespace] = ["kind", "name", "namespace"].map((key) =>
    textAt(user.object, ...reference, key),
  );
  const asked = { sourceName: name, path: posix.join("/", written, ".") };
  const { sourceName, path } =
    (kind === "ExternalArtifact" && copiedFrom(user, asked, known.writtenIn(repository, "ArtifactGenerator"))) || asked;
  const find = (wanted: string): Manifest | undefined =>
    known.find("GitRepository", wanted, namespace || user.namespace, user, repository);
  const source = kind === "OCIRepository" || kind === "Bucket" ? undefined : find(sourceName);
  const url = textAt(source?.object, "spec", "url");
  const ownUrls = url ? [...repository.remotes(), textAt(find(OWN_SOURCE)?.object, "spec", "url")].filter(Boolean) : [];
  const isOwn = sourceName === OWN_SOURCE || ownUrls.some((own) => isSameRepository(own, url));
  const found = { path, source, sourceName };

  const file = repository.pathNamed(user.document.file);
  const starts = [...upwards(dirname(file ?? join(repository.top, "-")))]
    .filter((folder) => repository.holds(folder))
    .reverse();
  // Without git there is no telling where the top is, and a repository may hold another as an example.
  const tops = [
    repository.top,
    ...starts.filter((folder) => isWithin(folder, repository.top) || repository.remotes().length === 0),
  ];
  const top = tops.find(
    (folder) => typeOfPath(join(folder, path)) !== "nothing" && repository.holds(realPath(join(folder, path))),
  );
  const folder = top && realPath(join(top, path, "."));
  // Every repository has a top, so finding that says nothing of which one is meant.
  const isOther = url !== "" && find(OWN_SOURCE) !== undefined;
  if (isOwn || (folder && path !== "/" && !isOther)) return { ...found, here: { top: top ?? repository.top, folder } };
  return { ...found, remote: source && url ? gitReferenceOf(source) : undefined };
}

function gitReferenceOf({ object }: Manifest): GitReference {
  const [commit, name, range, tag, branch] = ["commit", "name", "semver", "tag", "branch"].map((key) =>
    textAt(object, "spec", "ref", key),
  );
  const url = textAt(object, "spec", "url");
  if (commit || name) return { url, ref: commit || name };
  return range ? { url, range } : { url, ref: tag || branch || "master" };
}

/** The folders of a source into which `include` copies other repositories. */
export function includedPaths({ source }: SourcePath): string[] {
  return listAt(source?.object, "spec", "include").map((each) =>
    posix.join("/", textAt(each, "toPath") || textAt(each, "repository", "name"), "."),
  );
}

/** An ArtifactGenerator copies folders of a source into an artifact, as from `@repo/apps/**` to `@artifact/`. */
function copiedFrom(
  user: Manifest,
  { sourceName, path }: Pick<SourcePath, "sourceName" | "path">,
  generators: Manifest[],
): Pick<SourcePath, "sourceName" | "path"> | undefined {
  const closeness = ({ document }: Manifest): number => sharedDepth(document.file, user.document.file);
  for (const { object } of generators
    .filter((each) => mayShareCluster(each, user))
    .sort((a, b) => closeness(b) - closeness(a))) {
    const artifact = listAt(object, "spec", "artifacts").find((each) => valueAt(each, ["name"]) === sourceName);
    for (const copy of listAt(artifact, "copy").toReversed()) {
      const [, alias, from = "", contents] = /^@([^/]+)\/([^*]*)(\*\*)?$/.exec(textAt(copy, "from")) ?? [];
      // Without `**`, the folder is copied under its own name.
      const to = posix.join("/", textAt(copy, "to").replace(/^@artifact/, ""), contents ? "" : posix.basename(from));
      const inside = posix.relative(to, path);
      const source = listAt(object, "spec", "sources").find((each) => textAt(each, "alias") === alias);
      if (source && !inside.startsWith(".."))
        return { sourceName: textAt(source, "name"), path: posix.join("/", from, inside, ".") };
    }
  }
  return undefined;
}

// Whole commits on disk, for builds, which may read any file of a repository.
import { redact, repositoryName, type GitLocation, type RevisionLocation } from "../location.js";
import type { NamedPath } from "../named-path.js";
import { NotCachedError } from "../store.js";
import { EVERY_FILE } from "../tree.js";
import type { SourceOptions } from "../types.js";
import { unpackToCache, type Unpacked } from "../unpack.js";
import { resolveRef } from "./index.js";
import { Remote } from "./remote.js";
import { unpackCommit } from "./repository.js";
import { findRevision } from "./revision.js";

/** The folder in the cache that holds a ref of a remote repository. */
export async function checkOutRemote(location: GitLocation, options: SourceOptions): Promise<NamedPath> {
  const name = redact(location.repository) + (location.ref ? `@${location.ref}` : "");
  const commit = await resolveRef(location, name, options);
  const unpack = (): Promise<Unpacked> => {
    if (options.offline) throw new NotCachedError(name);
    options.log?.(`Fetching ${name}`);
    return Remote.use(location, options, (remote) => remote.unpack(commit, EVERY_FILE));
  };
  const source = { name: repositoryName(location) };
  return (await unpackToCache({ key: ["checkout", commit], name, source, unpack }, options)).place;
}

/** The same for a ref of the working repository, and the top of that repository. */
export async function checkOutRevision(
  location: RevisionLocation,
  options: SourceOptions,
): Promise<{ top: NamedPath; workingTop: string }> {
  const { commit, name, top, gitOptions } = await findRevision(location, options);
  const unpack = (): Promise<Unpacked> => unpackCommit(commit, [EVERY_FILE], gitOptions);
  const { place } = await unpackToCache({ key: ["checkout", commit], name, source: { name }, unpack }, options);
  return { top: place, workingTop: top };
}

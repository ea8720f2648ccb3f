import { redact, repositoryName, type GitLocation } from "../location.js";
import type { NamedPath } from "../named-path.js";
import { latestAnswer, NotCachedError } from "../store.js";
import { EVERY_FILE } from "../tree.js";
import type { OpenOptions, Snapshot, SourceOptions } from "../types.js";
import { readPacked } from "../local.js";
import { type Packed, type Unpacked, unpackToCache } from "../unpack.js";
import { nameOfRef, Remote } from "./remote.js";

/** Reads a path at a ref of a remote repository. */
export async function readGit(location: GitLocation, options: OpenOptions): Promise<Snapshot> {
  const commit = options.commit ?? (await resolveRef(location, options));
  const key = ["git", redact(location.url), commit, location.path];
  return { files: await readPacked(packedCommit(location, commit, key, options), options), commit };
}

/** The folder in the cache that holds all of a ref, for builds, which may read any file of a repository. */
export async function checkOutRemote(location: GitLocation, options: SourceOptions): Promise<NamedPath> {
  const commit = await resolveRef(location, options);
  const packed = packedCommit({ ...location, path: EVERY_FILE }, commit, ["checkout", commit], options);
  return (await unpackToCache(packed, options)).place;
}

function packedCommit(location: GitLocation, commit: string, key: string[], options: SourceOptions): Packed {
  const name = nameOfRef(location);
  const unpack = (): Promise<Unpacked> => {
    if (options.offline) throw new NotCachedError(name);
    options.log?.(`Fetching ${name}`);
    return Remote.use(location, options, (remote) => remote.unpack(commit, location.path));
  };
  return { key, name, source: { name: repositoryName(location), version: location.ref ?? commit }, unpack };
}

export function listTags(location: GitLocation, options: SourceOptions): Promise<string[]> {
  const note = { key: ["tags", redact(location.url)], name: redact(location.repository), isSound: Array.isArray };
  return latestAnswer<string[]>(note, options, async () => {
    const refs = await Remote.use(location, options, (remote) => remote.refs());
    return [...refs.keys()].flatMap((name) => /^refs\/tags\/(.*)/.exec(name)?.[1] ?? []);
  });
}

async function resolveRef(location: GitLocation, options: SourceOptions): Promise<string> {
  const { ref = "HEAD" } = location;
  if (/^[\da-f]{40}$/i.test(ref)) return ref.toLowerCase();
  const isSound = (id: string): boolean => /^[\da-f]{40,64}$/.test(id);
  const note = { key: ["ref", redact(location.url), ref], name: nameOfRef(location), isSound };
  return latestAnswer(note, options, () => Remote.use(location, options, (remote) => remote.resolve(ref)));
}

import { redact, repositoryName, type GitLocation } from "../location.js";
import { NotCachedError, recall, remember, rememberedList } from "../store.js";
import type { OpenOptions, Snapshot, SourceOptions } from "../types.js";
import { readPacked } from "../local.js";
import { type Unpacked } from "../unpack.js";
import { Remote } from "./remote.js";

/** Reads a path at a ref of a remote repository. */
export async function readGit(location: GitLocation, options: OpenOptions): Promise<Snapshot> {
  const { ref, path } = location;
  const name = redact(location.repository) + (ref ? `@${ref}` : "");
  const commit = options.commit ?? (await resolveRef(location, name, options));

  function unpack(): Promise<Unpacked> {
    if (options.offline) throw new NotCachedError(name);
    options.log?.(`Fetching ${name}`);
    return Remote.use(location, options, (remote) => remote.unpack(commit, path));
  }

  const key = ["git", redact(location.url), commit, path];
  const source = { name: repositoryName(location), version: ref ?? commit };
  return { files: await readPacked({ key, name, source, unpack }, options), commit };
}

export function listTags(location: GitLocation, options: SourceOptions): Promise<string[]> {
  return rememberedList(["tags", redact(location.url)], redact(location.repository), options, async () => {
    const refs = await Remote.use(location, options, (remote) => remote.refs());
    return [...refs.keys()]
      .filter((name) => name.startsWith("refs/tags/"))
      .map((name) => name.slice("refs/tags/".length));
  });
}

export async function resolveRef(location: GitLocation, name: string, options: SourceOptions): Promise<string> {
  const { ref = "HEAD" } = location;
  if (/^[\da-f]{40}$/i.test(ref)) return ref.toLowerCase();
  const key = ["ref", redact(location.url), ref];
  if (options.offline) {
    const commit = recall<string>(key, (id) => /^[\da-f]{40,64}$/.test(id));
    if (commit === undefined) throw new NotCachedError(name);
    return commit;
  }
  const commit = await Remote.use(location, options, (remote) => remote.resolve(ref));
  await remember(key, commit);
  return commit;
}

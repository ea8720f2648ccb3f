import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ignorer, splitNegated } from "./ignore.js";
import { namedPathOf } from "./named-path.js";
import { readArchive, readGlob, readPath, readPipe } from "./local.js";
import { globBase, parseLocation, type Location } from "./location.js";
import type { OpenOptions, Snapshot, SourceFile, SourceOptions } from "./types.js";

export type { SourceFile, SourceOptions } from "./types.js";

/** The files that the inputs stand for, in the order of the inputs. An input `!GLOB` leaves files out. */
export async function resolveSources(
  inputs: string[],
  options: SourceOptions = {},
  open = openSource,
): Promise<SourceFile[]> {
  const { wanted, globs } = splitNegated(inputs, options.cwd);
  const locations = [...new Set(wanted)].map((input) => parseLocation(input, options.cwd));
  const isIgnored = ignorer(globs, options.cwd ?? "", wanted);
  const snapshots: Snapshot[] = [];
  for (const location of locations) snapshots.push(await open(location, { ...options, isIgnored }));
  return snapshots.flatMap(({ files }) => files).filter(({ name }) => !isIgnored(name));
}

/** Each kind of input loads its own code, so a run on local files loads none of the rest. */
export async function openSource(location: Location, options: OpenOptions): Promise<Snapshot> {
  switch (location.type) {
    case "stdin":
      return { files: [await readPipe(process.stdin, "<stdin>")] };
    case "path":
      return { files: await readPath(location.path, options) };
    case "glob":
      return { files: await readGlob(location.pattern, options) };
    case "archive": {
      const source = { name: basename(location.file) };
      return { files: await readArchive(namedPathOf(location.file, options), location.path, source, options) };
    }
    case "url":
      return { files: await (await import("./url.js")).readUrl(new URL(location.url), location.path, options) };
    case "template":
      return { files: [(await import("./catalog.js")).templateFile(location.template, options)] };
    case "git":
      return (await import("./git/index.js")).readGit(location, options);
    case "oci":
      return (await import("./oci/index.js")).readOci(location, options);
    case "revision":
      return { files: await (await import("./git/revision.js")).readRevision(location, options) };
    case "cluster":
      return { files: await (await import("./cluster.js")).readCluster(location.context, options) };
    case "kubernetes": {
      const { loadRelease, releaseFile } = await import("./kubernetes/index.js");
      await loadRelease(location.release, options);
      return { files: [releaseFile(location.release)] };
    }
  }
}

/** The files on this machine that some files' references lead to, which `--watch` must see too. */
export function linkedPaths(files: SourceFile[]): string[] {
  const addresses = files.flatMap(({ links }) => Object.keys(links?.files ?? {}));
  return addresses.filter((address) => address.startsWith("file:")).map((address) => fileURLToPath(address));
}

/** The local files and folders whose changes can change what the inputs hold. */
export function watchPaths(inputs: string[], { cwd = "", values = [] }: SourceOptions = {}): string[] {
  const paths = splitNegated(inputs, cwd).wanted.flatMap((input) => {
    const location = parseLocation(input, cwd);
    if (location.type === "path") return [location.path];
    if (location.type === "glob") return [globBase(location.pattern)];
    return location.type === "archive" ? [location.file] : [];
  });
  return [...new Set([...paths, ...values].map((path) => resolve(cwd, path)))];
}

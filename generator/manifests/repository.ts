import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { once } from "../../runtime/once.js";
import { InputError, unlessBadInput } from "../base/errors.js";
import { cached } from "../base/lists.js";
import { isWithin, typeOfPath } from "../base/paths.js";
import { streamDocuments, type Document } from "../documents/index.js";
import { readWhole } from "../sources/text.js";
import type { SourceFile } from "../sources/types.js";

export interface RepositoryLayout {
  /** Where the paths of Flux and Argo CD start. */
  top: string;
  /** Nothing outside this folder is read. It differs from `top` only where there is no git repository to go by. */
  boundary?: string;
  /** What messages call a path that is not among the inputs. */
  nameOf: (path: string) => string;
  /** The clone whose remotes say which URLs mean this repository. */
  clone?: string | undefined;
  /** `part` is an archive or some folders of a commit. `remote` was fetched for a build, so the user cannot edit it. */
  extent?: "part" | "remote" | undefined;
  isIgnored?: (name: string) => boolean;
}

/** The files on disk that builds read, by their real paths. Each is read once, however many builds use it. */
export class Repository {
  readonly top: string;
  readonly extent: RepositoryLayout["extent"];
  /** The inputs that lie in it. */
  readonly listed = new Map<string, SourceFile>();
  /** The URLs of the clone's remotes. */
  readonly remotes: () => string[];
  private readonly layout: RepositoryLayout;
  private readonly paths = new Map<string, string>();
  private readonly documents = new Map<string, (Document | InputError)[]>();
  private readonly texts = new Map<string, string>();

  constructor(layout: RepositoryLayout) {
    this.layout = layout;
    this.top = layout.top;
    this.extent = layout.extent;
    this.remotes = once(() => (layout.clone ? remotesOf(layout.clone) : []));
  }

  list(path: string, file: SourceFile): void {
    this.listed.set(path, file);
    this.paths.set(file.name, path);
  }

  holds(path: string): boolean {
    return isWithin(path, this.layout.boundary ?? this.top);
  }

  nameOf(path: string): string {
    const listed = this.listed.get(path);
    if (listed) return listed.name;
    const name = this.layout.nameOf(path);
    this.paths.set(name, path);
    return name;
  }

  /** The other way round. Nothing for what came through a pipe or from another repository. */
  pathNamed(name: string): string | undefined {
    return this.paths.get(name);
  }

  isIgnored(path: string): boolean {
    return this.layout.isIgnored?.(this.nameOf(path)) ?? false;
  }

  documentsAt(path: string): (Document | InputError)[] {
    return cached(this.documents, path, () => (this.holds(path) ? [...streamDocuments(this.fileAt(path))] : []));
  }

  /** Empty for a file that cannot be read. */
  textAt(path: string): string {
    return cached(
      this.texts,
      path,
      () => (this.holds(path) && unlessBadInput(() => readWhole(this.fileAt(path)))) || "",
    );
  }

  fileAt(path: string): SourceFile {
    const listed = this.listed.get(path);
    if (listed) return listed.explicit ? { ...listed, explicit: false } : listed;
    const name = this.nameOf(path);
    const size = typeOfPath(path) === "file" ? statSync(path).size : 0;
    return { name, content: { path }, size, explicit: false, source: { name } };
  }

  /** Where a path that starts at the top leads. As in a URL, `..` goes no higher than that. */
  fromTop(path: string): string {
    return join(this.top, join("/", path), ".");
  }
}

function remotesOf(clone: string): string[] {
  const { stdout } = spawnSync("git", ["config", "--get-regexp", "^remote\\..*\\.url$"], {
    cwd: clone,
    encoding: "utf8",
    env: process.env,
  });
  return (stdout as string | null)?.match(/(?<= )\S+$/gm) ?? [];
}

/** Whether two URLs name one repository, whatever their schemes, users and ports. */
export function isSameRepository(...urls: [string, string]): boolean {
  const [first, second] = urls.map((url) =>
    url
      .toLowerCase()
      .replace(/^[a-z+]+:\/\/|(\.git)?\/*$/g, "")
      .replace(/^[^/@]*@/, "")
      .replace(/^([^/:]*):(\d+\/|\/)?/, "$1/"),
  );
  return first !== "" && first === second;
}

export const OUTSIDE_REPOSITORY =
  "lies outside the repository, so it is not read. Move it in; or, outside git, run crd-gen from a folder that holds both";

/** Makes a function give its first answer again, for the same repository and paths. */
export function oncePerRepository<Keys extends string[], Answer>(
  make: (repository: Repository, ...keys: Keys) => Answer,
): typeof make {
  const answers = new WeakMap<Repository, Map<string, Answer>>();
  return (repository, ...keys) => {
    const known = cached(answers, repository, () => new Map<string, Answer>());
    return cached(known, keys.join("\0"), () => make(repository, ...keys));
  };
}

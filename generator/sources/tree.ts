// An archive or a commit as a table of paths. Links are followed in the table and never created on disk,
// so no entry can read or write outside its own tree.
import { posix } from "node:path";
import picomatch from "picomatch";
import { InputError } from "../base/errors.js";
import { DOCUMENT_FILE, isSkipped } from "./folder.js";
import { LICENSE_FILE } from "./license.js";
import { GLOB_SYNTAX, globBase } from "./location.js";

/** A file, by the id that its content can be asked for with, or a symbolic link. */
export type TreeEntry = { id: string } | { link: string };

/** The part of a tree that an input names. */
export interface TreeSelection {
  /** The file or folder to read. */
  root: string;
  /** Ids by path, of the files that reading it needs. */
  files: Map<string, string>;
  /** The id of the nearest licence. */
  license: string | undefined;
}

const MOST_LINKS_IN_A_PATH = 40;
const MOST_STEPS = 500_000;

/** In the place of a path, this selects the whole tree, and not only its documents. No file has such a path. */
export const EVERY_FILE = "\0";

export class Tree {
  readonly #name: string;
  readonly #entries = new Map<string, TreeEntry>();
  readonly #folders = new Map<string, Set<string>>([["", new Set()]]);

  constructor(name: string) {
    this.#name = name;
  }

  add(path: string, entry: TreeEntry): void {
    if (/^([/\\]|[a-z]:[/\\])/i.test(path) || path.split(/[/\\]/).includes("..")) {
      throw new InputError(`the entry ${JSON.stringify(path)} would land outside its folder`, {
        file: this.#name,
        hint: "Nothing was unpacked. Pack it again with relative paths.",
      });
    }
    let parent = "";
    for (const segment of segmentsOf(path)) {
      this.#folders.set(parent, (this.#folders.get(parent) ?? new Set<string>()).add(segment));
      parent = childOf(parent, segment);
    }
    this.#entries.set(parent, entry);
  }

  /** The one folder that wraps everything else, as in a release archive. */
  get wrapper(): string | undefined {
    const [only, ...others] = this.#childrenOf("").filter((name) => !isSkipped(name));
    return only !== undefined && others.length === 0 && this.#folders.has(only) ? only : undefined;
  }

  /** Selects the first of the paths that exists. A path may be a glob. */
  select(paths: string[]): TreeSelection {
    if (paths[0] === EVERY_FILE) return { root: "", files: this.#collect("", () => true, true), license: undefined };
    const cleanPaths = paths.map((path) => segmentsOf(posix.normalize(path)).join("/"));
    for (const path of cleanPaths) {
      const isGlob = this.#resolve(path) === undefined && GLOB_SYNTAX.test(path);
      const root = isGlob ? globBase(path).slice(0, -1) : path;
      if (this.#resolve(root) === undefined || root.startsWith("..")) continue;
      const files = this.#collect(root, isGlob ? picomatch([path, `${path}/**`], { dot: true }) : () => true);
      if (files.size > 0 || !isGlob) return { root, files, license: this.#licenseOf(root) };
    }
    throw new NoSuchPathError(this.#name, paths[0] ?? "", this.#describeNearest(cleanPaths));
  }

  #collect(root: string, matches: (path: string) => boolean, takesAll = false): Map<string, string> {
    const files = new Map<string, string>();
    let steps = 0;
    const visit = (path: string, ancestors: string[], isInChart: boolean): void => {
      if (++steps > MOST_STEPS) {
        throw new InputError(`has more than ${MOST_STEPS} entries`, { file: this.#name, hint: "Name a folder in it." });
      }
      const target = this.#resolve(path);
      const entry = this.#entries.get(target ?? "");
      if (target === undefined) {
        if (!takesAll && DOCUMENT_FILE.test(path) && matches(path)) throw this.#brokenLink(path);
      } else if (entry && "id" in entry) {
        if ((isInChart || path === root || DOCUMENT_FILE.test(path)) && matches(path)) files.set(path, entry.id);
      } else if (!ancestors.includes(target)) {
        const children = this.#childrenOf(target);
        // A chart's templates can read any of its files.
        const needsAll = isInChart || children.includes("Chart.yaml");
        for (const name of children) {
          if (needsAll || !isSkipped(name)) visit(childOf(path, name), [...ancestors, target], needsAll);
        }
      }
    };
    visit(root, [], takesAll);
    return files;
  }

  /** Where a path leads once links are followed, unless it leads nowhere or out of the tree. */
  #resolve(path: string): string | undefined {
    const pending = segmentsOf(path);
    const reached: string[] = [];
    let links = 0;
    for (let segment = pending.shift(); segment !== undefined; segment = pending.shift()) {
      if (segment === "..") {
        if (reached.pop() === undefined) return undefined;
        continue;
      }
      const next = [...reached, segment].join("/");
      const entry = this.#entries.get(next);
      if (entry && "link" in entry) {
        if (entry.link.startsWith("/") || ++links > MOST_LINKS_IN_A_PATH) return undefined;
        pending.unshift(...segmentsOf(entry.link));
      } else if (entry || this.#folders.has(next)) reached.push(segment);
      else return undefined;
    }
    return reached.join("/");
  }

  #licenseOf(root: string): string | undefined {
    for (const folder of foldersAround(root || (this.wrapper ?? ""))) {
      const name = this.#childrenOf(folder).find((child) => LICENSE_FILE.test(child));
      const entry = name && this.#entries.get(childOf(folder, name));
      if (entry && "id" in entry) return entry.id;
    }
    return undefined;
  }

  #describeNearest(paths: string[]): string {
    const [folder = ""] = paths
      .flatMap(foldersAround)
      .filter((path) => this.#folders.has(path))
      .sort((a, b) => b.length - a.length);
    const names = this.#childrenOf(folder).filter((name) => !isSkipped(name));
    const listed = names.slice(0, 12).join(", ") + (names.length > 12 ? ", ..." : "");
    return `${folder || "Its top folder"} holds ${listed || "nothing"}.`;
  }

  #childrenOf(folder: string): string[] {
    return [...(this.#folders.get(folder) ?? [])].sort();
  }

  #brokenLink(path: string): InputError {
    return new InputError(`${path} is a link that leads outside it, or to nothing`, {
      file: this.#name,
      hint: "Replace the link with the file, or name a path that leaves it out.",
    });
  }
}

export class NoSuchPathError extends InputError {
  constructor(name: string, path: string, hint: string) {
    super(`has no file or folder ${JSON.stringify(path)}`, { file: name, hint });
  }
}

function segmentsOf(path: string): string[] {
  return path.split("/").filter((segment) => segment !== "" && segment !== ".");
}

function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** A path and the folders above it, nearest first. */
function foldersAround(path: string): string[] {
  const segments = segmentsOf(path);
  return [...segments.map((_, index) => segments.slice(0, segments.length - index).join("/")), ""];
}

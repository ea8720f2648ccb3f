// A Flux Kustomization's `path` starts at the top of its source, which only the cluster knows for certain.

import { existsSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { isWithin, realPath, upwards } from "../inputs.js";
import { groupOf } from "../read.js";
import { sortOf, type Repository } from "../repository.js";
import { listAt, textAt } from "../../base/values.js";
import type { Manifest } from "../types.js";
import { sharedDepth } from "./variables.js";

/** The source that `flux bootstrap` makes for the repository that it is run on. */
const OWN_SOURCE = "flux-system";

export function isFluxKustomization({ apiVersion, kind }: Manifest): boolean {
  return kind === "Kustomization" && groupOf(apiVersion) === "kustomize.toolkit.fluxcd.io";
}

/** Finds the folders that Flux Kustomizations apply. */
export class FluxPaths {
  /** The folders that hold inputs, up to the one that holds them all. */
  private readonly folders = new Set<string>();
  private readonly written: Manifest[];
  private readonly top: string;
  private readonly cwd: string;

  /** `written` are the Flux objects among the inputs. */
  constructor(repository: Repository, written: Manifest[], cwd = "") {
    const paths = [...repository.listed.keys()];
    this.top =
      [...upwards(dirname(paths[0] ?? ""))].find((folder) => paths.every((path) => isWithin(path, folder))) ?? "";
    for (const path of paths) {
      for (const folder of upwards(dirname(path))) if (isWithin(folder, this.top)) this.folders.add(folder);
    }
    this.written = written.filter(({ kind }) => kind === "ArtifactGenerator" || kind === "GitRepository");
    this.cwd = realPath(resolve(cwd));
  }

  isAmongInputs(folder: string): boolean {
    return this.folders.has(folder);
  }

  /** Nothing when the path is in another repository, or in none. */
  folderOf(flux: Manifest): string | undefined {
    const { source, path } = this.sourceOf(flux) ?? {};
    // Every repository has a top, so finding that says nothing of which one is meant.
    if (path === undefined || (path === "/" && source !== OWN_SOURCE)) return undefined;
    const file = realPath(resolve(flux.document.file));
    const above = [...upwards(dirname(file))];
    const gitTop = above.find((folder) => existsSync(join(folder, ".git")));
    const ceiling =
      gitTop ?? [this.cwd, this.top].find((folder) => isWithin(file, folder) && isWithin(this.top, folder)) ?? this.top;
    if (path === "/") return gitTop ?? this.top;
    const candidates = above.reverse().filter((folder) => !gitTop || isWithin(folder, gitTop));
    const start =
      candidates.find((folder) => this.folders.has(resolve(join(folder, path)))) ??
      candidates.find((folder) => isWithin(folder, ceiling) && sortOf(join(folder, path)) === "folder");
    return start && realPath(resolve(join(start, path)));
  }

  /** The name of the source that holds the files, and their path in it. Nothing for a source that is surely another. */
  sourceOf(flux: Manifest): { source: string; path: string } | undefined {
    const [kind, name] = ["kind", "name"].map((key) => textAt(flux.object, "spec", "sourceRef", key)) as [
      string,
      string,
    ];
    const path = posix.join("/", textAt(flux.object, "spec", "path"));
    const found = kind === "ExternalArtifact" ? this.copiedFrom(flux, name, path) : { source: name, path };
    const [url, ownUrl] = [found?.source, OWN_SOURCE].map((source) => {
      const [repository] = this.nearest(flux, (other) => other.kind === "GitRepository" && other.name === source);
      return textAt(repository?.object, "spec", "url")
        .replace(/(\.git)?\/?$/, "")
        .split(/[/:]/)
        .slice(-2)
        .join("/");
    });
    return url && ownUrl && url !== ownUrl ? undefined : found;
  }

  /** An ArtifactGenerator copies folders of a source into an artifact, as from `@repo/apps/**` to `@artifact/`. */
  private copiedFrom(flux: Manifest, name: string, path: string): { source: string; path: string } | undefined {
    for (const { object } of this.nearest(flux, ({ kind }) => kind === "ArtifactGenerator")) {
      const artifact = listAt(object, "spec", "artifacts").find((each) => textAt(each, "name") === name);
      for (const copy of listAt(artifact, "copy").toReversed()) {
        const [, alias, from = "", contents] = /^@([^/]+)\/([^*]*)(\*\*)?$/.exec(textAt(copy, "from")) ?? [];
        // Without `**`, the folder is copied under its own name.
        const to = posix.join("/", textAt(copy, "to").replace(/^@artifact/, ""), contents ? "" : posix.basename(from));
        const inside = posix.relative(to, path);
        const source = listAt(object, "spec", "sources").find((each) => textAt(each, "alias") === alias);
        if (source && !inside.startsWith(".."))
          return { source: textAt(source, "name"), path: posix.join("/", from, inside) };
      }
    }
    return undefined;
  }

  private nearest({ document }: Manifest, fits: (manifest: Manifest) => boolean): Manifest[] {
    const closeness = (other: Manifest): number => sharedDepth(other.document.file, document.file);
    return this.written.filter(fits).sort((a, b) => closeness(b) - closeness(a));
  }
}

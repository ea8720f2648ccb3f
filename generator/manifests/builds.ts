// Decides what is deployed: each top-most kustomization, and each folder that a Flux Kustomization applies.

import { dirname, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { FluxPaths, isFluxKustomization } from "./flux/paths.js";
import { addVariableSources, scopeOf, type VariableSources } from "./flux/variables.js";
import { realPath } from "./inputs.js";
import { explainFailure, missingPaths } from "./kustomize/failure.js";
import { KUSTOMIZATION_FILE } from "./kustomize/files.js";
import { manifestsOf } from "./kustomize/output.js";
import { buildAll, findKustomize, type Kustomize, type Outcome } from "./kustomize/run.js";
import { filesOf, identityOf, mayFetch, targetOf, type Target } from "./kustomize/target.js";
import { mentions, readManifests } from "./read.js";
import type { Repository } from "./repository.js";
import { failureAt, originOf } from "./origins.js";
import { textAt } from "../base/values.js";
import type { Failure, Manifest, Unchecked } from "./types.js";
import { asApplied } from "./unknowns.js";

export interface BuildOptions {
  cwd?: string | undefined;
  offline?: boolean | undefined;
  /** Values of Flux's variables. They win over the repository's. */
  var?: Record<string, string | null> | undefined;
}

const NEEDS_PLUGIN = /--enable-helm|external plugins disabled|unable to (find|load) plugin|--enable-alpha-plugins/;

/** Builds a repository. What a Flux Kustomization applies shows only once that is built, so it goes in waves. */
export class Builds {
  /** The files that builds read, which are not to be judged alone. */
  readonly consumed = new Set<string>();
  readonly unusedComponents: string[] = [];
  private readonly repository: Repository;
  private readonly options: BuildOptions;
  private readonly outputs = new Map<Target, Manifest[]>();
  private readonly problems: (Failure | Unchecked)[] = [];
  private readonly sources: VariableSources = new Map();
  private readonly paths: FluxPaths;
  /** The Flux Kustomizations as the inputs have them, with the path of each one's file. */
  private readonly written = new Map<Manifest, string>();
  private readonly roots: Target[];
  private readonly identities = new Set<string>();
  private readonly tried = new Set<string>();
  private readonly built = new Set<string>();
  private readonly lost: Manifest[] = [];
  private readonly sourcesFound = new Set<string>();
  private kustomize: Kustomize | undefined;

  constructor(repository: Repository, options: BuildOptions) {
    this.repository = repository;
    this.options = options;
    const listed = [...repository.listed];
    const folders = new Set(listed.filter(([path]) => KUSTOMIZATION_FILE.test(path)).map(([path]) => dirname(path)));
    this.roots = [...folders].map((folder) => targetOf(repository, folder)).filter(({ root }) => root);
    const parts = new Set(
      this.roots.flatMap(
        ({ root }) => root?.entries.filter(({ role }) => role !== "resource").map(({ path }) => path) ?? [],
      ),
    );
    const flux = listed.flatMap(([path, file]) => {
      const isFlux =
        !parts.has(path) &&
        mentions(file, "kustomize.toolkit.fluxcd.io/v", "source.extensions.fluxcd.io/", "GitRepository");
      const manifests = isFlux ? this.manifestsAt([path]) : [];
      for (const manifest of manifests.filter(isFluxKustomization)) this.written.set(manifest, path);
      return manifests;
    });
    this.paths = new FluxPaths(repository, flux, options.cwd);
  }

  async run(): Promise<(Manifest | Failure | Unchecked)[]> {
    if (this.roots.length + this.written.size === 0) return [];
    this.kustomize = findKustomize();
    const used = new Set(this.roots.flatMap((target) => filesOf(target).filter((path) => path !== target.root?.file)));
    const waiting = new Map(
      [...this.written].flatMap(([flux, file]) => this.follow(flux, false).map((target) => [target, file] as const)),
    );
    const claimed = new Set([...waiting.keys()].flatMap(filesOf));
    if (this.written.size > 0) {
      const loose = [...this.repository.listed].filter(
        ([path, file]) => !used.has(path) && !claimed.has(path) && mentions(file, "ConfigMap", "Secret"),
      );
      addVariableSources(this.sources, this.applied(this.manifestsAt(loose.map(([path]) => path))));
    }
    for (const [flux, file] of this.written) if (!used.has(file) && !claimed.has(file)) this.follow(flux, true);

    for (let next = this.next(waiting, used); next.length > 0; next = this.next(waiting, used)) {
      while (next.length > 0) next = await this.wave(next);
    }
    for (const target of this.roots.filter(
      ({ root }) => root?.isComponent && !this.consumed.has(root.file) && this.kustomize,
    )) {
      this.unusedComponents.push(target.folder);
      for (const path of filesOf(target)) if (!this.tried.has(path)) this.consumed.add(path);
    }
    const objects = [...this.outputs].flatMap(([{ flux }, manifests]) => {
      const scope = scopeOf(flux, this.sources, this.options.var ?? {});
      return manifests.map((manifest) => asApplied(manifest, scope));
    });
    return [...this.problems, ...this.lost.map((flux) => this.explainLost(flux)), ...objects];
  }

  /**
   * What nothing else will lead to. A folder that a Flux Kustomization applies waits for it, so as to be built with
   * its settings. If the build that holds that Flux Kustomization has failed, it is taken as it is written.
   */
  private next(waiting: Map<Target, string>, used: Set<string>): Target[] {
    for (const [target, file] of waiting) if (this.built.has(file)) waiting.delete(target);
    const claimants = new Map<string, Target[]>();
    for (const target of waiting.keys()) {
      if (this.tried.has(target.folder)) continue;
      for (const path of filesOf(target)) if (!claimants.get(path)?.push(target)) claimants.set(path, [target]);
    }
    const untried = this.roots.filter(({ root }) => root && !root.isComponent && !this.tried.has(root.file));
    const topmost = untried.filter(({ root }) => root && !used.has(root.file) && !claimants.has(root.file));
    // `flux bootstrap` writes one that applies the very folder that holds it.
    const isEntry = (target: Target, file: string): boolean => claimants.get(file)?.includes(target) ?? !used.has(file);
    const flux = [...waiting].filter(([target, file]) => isEntry(target, file)).map(([target]) => target);
    let next = [...topmost, ...flux];
    if (next.length === 0) next = [...waiting.keys()].filter(({ folder }) => !this.tried.has(folder));
    // Kustomizations that use each other in a circle have no top.
    if (next.length === 0) next = untried.slice(0, 1);
    for (const target of next) waiting.delete(target);
    return next;
  }

  /** Builds some targets, and gives those that their Flux Kustomizations lead to. */
  private async wave(targets: Target[]): Promise<Target[]> {
    const fresh = targets.filter((target) => this.identities.size < this.identities.add(identityOf(target)).size);
    const ready = fresh.filter((target) => this.isReady(target));
    const outcomes =
      this.kustomize && ready.length > 0
        ? await buildAll(this.kustomize, ready, this.repository, (target, outcome) => this.read(target, outcome))
        : undefined;
    const applied = ready.flatMap((target) => {
      const outcome = outcomes?.get(target) ?? { complaint: "" };
      if (Array.isArray(outcome)) return this.succeed(target, outcome);
      if (NEEDS_PLUGIN.test(outcome.complaint)) this.giveUp(target, "needs a kustomize plugin or its Helm support");
      else this.fail(target, explainFailure(target, outcome.complaint, this.repository));
      return [];
    });
    addVariableSources(this.sources, applied);
    return applied.filter(isFluxKustomization).flatMap((flux) => this.follow(flux, true));
  }

  private isReady(target: Target): boolean {
    this.tried.add(target.folder);
    // Where Flux made the kustomization up, each part of it can still be built alone.
    if (target.root) for (const path of filesOf(target)) this.tried.add(path);
    const missing = missingPaths(target, this.repository);
    if (!this.kustomize) this.giveUp(target, "needs kustomize or kubectl");
    else if (missing.length > 0) this.fail(target, missing);
    else if (this.options.offline && mayFetch(target, this.repository))
      this.giveUp(target, "has a remote base, and --offline is set");
    else return true;
    return false;
  }

  private read(target: Target, outcome: Outcome): Manifest[] | { complaint: string } {
    try {
      return "text" in outcome ? manifestsOf(target, outcome.text, outcome.home, this.repository) : outcome;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { complaint: `its output cannot be read: ${error.problem}` };
    }
  }

  private succeed(target: Target, manifests: Manifest[]): Manifest[] {
    this.outputs.set(target, manifests);
    for (const path of filesOf(target)) for (const set of [this.consumed, this.tried, this.built]) set.add(path);
    return this.applied(
      manifests.filter(({ kind }) => ["Kustomization", "ConfigMap", "Secret"].includes(kind)),
      target.flux,
    );
  }

  private fail(target: Target, failures: Failure[]): void {
    this.problems.push(...failures);
    if (!target.root) return;
    for (const path of filesOf(target)) this.consumed.add(path);
    // A path that leads nowhere was most likely meant for one of the files beside it.
    const folders = new Set(target.entries.filter(({ found }) => found === "nothing").map(({ path }) => dirname(path)));
    for (const path of folders.size > 0 ? this.repository.listed.keys() : [])
      if (folders.has(dirname(path))) this.consumed.add(path);
  }

  private giveUp({ root, flux }: Target, why: string): void {
    const file = root ? this.repository.nameOf(root.file) : (flux?.document.file ?? "");
    this.problems.push({ file, status: "unsupported", cause: `kustomization that ${why}` });
  }

  /** The target of a Flux Kustomization. `isDeployed` is false for one that a build may yet change. */
  private follow(flux: Manifest, isDeployed: boolean): Target[] {
    const { repository, paths } = this;
    const folder = paths.folderOf(flux);
    // To name one file is to ask about that file.
    const isNamed = !flux.build && repository.listed.get(realPath(resolve(flux.document.file)))?.explicit;
    if (isNamed && !(folder && paths.isAmongInputs(folder) && repository.listed.size > 1)) return [];
    if (!folder && isDeployed && !repository.isIgnored(resolve(flux.document.file))) this.lost.push(flux);
    if (!folder || repository.isIgnored(repository.kustomizationIn(folder)?.file ?? folder)) return [];
    this.sourcesFound.add(paths.sourceOf(flux)?.source ?? "");
    return [targetOf(repository, folder, flux)];
  }

  /** A path that is not found is a mistake only when others of the same source were. */
  private explainLost(flux: Manifest): Failure | Unchecked {
    const path = textAt(flux.object, "spec", "path");
    const found = this.paths.sourceOf(flux);
    if (path.includes("${") || !found || found.path === "/" || !this.sourcesFound.has(found.source)) {
      const why = path.includes("${")
        ? "has an unknown variable in its path"
        : "has a path that is not in this repository";
      return { file: flux.document.file, status: "unsupported", cause: `Flux Kustomization that ${why}` };
    }
    return failureAt(
      originOf(flux, ["spec", "path"]),
      `Kustomization ${flux.name} applies ${JSON.stringify(path)}, which is not a folder of this repository`,
    );
  }

  private applied(manifests: Manifest[], flux?: Manifest): Manifest[] {
    const scope = scopeOf(flux, this.sources, this.options.var ?? {});
    return manifests.map((manifest) => asApplied(manifest, scope)).filter((manifest) => "object" in manifest);
  }

  private manifestsAt(paths: string[]): Manifest[] {
    const manifests = [...readManifests(paths.flatMap((path) => this.repository.listed.get(path) ?? []))];
    return manifests.filter((manifest): manifest is Manifest => !(manifest instanceof InputError));
  }
}

import { relative } from "node:path";
import { once } from "../../runtime/once.js";
import { allFinished } from "../base/limiter.js";
import { distinctBy } from "../base/lists.js";
import { pathOf } from "../sources/read.js";
import type { SourceFile } from "../sources/types.js";
import type { BuiltInputs } from "./builds.js";
import { ClusterNames } from "./clusters.js";
import type { Tools } from "./deployer.js";
import type { DeployOptions } from "./options.js";
import { openInputs, type Checkout, type Inputs } from "./inputs.js";
import { KUSTOMIZATION_FILE, patchFiles } from "./kustomize/files.js";
import { mentions, outcomesIn, outcomesOfFile } from "./read.js";
import { Repository } from "./repository.js";
import { isManifest, type Manifest, type Outcome } from "./types.js";
import { filledIn, withGiven } from "./variables/index.js";

/** What some inputs would put in a cluster. */
export class Deployed {
  /** The files that no build reads. They may be large, so they are read only as they are iterated. */
  readonly files: SourceFile[];
  /** How many kustomizations and charts were built. */
  readonly builds: number;
  readonly builtFiles: number;
  /** Whether some objects are lacking because a build has failed or is beyond crd-gen. */
  readonly isPartial: boolean;
  /** What became of all other files. */
  readonly others: Outcome[];
  /** The entry that leads to each file that a build reads. An entry is a file that none reads. */
  readonly entries: Map<string, string>;
  /** The entry that leads to an object, from the top of its repository. */
  readonly entryOf: (manifest: Manifest) => string;
  private readonly asSent: BuiltInputs["asSent"];
  private isPatch: ((file: SourceFile) => boolean) | undefined;
  private held: Outcome[] | undefined;

  constructor({ loose, outcomes, asSent, builtFiles = 0, entries = new Map() }: BuiltInputs, inputs?: Inputs) {
    const paths = once(
      () =>
        new Map([...(inputs?.files ?? [])].map(([file, { top }]) => [file.name, relative(top, pathOf(file) ?? top)])),
    );
    this.entryOf = ({ build, document }) => build?.entry ?? paths().get(document.file) ?? "";
    this.entries = entries;
    this.builtFiles = builtFiles;
    this.files = loose;
    this.asSent = asSent;
    this.others = outcomes;
    this.builds = new Set(outcomes.filter(isManifest).map(({ build }) => build)).size;
    this.isPartial = outcomes.some((each) => "error" in each || ("status" in each && each.status === "unsupported"));
  }

  /** Every object, one at a time, and what became of each document that is none. */
  *outcomes(): Generator<Outcome, void> {
    yield* this.others.filter((outcome) => !isManifest(outcome));
    if (this.held) yield* this.held;
    else for (const file of this.files) yield* this.outcomesOf(file);
    yield* this.others.filter(isManifest);
  }

  private *outcomesOf(file: SourceFile): Generator<Outcome, void> {
    this.isPatch ??= patchFiles(this.files);
    for (const outcome of outcomesOfFile(file, this.isPatch(file)))
      yield isManifest(outcome) ? this.asSent(outcome, file) : outcome;
  }

  /** Every object at once. They are kept, so that no file is read again. */
  manifests(): Manifest[] {
    this.held ??= this.files.flatMap((file) => [...this.outcomesOf(file)]);
    return [...this.held, ...this.others].filter(isManifest);
  }

  /** The entry that leads to an object in another version of the repository, if in this one nothing leads to its own. */
  readerIn(other: Deployed, manifest: Manifest): string | undefined {
    const entry = this.entryOf(manifest);
    return this.entries.has(entry) ? undefined : other.entries.get(entry);
  }

  /** The objects of a kind. */
  ofKind(kind: string): Manifest[] {
    return this.select([kind], (manifest) => manifest.kind === kind);
  }

  /** The objects that pass a test, which none can that lacks all of some words. Only the files with one are parsed. */
  select(words: string[], test: (manifest: Manifest) => boolean): Manifest[] {
    const loose = this.files.flatMap((file) => (mentions(file, ...words) ? [...this.outcomesOf(file)] : []));
    return [...loose, ...this.others].filter(isManifest).filter(test);
  }

  /** The objects of the files, with their variables still in them. Throws `InputError` for one that cannot be read. */
  written(): Manifest[] {
    return [...outcomesIn(this.files)].flatMap((outcome) => {
      if ("error" in outcome) throw outcome.error;
      return isManifest(outcome) ? outcome : [];
    });
  }
}

/** Some files that lie in no repository, of which nothing is built. */
export function asWritten(files: SourceFile[], options: DeployOptions, outcomes: Outcome[] = []): Deployed {
  const scope = withGiven(undefined, options.var);
  return new Deployed({ loose: files, outcomes, asSent: (manifest) => filledIn(manifest, scope) });
}

/** One side of a run: some inputs, as they are or as a commit has them. */
export interface Side {
  inputs: string[];
  options: DeployOptions;
  checkout?: Checkout | undefined;
}

/** Opens some inputs, and builds all that they call for. */
export async function openDeployed(inputs: string[], options: DeployOptions): Promise<Deployed> {
  return withDeployed([{ inputs, options }], ([deployed]) => Promise.resolve(deployed as Deployed));
}

/** The same for several sides, which share what is fetched and built. A manifest's `renderings` works only within `use`. */
export async function withDeployed<Result>(
  sides: Side[],
  use: (deployed: Deployed[]) => Promise<Result>,
): Promise<Result> {
  const opened: [Inputs, DeployOptions][] = [];
  const former: string[] = [];
  // The commits come last, and say which inputs a change may have removed.
  for (const { inputs, options, checkout } of sides.toReversed()) {
    const side = await openInputs(inputs, options, checkout, former);
    if (checkout) former.push(...side.present);
    opened.unshift([side, options]);
  }
  if (!opened.some(([inputs]) => callsForBuilds(inputs)))
    return use(opened.map(([inputs, options]) => unbuilt(inputs, options)));
  const { buildInputs, withTools } = await import("./builds.js");
  return withTools(sides[0]?.options ?? {}, async (tools: Tools) => {
    const built = opened.map(async ([inputs, options]) =>
      deployedOf(inputs, await buildInputs(inputs, options, tools)),
    );
    return use(await allFinished(built));
  });
}

/** Opens some inputs, and builds no kustomization. A chart stands for the files that it renders. */
export async function openUnbuilt(names: string[], options: DeployOptions): Promise<Deployed> {
  const inputs = await openInputs(names, { ...options, unbuilt: false });
  const built = callsForBuilds(inputs) ? await (await import("./builds.js")).buildInputs(inputs, options) : undefined;
  return built ? deployedOf(inputs, built) : unbuilt(inputs, options);
}

function callsForBuilds({ files }: Inputs): boolean {
  return [...files.keys()].some(
    (file) =>
      KUSTOMIZATION_FILE.test(file.name) ||
      file.name.endsWith("Chart.yaml") ||
      mentions(file, "${", ".fluxcd.io/", "argoproj.io/"),
  );
}

function unbuilt(inputs: Inputs, options: DeployOptions): Deployed {
  const [clusters, scope] = [new ClusterNames(), withGiven(undefined, options.var)];
  const asSent = (manifest: Manifest, file: SourceFile): Outcome =>
    filledIn(clusters.placed(manifest, inputs.files.get(file) as Repository), scope);
  return deployedOf(inputs, { outcomes: [], loose: [...inputs.files.keys()], asSent });
}

function deployedOf(inputs: Inputs, built: BuiltInputs): Deployed {
  const { others, isIgnored } = inputs;
  const loose = new Set(built.loose.map(({ name }) => name));
  const isWanted = (outcome: Outcome): boolean => {
    if (isManifest(outcome)) return !isIgnored(outcome.document.file);
    // A file that is judged alone reports itself.
    return !("error" in outcome && outcome.reason === "Unreadable" && loose.has(outcome.error.details.file ?? ""));
  };
  // Several builds may fail on one file.
  const keyOf = (outcome: Outcome): unknown =>
    "error" in outcome ? JSON.stringify([outcome.error.problem, outcome.error.details]) : outcome;
  return new Deployed(
    { ...built, outcomes: [...others, ...distinctBy(built.outcomes.filter(isWanted), keyOf)] },
    inputs,
  );
}

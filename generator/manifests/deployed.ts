import { basename, dirname } from "node:path";
import { InputError } from "../base/errors.js";
import type { SchemaSetOptions } from "../pipeline/schema-set.js";
import { distinctBy } from "../base/lists.js";
import { resolveSources } from "../sources/index.js";
import type { SourceFile } from "../sources/types.js";
import { Builds, type BuildOptions } from "./builds.js";
import { scopeOf } from "./flux/variables.js";
import { openInputs, pathOf, upwards, type InputOptions } from "./inputs.js";
import { mentions, readManifests } from "./read.js";
import { Repository } from "./repository.js";
import { isManifest, type Failure, type Manifest, type Outcome } from "./types.js";
import { asApplied } from "./unknowns.js";

export interface DeployOptions extends InputOptions, BuildOptions, Pick<SchemaSetOptions, "kubernetesVersion"> {
  /** Files of schemas, so that Helm can be told of their kinds. */
  schemaFiles?: SourceFile[] | undefined;
}

/** What some inputs would put in a cluster. */
export class Deployed {
  /** The files that no build reads. They may be large, so they are read only as they are iterated. */
  readonly files: SourceFile[];
  /** How many kustomizations and charts were built. */
  readonly builds: number;
  /** Whether some objects are lacking, as when a build has failed. */
  readonly isPartial: boolean;
  private readonly others: Outcome[];
  private readonly apply: (manifest: Manifest) => Outcome;

  /** `apply` turns what a file says into what is sent. `others` is what became of all other files. */
  constructor(files: SourceFile[], apply: (manifest: Manifest) => Outcome, others: Outcome[] = []) {
    this.files = files;
    this.apply = apply;
    this.others = others;
    this.builds = new Set(others.filter(isManifest).map(({ build }) => build)).size;
    this.isPartial = others.some((each) => "error" in each || ("status" in each && each.status === "unsupported"));
  }

  /** Every object, one at a time, and what became of each document that is none. */
  *outcomes(): Generator<Outcome, void> {
    yield* this.others.filter((outcome) => !isManifest(outcome));
    for (const outcome of outcomesIn(this.files)) yield isManifest(outcome) ? this.apply(outcome) : outcome;
    yield* this.others.filter(isManifest);
  }

  /** The objects of some kinds. Only the files that mention one are parsed. */
  ofKinds(...kinds: string[]): Manifest[] {
    return this.select(kinds, ({ kind }) => kinds.includes(kind));
  }

  /** The objects that pass a test, which none can that lacks all of some words. */
  select(words: string[], test: (manifest: Manifest) => boolean): Manifest[] {
    const loose = [...outcomesIn(this.files.filter((file) => mentions(file, ...words)))].filter(isManifest);
    return [...loose.map(this.apply), ...this.others].filter(isManifest).filter(test);
  }

  /** The objects of the files, with their variables still in them. Throws `InputError` for one that cannot be read. */
  written(): Manifest[] {
    return [...outcomesIn(this.files)].flatMap((outcome) => {
      if ("error" in outcome) throw outcome.error;
      return isManifest(outcome) ? outcome : [];
    });
  }
}

function* outcomesIn(files: SourceFile[]): Generator<Outcome, void> {
  const skipped: Outcome[] = [];
  for (const each of readManifests(files, (cause) => skipped.push({ status: "skipped", cause }))) {
    yield* skipped.splice(0);
    yield each instanceof InputError ? { reason: "Unreadable", error: each } : each;
  }
  yield* skipped;
}

/** Some files, of which nothing is built. */
export function asWritten(files: SourceFile[], options: DeployOptions, others?: Outcome[]): Deployed {
  const scope = scopeOf(undefined, new Map(), options.var ?? {});
  return new Deployed(files, (manifest) => asApplied(manifest, scope), others);
}

export async function openAsWritten(inputs: string[] | SourceFile[], options: DeployOptions): Promise<Deployed> {
  const named = await resolveSources(
    inputs.filter((input) => typeof input === "string"),
    options,
  );
  return asWritten([...named, ...inputs.filter((input) => typeof input !== "string")], options);
}

/** Opens the inputs, builds their kustomizations and renders their charts. */
export async function openDeployed(inputs: string[], options: DeployOptions): Promise<Deployed> {
  const schemas = options.schemaFiles ?? [];
  const opened = await openInputs(inputs, options);
  const paths = new Map(opened.files.map((file) => [file, pathOf(file) ?? ""]));
  const chartFolders = new Set([...paths.values()].filter((path) => basename(path) === "Chart.yaml").map(dirname));
  // A glob finds a chart's templates and subcharts too.
  const chartOf = (path: string): string | undefined =>
    chartFolders.size > 0 ? [...upwards(path)].findLast((folder) => chartFolders.has(folder)) : undefined;
  const charts = [...paths.values()].filter(
    (path) => basename(path) === "Chart.yaml" && chartOf(path) === dirname(path),
  );
  const outsideCharts = opened.files.filter((file) => !chartOf(paths.get(file) ?? ""));

  const builds = new Builds(new Repository({ ...opened, files: outsideCharts }), options);
  let found = await builds.run();
  const files = outsideCharts.filter((file) => !builds.consumed.has(paths.get(file) ?? ""));
  if (charts.length > 0) {
    const { renderCharts } = await import("./charts.js");
    const others = { files, built: found.filter((item) => "object" in item), schemas };
    found = found.concat(await renderCharts(charts, new Repository(opened), others, options));
  }

  const objects = found.filter((item) => "object" in item);
  const built = objects.filter(({ document }) => !opened.isIgnored(document.file));
  const loose = new Set(files.map(({ name }) => name));
  // A file that is judged alone reports itself.
  const failures = found
    .filter((item) => "error" in item)
    .filter(({ reason, error }) => reason !== "Unreadable" || !loose.has(error.details.file ?? ""));
  return asWritten(files, options, [
    ...opened.ignored.map(({ name }): Outcome => ({ status: "skipped", cause: "ignored file", file: name })),
    ...builds.unusedComponents.map((): Outcome => ({ status: "skipped", cause: "unused component" })),
    ...distinctBy(
      [...opened.unopened.map((error): Failure => ({ reason: "Unreadable", error })), ...failures],
      ({ error }) => JSON.stringify([error.problem, error.details]),
    ),
    ...found.filter((item) => "status" in item),
    ...built,
  ]);
}

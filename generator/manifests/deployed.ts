import { basename, dirname } from "node:path";
import { InputError } from "../base/errors.js";
import type { SchemaSetOptions } from "../pipeline/schema-set.js";
import type { SourceFile } from "../sources/types.js";
import { Builds, type BuildOptions } from "./builds.js";
import { scopeOf } from "./flux/variables.js";
import { openInputs, pathOf, upwards, type InputOptions } from "./inputs.js";
import { KUSTOMIZATION_FILE } from "./kustomize/files.js";
import { readManifests } from "./read.js";
import { Repository } from "./repository.js";
import type { Failure, Manifest, Unbuilt } from "./types.js";
import { asApplied } from "./unknowns.js";

export interface DeployOptions extends InputOptions, BuildOptions, Pick<SchemaSetOptions, "kubernetesVersion"> {}

/** What some inputs would put in a cluster. */
export interface Deployed {
  /** The files that no build reads. They may be large, so they are read only as they are iterated. */
  files: SourceFile[];
  /** What kustomize and Helm made. */
  built: Manifest[];
  failures: Failure[];
  unbuilt: Unbuilt[];
  /** What was passed over, an entry for each. */
  skipped: string[];
  /** How many kustomizations and charts were built. */
  builds: number;
  variables: Record<string, string>;
}

/** Opens the inputs, builds their kustomizations and renders their charts. Helm is told of the kinds in `schemas`. */
export async function openDeployed(inputs: string[], options: DeployOptions, schemas: SourceFile[]): Promise<Deployed> {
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
  const unpacked = files.filter((file) => !paths.get(file) && KUSTOMIZATION_FILE.test(file.name));
  return {
    files,
    built,
    failures: distinct(
      [...opened.unopened.map((error): Failure => ({ reason: "Unreadable", error })), ...failures],
      ({ error }) => error.message,
    ),
    unbuilt: distinct(
      [
        ...found.filter((item) => "why" in item),
        ...unpacked.map(({ name }): Unbuilt => ({
          file: name,
          what: "kustomization",
          why: "is not in a local folder",
        })),
      ],
      ({ file, why }) => `${file}: ${why}`,
    ),
    skipped: [...opened.ignored.map(() => "ignored file"), ...builds.unusedComponents.map(() => "unused component")],
    builds: new Set(built.map(({ build }) => build)).size,
    variables: options.var ?? {},
  };
}

/** Every object, one at a time, with a failure in the place of whatever cannot be read or built. */
export function* objectsOf(deployed: Deployed, onSkip?: (what: string) => void): Generator<Manifest | Failure, void> {
  deployed.skipped.forEach((what) => onSkip?.(what));
  yield* deployed.failures;
  const scope = scopeOf(undefined, new Map(), deployed.variables);
  for (const manifest of readManifests(deployed.files, onSkip)) {
    yield manifest instanceof InputError ? { reason: "Unreadable", error: manifest } : asApplied(manifest, scope);
  }
  yield* deployed.built;
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

import { basename, dirname, join } from "node:path";
import { InputError } from "../../base/errors.js";
import { apiVersionOf } from "../../model/query.js";
import { SchemaSet, type SchemaSetOptions } from "../../pipeline/schema-set.js";
import { readFolder } from "../../sources/folder.js";
import type { SourceFile, SourceOptions } from "../../sources/types.js";
import { Builds, type BuildOptions } from "./builds.js";
import { definitionsAmong } from "./definitions.js";
import { scopeOf } from "./flux/variables.js";
import { openInputs, pathOf, upwards, type InputOptions } from "./inputs.js";
import { KUSTOMIZATION_FILE } from "./kustomize/files.js";
import { inParallel } from "./parallel.js";
import { readManifests } from "./read.js";
import { Repository, sortOf } from "./repository.js";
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
  const found = await builds.run();
  const files = outsideCharts.filter((file) => !builds.consumed.has(paths.get(file) ?? ""));
  if (charts.length > 0) {
    const { renderChart } = await import("./charts.js");
    const repository = new Repository(opened);
    // Helm installs a chart's crds/ before it renders the templates.
    const crds = charts.map((path) => join(dirname(path), "crds")).filter((path) => sortOf(path) === "folder");
    const own = await Promise.all(
      crds.map((path) => readFolder({ path, name: path }, { name: path }, { unbuilt: true })),
    );
    const overrides = definitionsAmong(
      [...files, ...own.flat()],
      found.filter((item) => "object" in item),
    );
    const told = {
      ...options,
      capabilities: capabilitiesOf(new SchemaSet(schemas, { kubernetesVersion: options.kubernetesVersion, overrides })),
    };
    for (const items of await inParallel(charts, (path) => renderChart(path, repository, told)))
      items.forEach((item) => found.push(item));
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

function capabilitiesOf(schemas: SchemaSet): SourceOptions["capabilities"] {
  const kinds = schemas.known().filter(({ flavor }) => flavor !== "plain");
  const apiVersions = new Set(kinds.flatMap((kind) => [apiVersionOf(kind), `${apiVersionOf(kind)}/${kind.kind}`]));
  return { kubeVersion: `${schemas.release()}.0`, apiVersions: [...apiVersions] };
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

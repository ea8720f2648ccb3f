// A chart as Helm needs it: read from the repository, and with every subchart that it lists.
import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../../base/errors.js";
import { cached } from "../../base/lists.js";
import { realPath } from "../../base/paths.js";
import {
  addFolder,
  missingDependencies,
  readChartFolder,
  type Chart,
  type Dependency,
} from "../../sources/helm/chart.js";
import { standInFor } from "../../sources/helm/program.js";
import { NoSuchChartError } from "../../sources/helm/fetch.js";
import type { BuildContext } from "../deployer.js";
import { JobEnd } from "../remote.js";
import { oncePerRepository, OUTSIDE_REPOSITORY, type Repository } from "../repository.js";

export const MAKES_SECRET = /kind["']?\s*:\s*["']?Secret\b/;

/** Where a chart's files are, when they are in a repository. */
export interface ChartHome {
  folder: string;
  repository: Repository;
}

export interface WholeChart {
  chart: Chart;
  /** Why each of the subcharts that are only stand-ins could not be had. That matters only where one is turned on. */
  absent: Map<string, InputError>;
}

const whole = new WeakMap<Chart, Promise<WholeChart>>();
const digests = new WeakMap<Chart, string>();

export const openLocalChart = oncePerRepository((repository, folder: string): Chart => {
  try {
    return readChartFolder({ path: folder, name: repository.nameOf(folder) }, ({ path, name }) => {
      if (!repository.holds(path))
        throw new InputError(`is a link to a file that ${OUTSIDE_REPOSITORY}`, { file: name });
    });
  } catch (error) {
    throw error instanceof InputError ? new JobEnd({ reason: "BuildFailed", error }) : error;
  }
});

/** As `helm dependency build` would leave a chart. */
export function withDependencies(
  chart: Chart,
  home: ChartHome | undefined | "",
  context: BuildContext,
  above: Chart[] = [],
): Promise<WholeChart> {
  const make = async (): Promise<WholeChart> => {
    const complete: WholeChart = { chart: { ...chart, files: new Map(chart.files) }, absent: new Map() };
    const subcharts = missingDependencies(chart).map(async (dependency) => {
      try {
        return await subchartOf(dependency, home || undefined, context, [...above, chart]);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        return { chart: standInFor(dependency), absent: new Map([[dependency.name, error]]) };
      }
    });
    for (const [index, subchart] of (await Promise.all(subcharts)).entries()) {
      addFolder(complete.chart, `charts/dependency-${index}`, subchart.chart);
      for (const [name, error] of subchart.absent) complete.absent.set(name, error);
    }
    return complete;
  };
  // Two charts that list each other would wait for each other's answer.
  return above.length > 0 ? make() : cached(whole, chart, make);
}

async function subchartOf(
  { name, version, repository }: Dependency,
  home: ChartHome | undefined,
  context: BuildContext,
  above: Chart[],
): Promise<WholeChart> {
  if (/^(https?|oci):\/\//.test(repository)) {
    return { chart: await context.tools.charts.fetch({ repository, name, version }), absent: new Map() };
  }
  const folder =
    home && repository.startsWith("file://") && realPath(resolve(home.folder, repository.slice("file://".length)));
  const refusal = (problem: string): InputError => new NoSuchChartError(problem, { file: `the subchart ${name}` });
  if (!home || !folder) throw refusal("is enabled, but missing in charts/; run `helm dependency build` first");
  if (!home.repository.holds(folder)) throw refusal(OUTSIDE_REPOSITORY);
  if (!existsSync(join(folder, "Chart.yaml"))) throw refusal(`is not at ${repository}`);
  const chart = openLocalChart(home.repository, folder);
  if (above.includes(chart)) throw refusal("depends on itself");
  return withDependencies(chart, { ...home, folder }, context, above);
}

/** Two charts with the same files have the same digest, wherever they were read. */
export function digestOfChart(chart: Chart): string {
  return cached(digests, chart, () =>
    hash("sha256", JSON.stringify([...chart.files].map(([path, bytes]) => `${path} ${hash("sha256", bytes)}`).sort())),
  );
}

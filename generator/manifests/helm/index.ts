import { basename, dirname, relative, sep } from "node:path";
import { upwards } from "../../base/paths.js";
import { textAt } from "../../base/values.js";
import { CHART_FOLDERS } from "../../sources/folder.js";
import { metadataOf } from "../../sources/helm/chart.js";
import { fileAt, namedPathOf } from "../../sources/named-path.js";
import { readWhole } from "../../sources/text.js";
import type { BuildContext, Deployer, Job, JobResult } from "../deployer.js";
import { untilEnd } from "../remote.js";
import type { Repository } from "../repository.js";
import { openLocalChart } from "./charts.js";
import { renderRelease } from "./release.js";
import { layerOfFlag, layerOfText, type ValuesLayer } from "./values.js";

/** Renders each chart that nothing installs, with `--values` and `--set`. */
export const helm: Deployer = {
  rootJobs(repository, context) {
    const files = [...repository.listed.keys()].filter((path) => basename(path) === "Chart.yaml");
    const folders = new Set(files.map(dirname));
    // A glob finds a chart's subcharts too.
    const isSubchart = (file: string): boolean =>
      [...upwards(dirname(file))].some(
        (folder) => folders.has(folder) && CHART_FOLDERS.includes(relative(folder, file).split(sep)[0] ?? ""),
      );
    return files
      .filter((file) => !isSubchart(file))
      .map((file): Job => {
        const run = (): Promise<JobResult> => untilEnd(() => renderAlone(dirname(file), repository, context));
        return { files: [file], waits: true, mayInstall: mayInstall(dirname(file), repository), run };
      });
  },
};

function mayInstall(folder: string, repository: Repository): boolean {
  try {
    return [...openLocalChart(repository, folder).files.values()].some((bytes) =>
      /apiVersion["']?: *["']?(argoproj|\w+\.toolkit\.fluxcd)\.io\/[^]*kind["']?: *["']?(Application|Kustomization|HelmRelease)/.test(
        bytes.toString(),
      ),
    );
  } catch {
    // Its job says what is wrong with it.
    return false;
  }
}

async function renderAlone(folder: string, repository: Repository, context: BuildContext): Promise<JobResult> {
  const chart = openLocalChart(repository, folder);
  const file = `${chart.name === "." ? "" : chart.name.replace(/(?<![:/])$/, "/")}Chart.yaml`;
  if (textAt(metadataOf(chart), "type") === "library")
    return { outcomes: [{ status: "skipped", cause: "library chart" }], consumed: [] };
  const result = await renderRelease(
    {
      name: "release",
      namespace: "default",
      chart,
      home: { folder, repository },
      values: givenValues(context),
      flags: ["--include-crds"],
      build: { name: chart.name, isHelmRelease: true },
      cluster: context.clusters.ofFolder(folder, repository.top),
    },
    context,
  );
  if (result.outcomes.length === 0)
    result.outcomes.push({ status: "unsupported", cause: "chart that renders nothing with these values", file });
  return result;
}

function givenValues({ options }: BuildContext): ValuesLayer[] {
  const { values = [], inlineValues, set = [] } = options;
  return [
    ...values
      .map((input) => fileAt(namedPathOf(input, options)))
      .map((file) => layerOfText(readWhole(file), file.name)),
    ...(inlineValues ? [layerOfText(JSON.stringify(inlineValues))] : []),
    ...set.map((pair) => ({
      ...layerOfFlag("--set", pair.replace(/=.*/s, ""), pair.replace(/^[^=]*=/, ""), () => undefined),
      flag: `--set=${pair}`,
    })),
  ];
}

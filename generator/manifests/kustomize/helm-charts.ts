// A kustomization's `helmCharts`. Each chart is put where kustomize looks first, so that it never pulls one itself.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { allFinished } from "../../base/limiter.js";
import { realPath } from "../../base/paths.js";
import { startsWith, textAt, valueAt } from "../../base/values.js";
import type { Chart } from "../../sources/helm/chart.js";
import { filesForHelm } from "../../sources/helm/program.js";
import type { BuildContext } from "../deployer.js";
import { openLocalChart, withDependencies } from "../helm/charts.js";
import { layerOfFile, type ValuesLayer } from "../helm/values.js";
import { withObject } from "../read.js";
import { failed, fetched, unchecked } from "../remote.js";
import { OUTSIDE_REPOSITORY } from "../repository.js";
import type { Cluster, FieldOrigin } from "../types.js";
import { fieldsMatching, type Kustomization } from "./kustomization.js";
import type { StagedBuild } from "./stage.js";
import type { KustomizeTarget } from "./target.js";

/** An entry of `helmCharts`, and the folders in which kustomize looks for its chart. Releases of it differ on which. */
interface ChartEntry {
  layer: Kustomization;
  origin: FieldOrigin;
  folders: string[];
}

export function chartEntriesOf({ layers }: KustomizeTarget): ChartEntry[] {
  return layers.flatMap((layer) => {
    const { document, folder } = layer;
    const home = resolve(folder, textAt(document?.value, "helmGlobals", "chartHome") || "charts");
    return fieldsMatching(document?.value, "helmCharts.*").flatMap((path) => {
      const [name = "", version] = ["name", "version"].map((key) => textAt(document?.value, ...path, key));
      return document
        ? { layer, origin: { document, path }, folders: [join(home, `${name}-${version}`, name), join(home, name)] }
        : [];
    });
  });
}

/** The `Chart.yaml` of each chart of the repository that a build renders. */
export function chartFilesOf(target: KustomizeTarget): string[] {
  return chartEntriesOf(target)
    .flatMap(({ folders }) => folders.map((folder) => realPath(join(folder, "Chart.yaml"))))
    .filter(existsSync);
}

/** Adds the charts to a staged build. It gives the flags that let kustomize render them, and their values. */
export async function stageCharts(
  target: KustomizeTarget,
  staged: StagedBuild,
  cluster: Cluster | undefined,
  context: BuildContext,
): Promise<{ flags: string[]; values: ValuesLayer[]; charts: Chart[] }> {
  const { repository } = target;
  const entries = chartEntriesOf(target);
  if (entries.length === 0) return { flags: [], values: [], charts: [] };
  const capabilities = context.capabilities({ cluster });
  const staging = entries.map(async ({ origin: { document, path }, folders }) => {
    const holder = withObject({ document }, { kind: "kustomization", ...(document.value as object) });
    const [name = "", repo = "", version = ""] = ["name", "repo", "version"].map((key) =>
      textAt(document.value, ...path, key),
    );
    if (!folders.every((folder) => repository.holds(folder)))
      throw failed(holder, path, `the build fails: its chart ${OUTSIDE_REPOSITORY}`);
    const local = folders.find((folder) => existsSync(join(folder, "Chart.yaml")));
    if (!local && !repo) {
      // It may be pulled into that folder before a build.
      if (context.options.offline)
        throw unchecked(holder, "unknowable", "Helm chart that is not in the cache, with --offline");
      throw failed(
        holder,
        path,
        `the build fails: the chart ${name} has no repo, and is not in ${repository.nameOf(folders[1] ?? "")}`,
      );
    }
    const opened = local
      ? openLocalChart(repository, realPath(local))
      : await fetched(holder, path, "Helm chart", () =>
          context.tools.charts.fetch({ repository: repo, name, version }),
        );
    const { chart, absent } = await withDependencies(opened, local && { folder: realPath(local), repository }, context);
    if (absent.size > 0)
      await fetched(holder, path, "Helm chart", () => Promise.reject([...absent.values()][0] as Error));
    for (const [file, content] of filesForHelm(chart, { offline: context.options.offline, capabilities })) {
      for (const folder of folders) staged.files.set(`${staged.placeOf(folder)}/${file}`, content);
    }
    return chart;
  });
  const charts = await allFinished(staging);

  const values = entries.flatMap(({ layer, origin: { document, path } }): ValuesLayer[] => [
    ...layer.entries
      .filter(({ origin, found }) => found === "file" && startsWith(origin.path, path))
      .map((file) => layerOfFile(file.path, repository)),
    {
      text: "",
      value: valueAt(document.value, [...path, "valuesInline"]),
      originAt: (at) => ({ document, path: [...path, "valuesInline", ...at] }),
    },
  ]);
  const flags = [
    "--enable-helm",
    `--helm-kube-version=${capabilities.kubeVersion}`,
    ...capabilities.apiVersions.map((id) => `--helm-api-versions=${id}`),
  ];
  return { flags, values, charts };
}

// A chart as a source of schemas.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../base/errors.js";
import { textAt, valueAt } from "../../base/values.js";
import type { SourceInfo } from "../../model/types.js";
import { fileAt, inside, type NamedPath, namedPathOf } from "../named-path.js";
import { withTemporaryFolder, writeTree } from "../scratch.js";
import { readWhole } from "../text.js";
import type { SourceFile, SourceOptions } from "../types.js";
import { addFolder, metadataOf, missingDependencies, readChartFolder, type Chart } from "./chart.js";
import { filesForHelm, runHelm, standInFor, type HelmOutput } from "./program.js";

type FolderReader = (folder: NamedPath, source: SourceInfo, options: SourceOptions) => Promise<SourceFile[]>;

/** The files in a chart's `crds/` and what its templates render, with those of its enabled subcharts. */
export async function readChart(
  folder: NamedPath,
  outer: SourceInfo,
  options: SourceOptions,
  readFolder: FolderReader,
): Promise<SourceFile[]> {
  const chart = readChartFolder(folder);
  const metadata = metadataOf(chart);
  const [name, version, license] = [["name"], ["version"], ["annotations", "artifacthub.io/license"]].map((path) =>
    textAt(metadata, ...path),
  );
  const source = { ...outer, ...(name && { name }), ...(version && { version }), ...(license && { license }) };

  // A library chart only lends helpers to others, and helm refuses to render it.
  if (textAt(metadata, "type") === "library") return [];
  const has = (entry: string): boolean => existsSync(join(folder.path, entry));
  if (!has("templates") && !has("charts") && !valueAt(metadata, ["dependencies"])) {
    return has("crds") ? readFolder(inside(folder, "crds"), source, options) : [];
  }

  const files = [...(await render(chart, options))].map(([path, rendered]): SourceFile => {
    const bytes = Buffer.from(rendered);
    const name = inside(folder, path).name + (/(^|\/)templates\//.test(path) ? " (rendered)" : "");
    return { name, content: { bytes }, size: bytes.length, explicit: false, source, fromHelm: true };
  });
  if (files.length > 0) return files;
  throw new InputError("the chart renders nothing", {
    file: folder.name,
    hint: "If a value turns its CRDs on, give it with --set or --values, or as `values` in crd-gen.yaml.",
  });
}

async function render(chart: Chart, options: SourceOptions): Promise<HelmOutput> {
  const { values = [], inlineValues = {}, set = [], capabilities } = options;
  for (const [index, dependency] of missingDependencies(chart).entries()) {
    addFolder(chart, `charts/stand-in-${index}`, standInFor(dependency));
  }
  const request = {
    release: "release",
    namespace: "default",
    values: [...values.map((input) => readWhole(fileAt(namedPathOf(input, options)))), JSON.stringify(inlineValues)],
    flags: ["--include-crds", ...set.map((pair) => `--set=${pair}`)],
    capabilities,
  };
  const output = await withTemporaryFolder((scratch) =>
    runHelm(chart, writeTree(scratch, filesForHelm(chart, options)), request, scratch),
  );
  if (output instanceof Map) return output;
  const { missingSubchart, text } = output;
  throw new InputError(
    `helm template failed: ${missingSubchart ? `the subchart ${missingSubchart} is enabled, but missing in charts/` : text}`,
    {
      file: chart.name,
      hint: "Give values with --set or --values. Fetch missing subcharts with `helm dependency build`.",
    },
  );
}

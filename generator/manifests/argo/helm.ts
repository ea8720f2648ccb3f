// A source of an Argo CD Application that Helm renders.
import { join, posix, resolve } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import type { Path } from "../../../runtime/result.js";
import { realPath, typeOfPath } from "../../base/paths.js";
import { listAt, mapAt, textAt, valueAt } from "../../base/values.js";
import type { Chart } from "../../sources/helm/chart.js";
import { readUrlBytes } from "../../sources/url.js";
import type { BuildContext, JobResult } from "../deployer.js";
import { placeholdersOf } from "../flux/variables.js";
import { openLocalChart, type ChartHome } from "../helm/charts.js";
import { renderRelease } from "../helm/release.js";
import { layerOfField, layerOfFile, layerOfFlag, layerOfText, type ValuesLayer } from "../helm/values.js";
import { originOf } from "../origins.js";
import { releaseNameOf } from "../release-names.js";
import { failed, fetched, unchecked } from "../remote.js";
import type { Repository } from "../repository.js";
import type { Manifest } from "../types.js";
import { withBuildEnvironment } from "./environment.js";
import { repositoryOf, revisionOf, type ApplicationSource } from "./sources.js";

/** Whether a source names a chart in a chart repository or a registry, and no path in git. */
export function isChartSource({ object }: Manifest, field: Path): boolean {
  return textAt(object, ...field, "chart") !== "" || textAt(object, ...field, "repoURL").startsWith("oci://");
}

/** `home` is the chart's folder, unless it is to be fetched. */
export async function renderHelmSource(
  source: ApplicationSource,
  home: ChartHome | undefined,
  own: Repository,
  context: BuildContext,
): Promise<JobResult> {
  const { application, field, build, cluster } = source;
  const settings = [...field, "helm"];
  const options = mapAt(application.object, ...settings);
  const chart = home ? openLocalChart(home.repository, home.folder) : await fetchChart(source, context);
  const filesAt = (path: Path, text: string): Promise<ValuesLayer[]> =>
    valuesFiles(source, [...settings, ...path], text, { chart, home }, own, context);

  const files = await Promise.all(
    listAt(options, "valueFiles").map((text, index) => filesAt(["valueFiles", index], String(text))),
  );
  const parameters = listAt(options, "parameters").map((parameter, index) => {
    const value = withBuildEnvironment(textAt(parameter, "value"), application, field);
    // Argo CD keeps a comma from starting another value, unless the whole is a list in braces.
    const text = /^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, "\\,");
    const flag = valueAt(parameter, ["forceString"]) === true ? "--set-string" : "--set";
    return layerOfFlag(flag, textAt(parameter, "name"), text, () =>
      originOf(application, [...settings, "parameters", index, "value"]),
    );
  });
  const fileParameters = await Promise.all(
    listAt(options, "fileParameters").map(async (parameter, index) => {
      const [file] = await filesAt(["fileParameters", index, "path"], textAt(parameter, "path"));
      const origin = originOf(application, [...settings, "fileParameters", index]);
      return layerOfFlag("--set-json", textAt(parameter, "name"), JSON.stringify(file?.text ?? ""), () => origin);
    }),
  );
  const inline = layerOfField(application, [...settings, options["valuesObject"] ? "valuesObject" : "values"]);
  const flag = (option: string, name: string): string[] => (options[option] === true ? [name] : []);
  return renderRelease(
    {
      name: releaseNameOf(application, field),
      namespace: textAt(options, "namespace") || build.namespace || "default",
      chart,
      home,
      values: [...files.flat(), inline, ...parameters, ...fileParameters],
      // Argo CD applies no test hook.
      flags: [
        "--skip-tests",
        ...(options["skipCrds"] === true ? [] : ["--include-crds"]),
        ...flag("skipSchemaValidation", "--skip-schema-validation"),
      ],
      build,
      cluster,
      installer: { manifest: application, field: [...field, home ? "path" : "chart"] },
      placeholders: placeholdersOf(application, field),
      capabilities: {
        kubeVersion: textAt(options, "kubeVersion"),
        apiVersions: listAt(options, "apiVersions").map(String),
      },
    },
    context,
  );
}

function fetchChart({ application, field }: ApplicationSource, context: BuildContext): Promise<Chart> {
  const [url = "", name] = ["repoURL", "chart"].map((key) =>
    textAt(application.object, ...field, key).replace(/\/+$/, ""),
  );
  const version = revisionOf(application, field);
  if ([url, name, version].join().includes("${"))
    throw unchecked(application, "unknowable", "Application whose source has an unknown variable");
  // A registry is written with no scheme and a chart's name, or as the chart's whole `oci://` URL.
  const reference = url.startsWith("oci://")
    ? { repository: url.replace(/\/[^/]*$/, ""), name: posix.basename(url) }
    : { repository: url.includes("://") ? url : `oci://${url}`, name: name ?? "" };
  const pin = version.startsWith("sha256:")
    ? { digest: version, version: "" }
    : { version: version === "HEAD" ? "" : version };
  return fetched(application, [...field, "chart"], "Helm chart", () =>
    context.tools.charts.fetch({ ...reference, ...pin }),
  );
}

/** The files that one entry of `valueFiles` stands for: in the chart's source, in another source by `$name/`, or at a URL. */
async function valuesFiles(
  { application, field, build }: ApplicationSource,
  entry: Path,
  written: string,
  { chart, home }: { chart: Chart; home: ChartHome | undefined },
  own: Repository,
  context: BuildContext,
): Promise<ValuesLayer[]> {
  if (/^https?:\/\//.test(written)) {
    const download = (): Promise<Buffer> =>
      context.tools.charts.once(written, () => readUrlBytes(written, context.options));
    return [layerOfText(String(await fetched(application, entry, "values file", download)))];
  }
  if (/^[\w+-]+:\/\//.test(written)) throw unchecked(application, "unsupported", "Application that needs a plugin");
  const [, name, rest = ""] = /^\$([\w-]+)\/(.*)/s.exec(written) ?? [];
  const lender = listAt(application.object, "spec", "sources").findIndex(
    (source) => name && textAt(source, "ref") === name,
  );
  const text = withBuildEnvironment(lender === -1 ? written : `/${rest}`, application, field);
  const repository =
    lender === -1
      ? home?.repository
      : await repositoryOf(application, ["spec", "sources", lender], [text, posix.dirname(text)], own, context);

  let layers: ValuesLayer[];
  if (repository) {
    const start = text.startsWith("/") ? repository.top : (home?.folder ?? repository.top);
    const glob = text.replace(/^\/+/, "");
    const paths =
      isDynamicPattern(glob) && repository.holds(resolve(start, glob)) ? globSync(glob, { cwd: start }).sort() : [glob];
    layers = paths
      .map((path) => realPath(join(start, path)))
      .filter((path) => repository.holds(path) && typeOfPath(path) === "file")
      .map((path) => layerOfFile(path, repository));
  } else {
    layers = [chart.files.get(posix.normalize(text))].flatMap((bytes) => (bytes ? layerOfText(bytes.toString()) : []));
  }
  if (layers.length > 0 || valueAt(application.object, [...field, "helm", "ignoreMissingValueFiles"]) === true)
    return layers;
  throw failed(
    application,
    entry,
    `${build.name} names the values file ${JSON.stringify(written)}, which is not in its repository`,
  );
}

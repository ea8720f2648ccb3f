// What a Flux HelmRelease installs.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Path } from "../../../runtime/result.js";
import { realPath, typeOfPath } from "../../base/paths.js";
import { listAt, textAt, valueAt } from "../../base/values.js";
import { isTemplate, unpackChart, type Chart } from "../../sources/helm/chart.js";
import type { ChartReference } from "../../sources/helm/fetch.js";
import { re2js } from "../../base/on-demand.js";
import { readSource } from "../../sources/read.js";
import type { BuildContext, Job, JobResult } from "../deployer.js";
import { openLocalChart, type ChartHome } from "../helm/charts.js";
import { renderRelease, type Release } from "../helm/release.js";
import { layerOfField, layerOfFile, layerOfFlag, layerOfText, type ValuesLayer } from "../helm/values.js";
import { transform } from "../kustomize/transform.js";
import { originOf, titleOf } from "../origins.js";
import { releaseNameOf } from "../release-names.js";
import { failed, fetched, fetchRepository, unchecked, untilEnd } from "../remote.js";
import type { Repository } from "../repository.js";
import { dataOf, joinSecrets, marksOf, textsIn } from "../secrets.js";
import { isManifest, type Manifest } from "../types.js";
import { withCommonMetadata } from "./common-metadata.js";
import { locate } from "./sources.js";
import { placeholdersOf } from "./variables.js";

/** A chart, and the values files of its own that take the place of its `values.yaml`. */
interface SourcedChart {
  chart: Chart;
  home?: ChartHome;
  defaults?: ValuesLayer[];
}

export function releaseJob(release: Manifest, repository: Repository, context: BuildContext): Job {
  const spec = ["spec", "chart", "spec"];
  const isInGit =
    valueAt(release.object, spec) && textAt(release.object, ...spec, "sourceRef", "kind") === "GitRepository";
  const folder = isInGit
    ? locate(release, [...spec, "sourceRef"], textAt(release.object, ...spec, "chart"), repository, context.known).here
        ?.folder
    : undefined;
  const files = folder ? [realPath(join(folder, "Chart.yaml"))] : [];
  const run = async (): Promise<JobResult> =>
    context.isIgnored(release)
      ? { outcomes: [], consumed: files }
      : untilEnd(() => install(release, repository, context), files);
  return { files, waits: true, run };
}

async function install(manifest: Manifest, repository: Repository, context: BuildContext): Promise<JobResult> {
  const { object } = manifest;
  const setting = (...path: string[]): unknown => valueAt(object, ["spec", ...path]);
  const field = ["spec", setting("chartRef") ? "chartRef" : "chart"];
  const namespace = textAt(object, "spec", "targetNamespace") || manifest.namespace;
  const { chart, home, defaults } = await chartOf(manifest, field, repository, context);
  const { values, ...known } = valuesOf(manifest, repository, context);
  const skipsCrds = setting("install", "crds") === "Skip" || setting("install", "skipCRDs") === true;
  const release: Release = {
    ...known,
    name: releaseNameOf(manifest),
    namespace: namespace || "default",
    chart: defaults ? { ...chart, files: new Map([...chart.files].filter(([path]) => path !== "values.yaml")) } : chart,
    home,
    values: [...(defaults ?? []), ...values],
    flags: [
      ...(skipsCrds ? [] : ["--include-crds"]),
      ...(setting("test", "enable") === true ? [] : ["--skip-tests"]),
      ...(setting("install", "disableHooks") === true ? ["--no-hooks"] : []),
      ...(setting("install", "disableSchemaValidation") === true ? ["--skip-schema-validation"] : []),
    ],
    build: {
      name: titleOf(manifest),
      isHelmRelease: true,
      namespace: namespace || undefined,
      appliesOnServer: setting("install", "serverSideApply") !== false,
    },
    cluster: context.clusters.ofFlux(manifest),
    installer: { manifest, field },
  };
  const { outcomes, ...result } = await renderRelease(release, context);
  // Post-renderers see neither hooks nor the files in crds/.
  const isRendered = ({ object, template = "" }: Manifest): boolean =>
    isTemplate(template) && !textAt(object, "metadata", "annotations", "helm.sh/hook");
  let rendered = outcomes.filter(isManifest).filter(isRendered);
  for (const index of listAt(object, "spec", "postRenderers").keys()) {
    rendered = await transform(rendered, manifest, ["spec", "postRenderers", index, "kustomize"], context);
  }
  return {
    ...result,
    outcomes: [
      ...outcomes.filter((each) => !isManifest(each) || !isRendered(each)),
      ...rendered.map((each) => withCommonMetadata(each, manifest)),
    ],
    consumed: [...result.consumed, ...(home ? [realPath(join(home.folder, "Chart.yaml"))] : [])],
  };
}

async function chartOf(
  release: Manifest,
  field: Path,
  repository: Repository,
  context: BuildContext,
): Promise<SourcedChart> {
  const find = (user: Manifest, reference: Path): Manifest => {
    const [kind = "", name = "", namespace] = ["kind", "name", "namespace"].map((key) =>
      textAt(user.object, ...reference, key),
    );
    const source = context.known.find(kind, name, namespace || user.namespace, user, repository);
    if (!source) throw unchecked(release, "unknowable", "Helm release whose source is not in the repository");
    return source;
  };
  const fetch = (reference: ChartReference): Promise<Chart> => {
    if (Object.values(reference).some((text) => String(text).includes("${")))
      throw unchecked(release, "unknowable", "Helm release whose chart has an unknown variable");
    // The source's own verdict says what is wrong with it.
    if (!/^(https?|oci):\/\//.test(reference.repository))
      throw unchecked(release, "unsupported", "Helm release whose source has no URL of a chart repository or registry");
    return fetched(release, field, "Helm chart", () => context.tools.charts.fetch(reference));
  };
  const kindOfRef = textAt(release.object, "spec", "chartRef", "kind");
  if (kindOfRef === "OCIRepository") return { chart: await fetch(ociReferenceOf(find(release, field))) };
  if (kindOfRef === "ExternalArtifact") return inRepository(release, release, field, "/", field, repository, context);

  const [holder, spec] = kindOfRef ? [find(release, field), ["spec"]] : [release, ["spec", "chart", "spec"]];
  const [name = "", version = ""] = ["chart", "version"].map((key) =>
    String((valueAt(holder.object, [...spec, key]) as string | undefined) ?? ""),
  );
  const reference = [...spec, "sourceRef"];
  const fromIndex = textAt(holder.object, ...reference, "kind") === "HelmRepository";
  const sourced = fromIndex
    ? {
        chart: await fetch({ repository: textAt(find(holder, reference).object, "spec", "url"), name, version }),
        top: undefined,
      }
    : await inRepository(release, holder, reference, name, [...spec, "chart"], repository, context);

  const files = listAt(holder.object, ...spec, "valuesFiles");
  const defaults = files.flatMap((file, index) => {
    const path = sourced.top && realPath(join(sourced.top.folder, posix.join("/", String(file))));
    const bytes = sourced.chart.files.get(posix.normalize(String(file)));
    if (path && sourced.top?.repository.holds(path) && typeOfPath(path) === "file")
      return layerOfFile(path, sourced.top.repository);
    if (!sourced.top && bytes) return layerOfText(bytes.toString());
    if (valueAt(holder.object, [...spec, "ignoreMissingValuesFiles"]) === true) return [];
    throw failed(
      holder,
      [...spec, "valuesFiles", index],
      `${titleOf(holder)} names the values file ${JSON.stringify(file)}, which does not exist`,
    );
  });
  return { ...sourced, ...(files.length > 0 && { defaults }) };
}

function ociReferenceOf({ object }: Manifest): ChartReference {
  const [digest, range = "", tag, filter] = ["digest", "semver", "tag", "semverFilter"].map((key) =>
    String((valueAt(object, ["spec", "ref", key]) as string | undefined) ?? ""),
  );
  const url = textAt(object, "spec", "url").replace(/\/+$/, "");
  const isWanted = filter ? (each: string): boolean => re2js().RE2JS.compile(filter).matcher(each).find() : undefined;
  return {
    repository: url.replace(/\/[^/]*$/, ""),
    name: posix.basename(url),
    version: range,
    digest: digest || undefined,
    tag: range ? undefined : tag || "latest",
    isWanted,
  };
}

/** A chart at a path of a git source. `top` is where the source's other paths start. */
async function inRepository(
  release: Manifest,
  holder: Manifest,
  reference: Path,
  path: string,
  field: Path,
  own: Repository,
  context: BuildContext,
): Promise<SourcedChart & { top: ChartHome }> {
  const { here, remote, path: fromTop } = locate(holder, reference, path, own, context.known);
  if (!here && !remote) throw unchecked(release, "unknowable", "Helm release whose source is not in the repository");
  const repository =
    here || !remote ? own : await fetched(holder, reference, "git repository", () => fetchRepository(remote, context));
  const top = { folder: here?.top ?? repository.top, repository };
  const folder = realPath(join(top.folder, fromTop, "."));
  if (repository.holds(folder) && folder.endsWith(".tgz") && existsSync(folder)) {
    const unpack = (): Promise<Chart> =>
      Promise.resolve(unpackChart(Buffer.from(readSource(repository.fileAt(folder))), repository.nameOf(folder)));
    return { top, chart: await fetched(holder, field, "Helm chart", unpack) };
  }
  if (repository.holds(folder) && existsSync(join(folder, "Chart.yaml")))
    return { top, chart: openLocalChart(repository, folder), home: { folder, repository } };
  if (path.includes("${")) throw unchecked(release, "unknowable", "Helm release whose chart has an unknown variable");
  const where = here ? "this repository" : repository.nameOf(repository.top);
  throw failed(holder, field, `${titleOf(holder)} installs ${JSON.stringify(path)}, which is not a chart of ${where}`);
}

/** Those of `valuesFrom` in order, and then `values`. One with a `targetPath` wins over both. */
function valuesOf(
  release: Manifest,
  repository: Repository,
  { known }: BuildContext,
): Pick<Release, "values" | "secrets" | "lacksValues" | "placeholders"> {
  const placeholders = placeholdersOf(release);
  let secrets: Release["secrets"];
  let lacksValues = false;
  const values = listAt(release.object, "spec", "valuesFrom").flatMap((reference, index): ValuesLayer[] => {
    const [kind = "", name = "", key, target] = ["kind", "name", "valuesKey", "targetPath"].map((field) =>
      textAt(reference, field),
    );
    const holder = known.find(kind, name, release.namespace, release, repository);
    const data = holder && dataOf(holder.object);
    const entry = data?.get(key || "values.yaml");
    if (holder && data?.size && !entry && valueAt(reference, ["optional"]) !== true) {
      throw failed(
        release,
        ["spec", "valuesFrom", index],
        `${titleOf(holder)} has no key ${JSON.stringify(key || "values.yaml")}`,
      );
    }
    // SOPS may have encrypted the whole text, or the file that a generator made it from.
    if (!holder || !entry || /ENC\[AES256_GCM/.test(entry.text)) {
      lacksValues = true;
      return [];
    }
    const path = [entry.field, key || "values.yaml"];
    const isQuoted = /^(".*"|'.*')$/s.test(entry.text);
    const text = isQuoted ? entry.text.slice(1, -1) : entry.text;
    const layer = target
      ? layerOfFlag(isQuoted ? "--set-string" : "--set", target, text, () => originOf(holder, path))
      : layerOfField(holder, path, entry.text);
    if (holder.unknowns?.length) placeholders.push(...textsIn(layer.value).filter((each) => each.includes("${")));
    secrets = joinSecrets(secrets, holder.secrets, kind === "Secret" ? marksOf(textsIn(layer.value)) : undefined);
    return [layer];
  });
  return { values: [...values, layerOfField(release, ["spec", "values"])], secrets, lacksValues, placeholders };
}

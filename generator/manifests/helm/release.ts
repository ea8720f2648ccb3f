// One run of Helm: a chart with some values, whoever asked for it.
import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fieldName } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { InputError } from "../../base/errors.js";
import { cached } from "../../base/lists.js";
import { leavesOf, textAt, valueAt } from "../../base/values.js";
import type { Document } from "../../documents/index.js";
import { documentsIn } from "../../documents/text.js";
import { isTemplate, metadataOf, templatesMatch, type Chart } from "../../sources/helm/chart.js";
import { filesForHelm, outwardSchemas, runHelm, type HelmError, type HelmOutput } from "../../sources/helm/program.js";
import { writeTree } from "../../sources/scratch.js";
import type { BuildContext, JobResult } from "../deployer.js";
import { failureAt, fileOrigin, originOf } from "../origins.js";
import { outcomeOf, withObject } from "../read.js";
import { fetched, needsProgram } from "../remote.js";
import { joinSecrets, masked, secretTextsIn, withSecretsMarked } from "../secrets.js";
import {
  isManifest,
  type Build,
  type Cluster,
  type FieldOrigin,
  type FieldQuery,
  type Manifest,
  type Outcome,
  type Secrets,
  type UnknownValue,
} from "../types.js";
import { expressionsIn } from "../variables/expressions.js";
import { unknownValuesIn } from "../variables/index.js";
import { digestOfChart, MAKES_SECRET, withDependencies, type ChartHome, type WholeChart } from "./charts.js";
import { renderingsOf, SALTED } from "./random.js";
import { placeInTemplate } from "./templates.js";
import { layerOfFile, originOfValue, traceValue, type ValuesLayer } from "./values.js";

export interface Release {
  name: string;
  namespace: string;
  chart: Chart;
  home: ChartHome | undefined;
  values: ValuesLayer[];
  flags: string[];
  build: Build;
  cluster: Cluster | undefined;
  /** The object that installs it, and the field of that which names the chart. Absent for a chart that is judged alone. */
  installer?: { manifest: Manifest; field: Path };
  /** Set when some of its values come from a Secret. */
  secrets?: Secrets | undefined;
  /** Set when some of its values are not in the repository. */
  lacksValues?: boolean;
  /** The texts among its values that stand for something unknown: a variable, or what is encrypted. */
  placeholders?: string[];
  /** What its installer tells Helm of the cluster, in the place of what is known. */
  capabilities?: { kubeVersion: string; apiVersions: string[] };
}

const parsed = new WeakMap<HelmOutput, [template: string, document: Document | InputError][]>();
const apiTests = new WeakMap<Chart, string>();

/** Throws `JobEnd` when the release cannot be rendered. */
export async function renderRelease(release: Release, context: BuildContext): Promise<JobResult> {
  const { chart, absent } = await withDependencies(release.chart, release.home, context);
  const templates = cached(apiTests, chart, () =>
    templatesMatch(chart, /APIVersions/) ? [...chart.files.values()].join("\n") : "",
  );
  // Helm is told only of the groups that the chart names, so that another's CRD is no reason to render it again.
  const capabilitiesNow = (): NonNullable<Release["capabilities"]> => {
    const { kubeVersion, apiVersions } = context.capabilities(release);
    const { apiVersions: stated = [], kubeVersion: statedVersion } = release.capabilities ?? {};
    const groups = new Map<string, boolean>();
    const isNamed = (group: string): boolean => cached(groups, group, () => templates.includes(group));
    return {
      kubeVersion: statedVersion || kubeVersion,
      apiVersions: [...apiVersions.filter((id) => isNamed(id.replace(/\/.*/, ""))), ...stated].sort(),
    };
  };
  const capabilities = capabilitiesNow();
  const isStale = (): boolean => capabilitiesNow().apiVersions.join() !== capabilities.apiVersions.join();
  const render = (salt: string): Promise<HelmOutput | HelmError> =>
    runOnce(release, chart, capabilities, salt, context);

  const output = await render("");
  const consumed = release.values.flatMap(({ path }) => path ?? []);
  // Helm names no values file in its error, and is given one that is not text as empty.
  const [error] = layersOf(release).flatMap((layer) =>
    output instanceof Map && layer.text ? [] : (layer.error?.() ?? []),
  );
  if (error) return { outcomes: [{ reason: "Unreadable", error }], consumed };
  if (!(output instanceof Map))
    return { outcomes: await explain(release, { chart, absent }, output), consumed, isStale };
  const valuesIn = (each: HelmOutput | HelmError): unknown[] =>
    each instanceof Map ? documentsOf(each).map(([, document]) => "value" in document && document.value) : [];
  const renderings = renderingsOf(
    [chart],
    release.values,
    () => valuesIn(output),
    () => render("again").then(valuesIn),
  );
  release.build.saltsValues ||= templatesMatch(chart, SALTED);
  const outcomes = outcomesOf(release, chart, output, renderings);
  if (context.options.offline && outwardSchemas(chart).length > 0)
    outcomes.push({ status: "unknowable", cause: "part of a values schema that is at a URL, with --offline" });
  if (release.lacksValues)
    outcomes.push({ status: "unknowable", cause: "release with values that are not in the repository" });
  return { outcomes, consumed, isStale };
}

function runOnce(
  release: Release,
  chart: Chart,
  capabilities: NonNullable<Release["capabilities"]>,
  salt: string,
  { tools, options }: BuildContext,
): Promise<HelmOutput | HelmError> {
  const request = {
    release: release.name,
    namespace: release.namespace,
    values: release.values.filter(({ flag }) => !flag).map(({ text }) => text),
    flags: [...release.flags, ...release.values.flatMap(({ flag }) => flag ?? [])],
    capabilities,
  };
  const copy = JSON.stringify([digestOfChart(chart), capabilities.apiVersions]);
  const write = (): Promise<string> =>
    Promise.resolve(writeTree(tools.scratch, filesForHelm(chart, { offline: options.offline, capabilities })));
  const run = async (): Promise<HelmOutput | HelmError> =>
    runHelm(chart, await tools.remember(copy, write), request, tools.scratch);
  return tools
    .remember(hash("sha256", JSON.stringify([copy, request, salt])), () => tools.inTurn(run))
    .catch(needsProgram(() => originOfRelease(release), "Install Helm, or leave this out with --ignore"));
}

function documentsOf(output: HelmOutput): [template: string, document: Document | InputError][] {
  return cached(parsed, output, () =>
    [...output].flatMap(([template, text]) =>
      documentsIn(text, template).map((document): [string, Document | InputError] => [template, document]),
    ),
  );
}

function outcomesOf(
  release: Release,
  chart: Chart,
  output: HelmOutput,
  renderings: ReturnType<typeof renderingsOf>,
): Outcome[] {
  const { build, cluster, installer, home } = release;
  const secrets = joinSecrets(release.secrets, installer?.manifest.secrets);
  const values = layersOf(release);
  const outcomes = documentsOf(output).map(([template, document], index): Outcome => {
    // Helm sends all that a template renders, and the server refuses what has no kind.
    const isEmpty = !(document instanceof InputError) && isDeepStrictEqual(document.value, {});
    const outcome = outcomeOf(document, isTemplate(template) && !isEmpty);
    if ("error" in outcome) {
      const problem = `in what ${template} renders, on line ${outcome.error.details.line}: ${outcome.error.problem}`;
      return failureAt(originInChart(release, template), problem, "Unreadable");
    }
    if (!isManifest(outcome)) return outcome;
    const file = editableFile(home, template) ?? originOfRelease(release).document.file;
    const manifest = withObject({ document: { ...outcome.document, file }, build }, outcome.object);
    const trace = (field: FieldQuery): FieldOrigin => {
      const lines = String(chart.files.get(template) ?? "").split(/\r?\n/);
      const position = isTemplate(template)
        ? placeInTemplate(outcome.document, field.path, lines)
        : outcome.document.locate(field.path);
      const line = lines[position.line - 1] ?? "";
      const inTemplate = originInChart(release, template, position);
      const wanted = valueAt(manifest.object, field.path);
      const isLiteral =
        !isTemplate(template) ||
        (!field.inner &&
          typeof wanted !== "object" &&
          !line.includes("{{") &&
          line.includes(field.isKey ? String(field.path.at(-1)) : `${wanted as string}`));
      const origin = isLiteral ? undefined : traceValue(manifest, field, values, line);
      if (!origin) return inTemplate;
      const texts = secretTextsIn(outcomes.filter(isManifest).map(({ object }) => object));
      const written =
        origin.document.source.text.split("\n")[
          origin.document.locate(origin.path).line - origin.document.source.line
        ] ?? "";
      return {
        ...origin,
        note: `in ${templateName(release, template)}:${position.line}`,
        hidesLine: origin.hidesLine || texts.some((text) => text && written.includes(text)),
      };
    };
    return {
      ...manifest,
      cluster,
      secrets,
      trace,
      unknowns: unknownsIn(manifest, release),
      template,
      renderings: renderings(index),
    };
  });
  return [...outcomes.filter((outcome) => !isManifest(outcome)), ...withSecretsMarked(outcomes.filter(isManifest))];
}

/** A release's values, below which lie the chart's own where the user can edit those. */
function layersOf({ home, values, chart }: Release): ValuesLayer[] {
  return home && chart.files.has("values.yaml")
    ? [layerOfFile(join(home.folder, "values.yaml"), home.repository), ...values]
    : values;
}

function unknownsIn({ object }: Manifest, { placeholders = [], lacksValues }: Release): UnknownValue[] {
  if (placeholders.length === 0 && !lacksValues) return [];
  const names = new Set(placeholders.flatMap(expressionsIn).map(({ name }) => name));
  const others = [...leavesOf(object)].flatMap(([path, value]): UnknownValue[] => {
    if (typeof value === "string" && value.includes("ENC[")) return [{ path, cause: "encrypted value" }];
    return lacksValues && (value === null || value === "")
      ? [{ path, cause: "value that a release may take from elsewhere" }]
      : [];
  });
  return [...unknownValuesIn(object, (name) => names.has(name)), ...others];
}

/** A packed or fetched chart's files are none that the user can open. */
function editableFile(home: ChartHome | undefined, path: string): string | undefined {
  const isEditable = home && home.repository.extent !== "remote" && existsSync(join(home.folder, path));
  return isEditable ? home.repository.nameOf(join(home.folder, path)) : undefined;
}

function templateName({ home, chart }: Release, template: string): string {
  return editableFile(home, template) ?? `${textAt(metadataOf(chart), "name")}/${template}`;
}

function originOfRelease({ installer, home, chart }: Release): FieldOrigin {
  return installer
    ? originOf(installer.manifest, installer.field)
    : fileOrigin(editableFile(home, "Chart.yaml") ?? chart.name);
}

/** For a chart that is judged alone, the template. For a release, its installer, with a note that names the template. */
function originInChart(release: Release, template: string, position?: { line: number; column: number }): FieldOrigin {
  const file = release.installer ? undefined : editableFile(release.home, template);
  const note = `in ${templateName(release, template)}${position ? `:${position.line}` : ""}`;
  return file ? fileOrigin(file, position) : { ...originOfRelease(release), note };
}

async function explain(release: Release, { chart, absent }: WholeChart, error: HelmError): Promise<Outcome[]> {
  const { installer, build, home } = release;
  const secrets = joinSecrets(release.secrets, installer?.manifest.secrets);
  const cause = absent.get(error.missingSubchart ?? "");
  if (cause) {
    const holder =
      installer?.manifest ??
      withObject({ document: originOfRelease(release).document }, { kind: "chart", metadata: { name: build.name } });
    return fetched(holder, installer?.field ?? [], "Helm chart", () => Promise.reject(cause));
  }

  const values = layersOf(release);
  const isUnknown = (path: Path): boolean =>
    values.some(({ value }) => release.placeholders?.includes(String(valueAt(value, path))));
  const violations = error.violations.filter(
    ({ path, isLack }) => !isUnknown(path) && !(isLack && release.lacksValues),
  );
  if (violations.length > 0) {
    return violations.map(({ path, demand }) => {
      const origin =
        originOfValue(values, path) ??
        (installer ? originOfRelease(release) : fileOrigin(editableFile(home, "values.yaml") ?? chart.name));
      const place = path.length > 0 ? ` at ${fieldName(path)}` : "";
      const problem = `the values of ${build.name} break the chart's values.schema.json${place}: ${demand}`;
      return failureAt(origin, masked(problem, secrets));
    });
  }
  if (!error.isSyntax && (release.lacksValues || release.placeholders?.length)) {
    const { file } = originOfRelease(release).document;
    return [{ status: "unknowable", cause: "Helm release that fails without its unknown values", file }];
  }
  const { template, text } = error;
  const isSecret = secrets !== undefined || templatesMatch(chart, MAKES_SECRET);
  const said =
    error.cause ??
    (isSecret ? "what Helm says is hidden, as the release holds a Secret; to see it, run helm template" : text);
  const origin = template
    ? originInChart(release, template.path, template.line ? { line: template.line, column: 1 } : undefined)
    : originOfRelease(release);
  const problem = `Helm cannot render ${build.name}: ${said}${origin.note ? ` (${origin.note})` : ""}`;
  return [failureAt(origin, masked(problem, secrets))];
}

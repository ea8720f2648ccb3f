// Runs the deployers over some inputs. This module is loaded only for inputs that call for one.
import { availableParallelism } from "node:os";
import { basename, dirname, relative, resolve, sep } from "node:path";
import { once } from "../../runtime/once.js";
import { limiter } from "../base/limiter.js";
import { cached } from "../base/lists.js";
import { realPath, upwards } from "../base/paths.js";
import { apiVersionOf } from "../model/query.js";
import { SchemaSet } from "../pipeline/schema-set.js";
import { CHART_FOLDERS } from "../sources/folder.js";
import { ChartFetcher } from "../sources/helm/fetch.js";
import { pathOf } from "../sources/read.js";
import { withTemporaryFolder } from "../sources/scratch.js";
import type { SourceFile } from "../sources/types.js";
import { argo } from "./argo/index.js";
import { ClusterNames, mayShareCluster } from "./clusters.js";
import { DEFINITION_KINDS, servedBy } from "./definitions.js";
import type { BuildContext, Tools } from "./deployer.js";
import type { DeployOptions } from "./options.js";
import { flux } from "./flux/index.js";
import { scopeFromElsewhere } from "./flux/elsewhere.js";
import { helm } from "./helm/index.js";
import type { Inputs } from "./inputs.js";
import { KnownObjects } from "./known-objects.js";
import { kustomize, unusedComponents } from "./kustomize/index.js";
import { groupKindOf, manifestsOfKinds, mentions } from "./read.js";
import type { Repository } from "./repository.js";
import { Schedule, type WrittenInstaller } from "./schedule.js";
import type { Manifest, Outcome } from "./types.js";
import { filledIn, withGiven } from "./variables/index.js";

const DEPLOYERS = [kustomize, helm, flux, argo];
const INSTALLERS = DEPLOYERS.flatMap(({ installers = [] }) => installers);

/** What the builds of some inputs came to. */
export interface BuiltInputs {
  outcomes: Outcome[];
  /** How many files the builds account for. A chart counts as one. */
  builtFiles?: number;
  /** The entry that leads to each file that a build reads. Both are from the top of their repository. */
  entries?: Map<string, string>;
  /** The files that no build accounts for. */
  loose: SourceFile[];
  /** Turns what such a file says into what is sent. */
  asSent: (manifest: Manifest, file: SourceFile) => Outcome;
}

export function withTools<Result>(options: DeployOptions, use: (tools: Tools) => Promise<Result>): Promise<Result> {
  return withTemporaryFolder((scratch) => {
    const answers = new Map<string, Promise<unknown>>();
    return use({
      scratch,
      // One to spare, for when a task is between programs.
      inTurn: limiter(availableParallelism() + 1),
      charts: new ChartFetcher(options),
      remember: <Answer>(key: string, work: () => Promise<Answer>) => cached(answers, key, work) as Promise<Answer>,
    });
  });
}

/** With no `tools`, nothing is built, and only the variables that the repository's Flux Kustomizations give are looked up. */
export async function buildInputs(inputs: Inputs, options: DeployOptions, tools?: Tools): Promise<BuiltInputs> {
  const clusters = new ClusterNames();
  const known = new KnownObjects(clusters);
  const sentFrom = (manifest: Manifest, repository: Repository, file: string): Outcome => {
    const hasVariables = manifest.document.source.text.includes("${");
    const scope = hasVariables ? scopeFromElsewhere(file, repository, known) : undefined;
    return filledIn(manifest, withGiven(scope, options.var));
  };
  const asSent = (manifest: Manifest, file: SourceFile): Outcome => {
    const repository = inputs.files.get(file) as Repository;
    return sentFrom(clusters.placed(manifest, repository), repository, repository.pathNamed(file.name) ?? "");
  };
  if (!tools) return { outcomes: [], loose: [...inputs.files.keys()], asSent };

  const { own, skipped } = filesOfCharts(inputs);
  const files = [...inputs.files.keys()].filter((file) => !own.has(file));
  const written = installersIn(files, inputs, asSent);
  const schemas = once(
    () => new SchemaSet(options.schemaFiles ?? [], { kubernetesVersion: options.kubernetesVersion, allowEmpty: true }),
  );
  const given = once(() =>
    schemas()
      .known()
      .filter(({ flavor }) => flavor !== "plain")
      .map((kind) => `${apiVersionOf(kind)}/${kind.kind}`),
  );
  const writtenDefinitions = once(() => manifestsOfKinds(files, DEFINITION_KINDS));
  let builtDefinitions: Manifest[] = [];
  const capabilities: BuildContext["capabilities"] = (near) => {
    const defined = [...writtenDefinitions(), ...builtDefinitions].filter((each) => mayShareCluster(each, near));
    const kinds = [...given(), ...defined.flatMap(({ object }) => servedBy(object))];
    return {
      kubeVersion: `${schemas().release()}.0`,
      apiVersions: [...new Set(kinds.flatMap((id) => [id.replace(/\/[^/]*$/, ""), id]))],
    };
  };

  const repositories = [...new Set(inputs.files.values())];
  const isIgnored = ({ document }: Manifest): boolean => inputs.isIgnored(document.file);
  const context = {
    options,
    tools,
    known,
    clusters,
    capabilities,
    isIgnored,
    urlsHere: new Set<string>(),
    asSent: sentFrom,
  };
  const { outcomes, consumed, entries } = await new Schedule(
    DEPLOYERS,
    context,
    repositories,
    written,
    (manifestsOf) => {
      known.update(manifestsOf(KnownObjects.KINDS));
      builtDefinitions = manifestsOf(DEFINITION_KINDS);
    },
  ).run();
  const components = repositories.flatMap((repository) => unusedComponents(repository, consumed));
  for (const path of components.flat()) consumed.add(path);
  const valuesGiven = new Set(options.values?.map((file) => realPath(resolve(options.cwd ?? "", file))));
  const unusedValues = [...own]
    .map((file) => pathOf(file) ?? "")
    .filter((path) => /^values\b.+\.ya?ml$/.test(basename(path)) && !consumed.has(path) && !valuesGiven.has(path));
  return {
    outcomes: [
      ...skipped,
      ...unusedValues.map((): Outcome => ({ status: "skipped", cause: "values file that no release uses" })),
      ...components.map((): Outcome => ({ status: "skipped", cause: "unused component" })),
      ...outcomes,
    ],
    builtFiles: consumed.size,
    entries,
    loose: files.filter((file) => !consumed.has(pathOf(file) ?? "")),
    asSent,
  };
}

function installersIn(files: SourceFile[], inputs: Inputs, asSent: BuiltInputs["asSent"]): WrittenInstaller[] {
  const groups = INSTALLERS.map((id) => id.replace(/\/.*/, "/"));
  const byName = new Map(files.map((file) => [file.name, file]));
  const candidates = files.filter((file) => /kustomization/i.test(file.name) || mentions(file, ...groups));
  return manifestsOfKinds(
    candidates,
    INSTALLERS.map((id) => id.replace(/.*\//, "")),
  )
    .filter((manifest) => INSTALLERS.includes(groupKindOf(manifest)))
    .flatMap((raw) => {
      const file = byName.get(raw.document.file) as SourceFile;
      const manifest = asSent(raw, file);
      return "object" in manifest
        ? { manifest, repository: inputs.files.get(file) as Repository, path: pathOf(file) ?? "" }
        : [];
    });
}

/** The files in a chart's folder that are no manifests by themselves. Any other file there is judged like one outside it. */
function filesOfCharts({ files }: Inputs): { own: Set<SourceFile>; skipped: Outcome[] } {
  const charts = new Set(
    [...files.keys()]
      .filter(({ name }) => basename(name).endsWith("Chart.yaml"))
      .map((file) => dirname(pathOf(file) ?? "")),
  );
  const own = new Set<SourceFile>();
  const skipped: Outcome[] = [];
  for (const [file, repository] of charts.size > 0 ? files : []) {
    const path = repository.pathNamed(file.name) ?? "";
    const firstSteps = [...upwards(path)]
      .filter((folder) => charts.has(folder))
      .map((chart) => relative(chart, path).split(sep)[0] ?? "");
    if (firstSteps.length === 0 || (file.explicit && basename(path) !== "Chart.yaml")) continue;
    if (
      firstSteps.some(
        (step) => CHART_FOLDERS.includes(step) || /^(Chart|requirements|values\b.*)\.(ya?ml|json)$/.test(step),
      )
    )
      own.add(file);
    else if (firstSteps.some((step) => ["files", "ci", "tests"].includes(step)) || mentions(file, "{{")) {
      own.add(file);
      skipped.push({ status: "skipped", cause: "other file of a chart" });
    }
  }
  return { own, skipped };
}

// One run of kustomize on a folder of a repository.
import { dirname } from "node:path";
import { InputError } from "../../base/errors.js";
import { textAt, valueAt } from "../../base/values.js";
import { readable } from "../../documents/text.js";
import { templatesMatch } from "../../sources/helm/chart.js";
import type { BuildContext, JobResult } from "../deployer.js";
import { MAKES_SECRET } from "../helm/charts.js";
import { renderingsOf } from "../helm/random.js";
import { traceValue } from "../helm/values.js";
import { failureAt, fileOrigin } from "../origins.js";
import { withObject } from "../read.js";
import { untilEnd } from "../remote.js";
import { joinSecrets, marksOf, secretTextsIn, withSecretsMarked } from "../secrets.js";
import type { Build, Cluster, Manifest, Outcome, Secrets, Unchecked } from "../types.js";
import { explainFailure, faultyPaths, holdsSecret } from "./failure.js";
import { chartEntriesOf, chartFilesOf, stageCharts } from "./helm-charts.js";
import { fieldsMatching } from "./kustomization.js";
import { readOutput } from "./output.js";
import { runKustomize } from "./program.js";
import { stage } from "./stage.js";
import { filesOf, originOfTarget, type KustomizeTarget } from "./target.js";
import { likelyOrigin, traceField } from "./trace.js";

/** Where it cannot be built here, its files are left to be judged as they are written. */
export function buildTarget(
  target: KustomizeTarget,
  build: Build,
  cluster: Cluster | undefined,
  context: BuildContext,
): Promise<JobResult> {
  const { repository, root, edit, entries } = target;
  const file = root ? repository.nameOf(root.file) : (edit?.installer.document.file ?? "");
  const leave = (status: Unchecked["status"], why: string): JobResult => ({
    outcomes: [{ status, cause: `kustomization that ${why}`, file }],
    consumed: [],
  });
  const fail = (outcomes: Outcome[]): JobResult => ({ outcomes, consumed: root ? filesOfFailed(target) : [] });

  return untilEnd(async () => {
    if (root && edit && !root.document) {
      const error = repository.documentsAt(root.file).find((each) => each instanceof InputError);
      const empty = new InputError(
        `is empty, so ${build.name} would delete all that it has applied; write \`resources: []\` to mean that`,
        { file },
      );
      return fail([error ? { reason: "Unreadable", error } : { reason: "BuildFailed", error: empty }]);
    }
    const faulty = faultyPaths(target);
    if (faulty.length > 0)
      return repository.extent === "part" ? leave("unsupported", "names files that were not unpacked") : fail(faulty);
    const remote = entries.find(({ found }) => found === "remote");
    if (remote && context.options.offline) return leave("unknowable", "has a remote base, with --offline");

    const staged = stage(
      target,
      chartEntriesOf(target).flatMap(({ folders }) => folders),
    );
    const { charts, flags, values } = await stageCharts(target, staged, cluster, context);
    const whole = originOfTarget(target) ?? fileOrigin(file);
    const output = await runKustomize(staged, flags, whole, context);
    const makesSecret = charts.some((chart) => templatesMatch(chart, MAKES_SECRET));
    const isSecret = makesSecret || holdsSecret(target);
    if (typeof output !== "string") {
      if (output.needsPlugin) return leave("unsupported", "needs a kustomize plugin");
      if (!remote || !output.isDownloadFailure)
        return fail(explainFailure(target, build.name, staged, output, isSecret));
      const problem =
        "a remote base cannot be fetched. Read it from a copy with --mirror, or leave it unchecked with --offline or --ignore";
      return fail([failureAt(remote.origin, problem, "Unavailable")]);
    }

    const { printed, others } = readOutput(output, file);
    const objects = printed.map(({ manifest }) => manifest.object);
    const secrets = joinSecrets(edit?.installer.secrets, isSecret ? copiedSecrets(target, objects) : undefined);
    const again = async (): Promise<unknown[]> => {
      // One more file keeps the first run's answer from being given again.
      const files = new Map(staged.files).set("again", "");
      const second = await runKustomize({ ...staged, files }, flags, whole, context);
      return typeof second === "string" ? readOutput(second, file).printed.map(({ manifest }) => manifest.object) : [];
    };
    const renderings = renderingsOf(charts, values, () => objects, again);
    const manifests = printed.map(({ manifest, place }, index): Manifest => {
      const origin = place === undefined ? likelyOrigin(manifest, target) : staged.realPaths.get(place);
      const trace: Manifest["trace"] & object = (field) => {
        const isFromChart = origin && target.layers.some((layer) => layer.file === origin);
        return (
          (isFromChart && traceValue(manifest, field, values)) ||
          traceField({ document: manifest.document, origin }, target, field)
        );
      };
      const name = origin ? repository.nameOf(origin) : whole.document.file;
      return {
        ...withObject({ document: { ...manifest.document, file: name }, build }, manifest.object),
        cluster,
        trace,
        secrets,
        renderings: renderings(index),
      };
    });
    return {
      outcomes: [...emptyFilesOf(target), ...others, ...(makesSecret ? withSecretsMarked(manifests) : manifests)],
      consumed: [...filesOf(target), ...chartFilesOf(target)],
    };
  });
}

/** kustomize passes over a resource or a patch that holds nothing, as after a bad merge. */
function emptyFilesOf({ entries, repository }: KustomizeTarget): Unchecked[] {
  return entries
    .filter(
      ({ found, role, path }) =>
        found === "file" && role !== "other" && !/^\s*[^\s#-]|^\s*- /m.test(repository.textAt(path)),
    )
    .map(() => ({ status: "skipped", cause: "empty file" }));
}

/** A path that leads nowhere was most likely meant for one of the files beside it, so those are not judged alone either. */
function filesOfFailed(target: KustomizeTarget): string[] {
  const folders = new Set(target.entries.filter(({ found }) => found === "nothing").map(({ path }) => dirname(path)));
  return [
    ...filesOf(target),
    ...(folders.size > 0 ? [...target.repository.listed.keys()].filter((path) => folders.has(dirname(path))) : []),
  ];
}

/** Where `replacements` or `vars` may copy a Secret's value, or a piece of one, any object of the build may hold it. */
function copiedSecrets(target: KustomizeTarget, printed: Record<string, unknown>[]): Secrets | undefined {
  const values = filesOf(target)
    .flatMap((path) => readable(target.repository.documentsAt(path)))
    .map(({ value }) => value);
  const sources = values.flatMap((value) =>
    fieldsMatching(value, "source replacements.*.source vars.*.objref").map((path) => valueAt(value, path)),
  );
  if (!sources.some((source) => typeof source === "object" && /^$|secret|\W/i.test(textAt(source, "kind"))))
    return undefined;
  const literals = values.flatMap((value) =>
    fieldsMatching(value, "secretGenerator.*.literals.*").map((path) => textAt(value, ...path).replace(/^[^=]*=/, "")),
  );
  const texts = [...secretTextsIn([...printed, ...(values as Record<string, unknown>[])]), ...literals];
  const delimiters = sources.map((source) => textAt(source, "options", "delimiter")).filter(Boolean);
  return marksOf([...texts, ...delimiters.flatMap((delimiter) => texts.flatMap((text) => text.split(delimiter)))]);
}

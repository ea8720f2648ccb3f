// The Applications that an Argo CD ApplicationSet makes.
import { posix, relative } from "node:path";
import { applyMergePatch } from "../../../runtime/apply/merge-patch.js";
import { isObject } from "../../../runtime/objects.js";
import { picomatch } from "../../base/on-demand.js";
import { withSlashes } from "../../base/paths.js";
import { listAt, mapAt, textAt, valueAt } from "../../base/values.js";
import { documentsIn, readable } from "../../documents/text.js";
import type { BuildContext, Job, JobResult } from "../deployer.js";
import { originOf, titleOf } from "../origins.js";
import { withObject } from "../read.js";
import { failed, untilEnd } from "../remote.js";
import type { Repository } from "../repository.js";
import type { Manifest, Outcome } from "../types.js";
import { parametersOf } from "./generators.js";
import { fillTemplates } from "./templates.js";

export function applicationSetJob(set: Manifest, repository: Repository, context: BuildContext): Job {
  const run = async (): Promise<JobResult> => {
    const generators = Object.keys(context.isIgnored(set) ? [] : (valueAt(set.object, ["spec", "generators"]) ?? []));
    const build = { name: titleOf(set), namespace: set.namespace || undefined };
    // One generator that cannot be expanded hides no other.
    const results = await Promise.all(
      generators.map((index) =>
        untilEnd(async () => ({
          outcomes: await expand(set, Number(index), build, repository, context),
          consumed: [],
        })),
      ),
    );
    const outcomes = results.flatMap((result) => result.outcomes);
    const isUnknown = outcomes.some((each) => "status" in each && each.status !== "skipped");
    return { outcomes, consumed: isUnknown ? chartsNamedBy(set, repository) : [] };
  };
  return { files: [], run };
}

/** The charts that a set's template may name. They are not judged alone, with values that no one uses. */
function chartsNamedBy({ object }: Manifest, repository: Repository): string[] {
  const spec = mapAt(object, "spec", "template", "spec");
  const globs = [spec["source"], ...listAt(spec, "sources")]
    .map((source) => textAt(source, "path").replace(/\{\{.*?\}\}/g, "*"))
    .filter((path) => /^[^*]/.test(path))
    .map((path) => posix.join(path, "Chart.yaml").replace(/^\/+/, ""));
  return [...repository.listed.keys()].filter((path) =>
    picomatch().isMatch(withSlashes(relative(repository.top, path)), globs),
  );
}

async function expand(
  set: Manifest,
  index: number,
  build: Manifest["build"],
  repository: Repository,
  context: BuildContext,
): Promise<Outcome[]> {
  const field = ["spec", "generators", index];
  const parameters = await parametersOf(set, field, repository, context);
  if (parameters.length === 0) return [{ status: "skipped", cause: "ApplicationSet generator that gives nothing" }];
  const own =
    Object.values(mapAt(set.object, ...field))
      .map((generator) => valueAt(generator, ["template"]))
      .find(isObject) ?? {};
  const template = applyMergePatch(mapAt(set.object, "spec", "template"), withoutEmpty(own));
  const filled = await fillTemplates(
    { template, patch: textAt(set.object, "spec", "templatePatch") },
    parameters,
    set,
    context,
  );
  return filled.map((each) => {
    const [patch] = documentsIn(textAt(each, "patch"), "");
    if (patch && readable([patch]).length === 0)
      throw failed(set, ["spec", "templatePatch"], `this is no YAML once ${titleOf(set)} has filled it in`);
    const application = applyMergePatch(
      mapAt(each, "template"),
      readable(patch ? [patch] : [])[0]?.value ?? {},
    ) as Record<string, unknown>;
    const metadata = { ...mapAt(application, "metadata"), ...(set.namespace && { namespace: set.namespace }) };
    const object = { apiVersion: set.apiVersion, kind: "Application", ...application, metadata };
    const trace: Manifest["trace"] = ({ path, ...more }) => originOf(set, ["spec", "template", ...path], more);
    const unknowns = set.unknowns
      ?.filter(({ path }) => path[1] === "template")
      .map((unknown) => ({ ...unknown, path: unknown.path.slice(2) }));
    return {
      ...withObject({ document: set.document, build }, object),
      cluster: set.cluster,
      secrets: set.secrets,
      unknowns,
      trace,
    };
  });
}

/** A generator's own template overrides the set's only where it says something. */
function withoutEmpty(value: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(value).filter(([, inner]) => inner !== "" && inner !== null);
  return Object.fromEntries(entries.map(([key, inner]) => [key, isObject(inner) ? withoutEmpty(inner) : inner]));
}

import { InputError } from "../../base/errors.js";
import { objectsOf, openDeployed, type DeployOptions, withCatalogs } from "../../manifests/index.js";
import { resolveSchemas } from "../../pipeline/links.js";
import { resolveSources, type SourceFile } from "../../sources/index.js";
import { loadAllChecks } from "../../judge/checks.js";
import { resultOfFailure } from "../../judge/findings.js";
import { Judge } from "../../judge/judge.js";
import { kindSkipper } from "../../judge/skips.js";
import type { CheckOptions, ManifestResult, ValidationFiles } from "../../judge/types.js";

export { kindSkipper, withCatalogs };
export type { Finding, ManifestResult } from "../../judge/types.js";

export interface ValidateManifestsOptions extends CheckOptions, DeployOptions {
  /** Inputs that hold CRDs or OpenAPI documents. Built-in kinds need none. */
  schema?: string[] | undefined;
  /** Inputs that hold the stored objects. A manifest that has one is judged as an update. */
  old?: string[] | undefined;
}

/**
 * The API server's verdict on each manifest of some files, folders or globs. Results are worked out as they are
 * iterated. An unreadable manifest is a result; a bad schema, or finding no manifest at all, throws `InputError`.
 */
export async function validateManifests(
  inputs: string[],
  options: ValidateManifestsOptions = {},
): Promise<Iterable<ManifestResult>> {
  const given = await resolveSchemas(options.schema ?? [], options);
  const deployed = await openDeployed(inputs, options, given);
  const schemas = await withCatalogs(given, deployed, options, kindSkipper(options.skip ?? []));
  return validateFiles({ deployed, schemas, old: await resolveSources(options.old ?? [], options) }, options);
}

export async function validateFiles(
  files: ValidationFiles,
  options: CheckOptions = {},
): Promise<Iterable<ManifestResult>> {
  await loadAllChecks();
  return (function* () {
    for (const step of steps(files, options)) if (!(step instanceof Promise)) yield step;
  })();
}

/** As `validateFiles`, but it loads each kind's checks only on meeting the kind, which keeps a short run short. */
export async function* streamResults(
  files: ValidationFiles,
  options: CheckOptions,
): AsyncGenerator<ManifestResult, void> {
  for (const step of steps(files, options)) {
    if (step instanceof Promise) await step;
    else yield step;
  }
}

/** The results, each after any promise that must settle before it can be worked out. */
function* steps(files: ValidationFiles, options: CheckOptions): Generator<ManifestResult | Promise<unknown>, void> {
  const judge = new Judge(files, options);
  const others = new Set<string>();
  const onSkip = (what: string): void => {
    others.add(what);
    options.onSkip?.(what);
  };
  const { deployed } = files;
  for (const { file, what, why } of deployed.unbuilt) {
    options.log?.(`warning: ${file}: this ${what} ${why}, so what it would build is not checked`);
    options.onUnchecked?.(`${what} that ${why}`);
  }
  let isEmpty = true;
  for (const manifest of objectsOf(deployed, onSkip)) {
    isEmpty = false;
    const loading = "error" in manifest ? undefined : judge.prepare(manifest);
    if (loading) yield loading;
    const result = "error" in manifest ? resultOfFailure(manifest) : judge.judge(manifest);
    if (result) yield result;
  }
  if (isEmpty && !others.has("ignored file")) throw noManifests(deployed.files, others);
  // A failed `kubectl get` leaves an empty file, and no transition rule would run.
  if (files.old.length > 0 && !judge.hasMetUpdate) {
    options.log?.("warning: no manifest has a stored object in --old, so all were judged as creates");
  }
}

function noManifests([first, ...rest]: SourceFile[], skipped: Set<string>): InputError {
  return new InputError("found no manifests", {
    file: first && rest.length > 0 ? `${first.name} and ${rest.length} more` : first?.name,
    hint: skipped.has("kustomization")
      ? "Install kustomize, or pipe in what it builds: kustomize build DIR | crd-gen validate -"
      : "A manifest has apiVersion, kind and metadata. If they come through a pipe, check the command before it.",
  });
}

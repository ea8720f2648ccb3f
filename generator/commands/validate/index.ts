import { InputError } from "../../base/errors.js";
import { readManifests } from "../manifests/index.js";
import { resolveSources, type SourceFile, type SourceOptions } from "../../sources/index.js";
import { findingOf } from "./findings.js";
import { openManifests } from "./inputs.js";
import { Judge } from "./judge.js";
import type { CheckOptions, Finding, ManifestResult, ValidationFiles } from "./types.js";

export type { Finding, ManifestResult } from "./types.js";

export interface ValidateManifestsOptions extends CheckOptions, SourceOptions {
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
  const manifests = await openManifests(inputs, options);
  const schemas = await resolveSources(options.schema ?? [], options);
  return validateFiles({ ...manifests, schemas, old: await resolveSources(options.old ?? [], options) }, options);
}

export function* validateFiles(files: ValidationFiles, options: CheckOptions = {}): Generator<ManifestResult, void> {
  const judge = new Judge(files, options);
  const others = new Set<string>();
  const onSkip = (what: string): void => {
    others.add(what);
    options.onSkip?.(what);
  };
  yield* files.unopened.map(unreadable);
  let isEmpty = files.unopened.length === 0;
  for (const manifest of readManifests(files.manifests, onSkip)) {
    isEmpty = false;
    const result = manifest instanceof InputError ? unreadable(manifest) : judge.judge(manifest);
    if (result) yield result;
    else if ("kind" in manifest) options.onSkip?.(manifest.kind);
  }
  if (isEmpty) throw noManifests(files.manifests, others);
  // A failed `kubectl get` leaves an empty file, and no transition rule would run.
  if (files.old.length > 0 && !judge.hasMetUpdate) {
    options.log?.("warning: no manifest has a stored object in --old, so all were judged as creates");
  }
}

function unreadable(error: InputError): ManifestResult {
  const issues: Finding[] = [findingOf(error, "Unreadable")];
  const file = error.details.file ?? "";
  return { file, apiVersion: "", kind: "", name: "", namespace: "", valid: false, issues, warnings: [] };
}

function noManifests([first, ...rest]: SourceFile[], skipped: Set<string>): InputError {
  return new InputError("found no manifests", {
    file: first && rest.length > 0 ? `${first.name} and ${rest.length} more` : first?.name,
    hint: skipped.has("kustomization")
      ? "To validate what a kustomization builds, run: kustomize build DIR | crd-gen validate -"
      : "A manifest has apiVersion, kind and metadata. If they come through a pipe, check the command before it.",
  });
}

import { getOwn, isObject } from "../../runtime/objects.js";
import { InputError } from "../base/errors.js";
import { textAt } from "../base/values.js";
import { streamDocuments, type Document } from "../documents/index.js";
import type { SourceFile } from "../sources/types.js";
import { readText } from "../sources/text.js";
import { isKustomization, KUSTOMIZATION_FILE, patchFiles } from "./kustomize/files.js";
import { isManifest, type Manifest, type Outcome } from "./types.js";

/** What each document of some files is, one at a time. Folders also hold kustomizations, their patches and other YAML. */
export function* outcomesIn(files: SourceFile[]): Generator<Outcome, void> {
  const isPatch = patchFiles(files);
  for (const file of files) yield* outcomesOfFile(file, isPatch(file));
}

export function* outcomesOfFile(file: SourceFile, isPatch: boolean): Generator<Outcome, void> {
  if (!file.explicit && isPatch) yield { status: "skipped", cause: "kustomize patch" };
  else for (const document of streamDocuments(file, { strict: true })) yield outcomeOf(document, file.explicit);
}

/** `mustBeManifest` makes a fault of other YAML, which is otherwise skipped. */
export function outcomeOf(document: Document | InputError, mustBeManifest: boolean): Outcome {
  if (document instanceof InputError) return { reason: "Unreadable", error: document };
  const { value, file } = document;
  if (isKustomization(document)) return { status: "skipped", cause: "kustomization" };
  if (!mustBeManifest && !resemblesManifest(value)) return { status: "skipped", cause: "not a manifest" };
  if (isObject(value)) return withObject({ document }, value);
  const error = new InputError(`expected a Kubernetes object, but found a ${typeof value}`, {
    file,
    ...document.locate([]),
    hint: "A manifest is a mapping with apiVersion, kind and metadata. Each colon needs a space after it.",
  });
  return { reason: "Unreadable", error };
}

/** The objects of some kinds in some files. Only the files that may hold one are parsed. */
export function manifestsOfKinds(files: SourceFile[], kinds: string[]): Manifest[] {
  // Nearly every CRD mentions Secrets, so a kind must also follow a `kind` key, or else what could hide it must.
  const pattern = new RegExp(String.raw`kind["']?\s*:\s*(?:["']?(?:${kinds.join("|")})|[#*&!|>]|$)`);
  const mayHold = (file: SourceFile): boolean =>
    KUSTOMIZATION_FILE.test(file.name) || (mentions(file, ...kinds) && somePassage(file, (text) => pattern.test(text)));
  const found: Manifest[] = [];
  for (const outcome of outcomesIn(files.filter(mayHold)))
    if (isManifest(outcome) && kinds.includes(outcome.kind)) found.push(outcome);
  return found;
}

/** Such as `apps/Deployment`. */
export function groupKindOf({ apiVersion, kind }: Manifest): string {
  return `${groupOf(apiVersion)}/${kind}`;
}

/** What tells an object from the others of its cluster. */
export function idOf(manifest: Manifest): string {
  return `${groupKindOf(manifest)} ${manifest.namespace}/${manifest.name}`;
}

/** An annotation, or else a label, by which an object steers its deployer. */
export function markOf({ object }: Manifest, key: string): string {
  return textAt(object, "metadata", "annotations", key) || textAt(object, "metadata", "labels", key);
}

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(apiVersion.indexOf("/"), 0));
}

/** One that lacks only its kind or its apiVersion, or writes `Kind`, is a faulty manifest and not some other file. */
function resemblesManifest(value: unknown): boolean {
  const keys = isObject(value) ? Object.keys(value).map((key) => key.toLowerCase()) : [];
  const has = (key: string): boolean => keys.includes(key);
  return has("apiversion")
    ? has("kind") || has("metadata")
    : getOwn(value, "metadata") !== undefined && (has("kind") || has("spec"));
}

/** Whether a file has any of some words. Searching is many times faster than parsing. */
export function mentions(file: SourceFile, ...words: string[]): boolean {
  return somePassage(file, (text) => words.some((word) => text.includes(word)));
}

/** A large file is searched in passages that overlap by this much. */
const OVERLAP = 256;

function somePassage(file: SourceFile, test: (text: string) => boolean): boolean {
  let previous = "";
  try {
    for (const chunk of readText(file)) {
      if (test(previous + chunk)) return true;
      previous = chunk.slice(-OVERLAP);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return false;
}

/** A manifest with another object in the place of its own. */
export function withObject(
  manifest: Pick<Manifest, "document"> & Partial<Manifest>,
  object: Record<string, unknown>,
): Manifest {
  const { apiVersion, kind, metadata } = object;
  const { document, build, cluster, trace, unknowns, secrets, template, renderings } = manifest;
  // Every member is written out, so that all manifests have one shape. A spread makes each its own on Node 20.
  return {
    document,
    object,
    apiVersion: textOf(apiVersion),
    kind: textOf(kind),
    name: textOf(getOwn(metadata, "name")),
    namespace: textOf(getOwn(metadata, "namespace")) || (build?.namespace ?? ""),
    build,
    cluster,
    trace,
    unknowns,
    secrets,
    template,
    renderings,
  } satisfies Record<keyof Manifest, unknown>;
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

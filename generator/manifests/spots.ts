import { getOwn } from "../../runtime/objects.js";
import type { Path } from "../../runtime/result.js";
import { InputError } from "../base/errors.js";
import { streamDocuments, type Document } from "../documents/index.js";
import type { Failure, Manifest, Spot } from "./types.js";

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce<unknown>((parent, step) => getOwn(parent, step), value);
}

export function listAt(value: unknown, ...path: Path): unknown[] {
  const list = valueAt(value, path);
  return Array.isArray(list) ? list : [];
}

/** Empty where there is no string. */
export function textAt(value: unknown, ...path: Path): string {
  const text = valueAt(value, path);
  return typeof text === "string" ? text : "";
}

/** Every scalar in a value, with its path. The reader's limit on nesting bounds the recursion. */
export function* leavesOf(value: unknown, path: Path = []): Generator<[Path, unknown], void> {
  if (typeof value !== "object" || value === null) {
    yield [path, value];
    return;
  }
  for (const [key, child] of Object.entries(value)) {
    yield* leavesOf(child, [...path, Array.isArray(value) ? Number(key) : key]);
  }
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((step, index) => path[index] === step);
}

/** Where a field of a manifest was set, whether the manifest was built or not. */
export function spotOf(manifest: Manifest, path: Path, message?: string): Spot {
  return manifest.trace?.(path, message) ?? { document: manifest.document, path };
}

export function failureAt(
  { document, path }: Spot,
  problem: string,
  reason: Failure["reason"] = "BuildFailed",
): Failure {
  return { reason, error: new InputError(problem, { file: document.file, ...document.locate(path) }) };
}

/** The documents of a text that is not on disk, with an error in the place of each that cannot be read. */
export function documentsIn(text: string, name: string): (Document | InputError)[] {
  const bytes = Buffer.from(text);
  return [...streamDocuments({ name, content: { bytes }, size: bytes.length, explicit: false, source: { name } })];
}

export function readable(documents: Iterable<Document | InputError>): Document[] {
  return [...documents].filter((document): document is Document => !(document instanceof InputError));
}

/** The paths in a value that fit a pattern such as `spec.rules.*.name`. */
export function pathsMatching(value: unknown, pattern: string): Path[] {
  const stepsBelow = (path: Path, step: string): Path => {
    if (step === "*") return [...listAt(value, ...path).keys()];
    return getOwn(valueAt(value, path), step) === undefined ? [] : [step];
  };
  return pattern
    .split(".")
    .reduce<Path[]>(
      (paths, step) => paths.flatMap((path) => stepsBelow(path, step).map((key) => [...path, key])),
      [[]],
    );
}

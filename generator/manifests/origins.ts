import type { Path } from "../../runtime/result.js";
import { InputError } from "../base/errors.js";
import type { Failure, FieldOrigin, Manifest } from "./types.js";

/** Where a field of a manifest was set, whether the manifest was built or not. */
export function originOf(manifest: Manifest, path: Path, isKey = false): FieldOrigin {
  return manifest.trace?.(path, isKey) ?? { document: manifest.document, path };
}

export function failureAt(
  { document, path, position }: FieldOrigin,
  problem: string,
  reason: Failure["reason"] = "BuildFailed",
): Failure {
  return { reason, error: new InputError(problem, { file: document.file, ...(position ?? document.locate(path)) }) };
}

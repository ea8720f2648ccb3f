import { resolve } from "node:path";
import { InputError } from "../../base/errors.js";
import { realPath } from "../inputs.js";
import { manifestOf } from "../read.js";
import { sortOf, type Repository } from "../repository.js";
import { documentsIn } from "../../documents/text.js";
import { textAt } from "../../base/values.js";
import type { Manifest } from "../types.js";
import { ORIGIN, withoutOrigin } from "../unknowns.js";
import { spotOfTarget, type Target } from "./target.js";
import { traceField } from "./trace.js";

/** The objects that a build printed, in the order of their files. Throws `InputError` for output that cannot be read. */
export function manifestsOf(target: Target, text: string, home: string, repository: Repository): Manifest[] {
  const manifests = documentsIn(text, target.name).map((printed) => {
    const manifest = printed instanceof InputError ? printed : manifestOf(printed);
    if (manifest instanceof InputError) throw manifest;
    const origin = fileOfOrigin(textAt(manifest.object, "metadata", "annotations", ORIGIN), home, target, repository);
    withoutOrigin(manifest.object);
    const trace: Manifest["trace"] & object = (path, isKey) =>
      traceField({ document: manifest.document, origin }, target, repository, path, isKey);
    const file = origin ? repository.nameOf(origin) : (spotOfTarget(target)?.document.file ?? target.name);
    const locate: Manifest["document"]["locate"] = (path) => {
      const spot = trace(path, false);
      return spot.document.file === file ? spot.document.locate(spot.path) : { line: 1, column: 1 };
    };
    return { ...manifest, document: { ...manifest.document, file, locate }, build: target, trace };
  });
  // kustomize orders by kind, and by other builds' objects in a shared run.
  const keyOf = ({ document, kind, name }: Manifest): string => `${document.file}\0${kind}\0${name}`;
  return manifests.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : Number(keyOf(a) > keyOf(b))));
}

/** The file that an object was read from, or the kustomization that generated it. Nothing for a remote one. */
function fileOfOrigin(annotation: string, home: string, target: Target, repository: Repository): string | undefined {
  // Nearly every note is one plain line, and there is one for each object.
  const plain = resolve(home, /^path: (.*)\n?$/.exec(annotation)?.[1] ?? "");
  if (repository.listed.has(plain)) return plain;
  const [note] = documentsIn(annotation, "");
  const value = note instanceof InputError ? undefined : note?.value;
  const written = textAt(value, "path") || textAt(value, "configuredIn");
  if (!written || textAt(value, "repo")) return undefined;
  const path = realPath(resolve(home, written));
  if (sortOf(path) === "file") return path;
  // The copy that was edited for Flux is gone by now.
  return textAt(value, "configuredIn") ? target.root?.file : undefined;
}

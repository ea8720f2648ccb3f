import type { Path } from "../../runtime/result.js";
import { InputError } from "../base/errors.js";
import { valueAt } from "../base/values.js";
import type { Document } from "../documents/index.js";
import { documentsIn, readable } from "../documents/text.js";
import { masked } from "./secrets.js";
import type { Failure, FieldOrigin, FieldQuery, Manifest } from "./types.js";

/** Where a field of a manifest was set, whether the manifest was built or not. */
export function originOf(manifest: Manifest, path: Path, more: Omit<FieldQuery, "path"> = {}): FieldOrigin {
  const origin = manifest.trace?.({ path, ...more }) ?? { document: manifest.document, path };
  const [block] = more.inner && !origin.position ? blockAt(origin) : [];
  return block && more.inner && typeof block.value === "object"
    ? { ...origin, document: block, path: more.inner }
    : origin;
}

/** A place in a file that is not read as YAML. */
export function fileOrigin(file: string, position = { line: 1, column: 1 }): FieldOrigin {
  return { document: { ...(documentsIn("{}", file)[0] as Document), file }, path: [], position };
}

/** The YAML in a block of text, read where it stands so that its lines are the file's. Nothing for any other value. */
export function blockAt({ document, path }: FieldOrigin): Document[] {
  if (typeof valueAt(document.value, path) !== "string") return [];
  const outline = document.outline();
  const { place, exact } = outline.find([...document.prefix, ...path]);
  const { start = 0, end = 0 } = (exact && place.scalar) || {};
  const { line } = outline.position(start);
  const isBlock = line > outline.position(place.start).line && !/^["']/.test(outline.source.text.charAt(start));
  return isBlock
    ? readable(documentsIn("\n".repeat(line - 1) + outline.source.text.slice(start, end), document.file))
    : [];
}

/** Such as `apps/web.yaml:12`. */
export function describeOrigin({ document, path, position }: FieldOrigin): string {
  return `${document.file}:${(position ?? document.locate(path)).line}`;
}

export function failureAt(
  { document, path, position }: FieldOrigin,
  problem: string,
  reason: Failure["reason"] = "BuildFailed",
): Failure {
  return { reason, error: new InputError(problem, { file: document.file, ...(position ?? document.locate(path)) }) };
}

/** A failure at a manifest's field. `problem` may quote the manifest, and what came from a Secret is taken out of it. */
export function failureIn(manifest: Manifest, path: Path, problem: string, reason?: Failure["reason"]): Failure {
  return failureAt(originOf(manifest, path), masked(problem, manifest.secrets), reason);
}

/** Such as `HelmRelease shop/web`, as it may be printed. */
export function titleOf({ kind, namespace, name, secrets }: Manifest): string {
  return masked(`${kind} ${namespace && `${namespace}/`}${name}`, secrets);
}

/** The server faults labels and annotations as a whole. This tells the entry that is most likely the cause. */
export function isOddEntry(key: string, value: unknown): boolean {
  return typeof value !== "string" || [key, value].some((text) => !/^(\w([\w./-]{0,61}\w)?)?$/.test(text));
}

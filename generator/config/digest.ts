import { fingerprint, getOwn, isObject } from "../../runtime/objects.js";
import { readDocuments } from "../documents/index.js";
import { sha256 } from "../sources/store.js";
import { readWhole } from "../sources/text.js";
import type { SourceFile } from "../sources/types.js";

const SCHEMA_MARK =
  /(Custom|Composite)ResourceDefinition|kind["']?: *["']?ManagedResourceDefinition|^ {0,3}["']?(openapi|swagger)["']? *:|"(openapi|swagger)"\s*:\s*"[23]\./m;
// A stand-in for a file that may well be a schema. It is kept so that the parser refuses it.
const LFS_POINTER = "version https://git-lfs.github.com/spec/";

/**
 * The schema files among some files, and a digest of them and of all that they refer to. Names, order, repeats and line endings do not count, so a
 * checkout, an archive and a vendored folder of the same schemas agree. Locks depend on this staying as it is.
 */
export function digestSchemas(candidates: SourceFile[]): { files: SourceFile[]; digest: string } {
  const hashes = new Set<string>();
  const hash = (text: string): unknown => hashes.add(sha256(text.replaceAll("\r\n", "\n")));
  const files = candidates.filter((file) => {
    const text = readWhole(file);
    if (!file.links && !file.catalog && !SCHEMA_MARK.test(text) && !text.startsWith(LFS_POINTER)) return false;
    hash(text);
    for (const linked of Object.values(file.links?.files ?? {})) hash(readWhole(linked));
    return true;
  });
  return { files, digest: `sha256:${sha256([...hashes].sort().join("\n") + "\n")}` };
}

/** Whether only a ManagedResourceDefinition makes a file count, so that a pin from before they were read lacks it. */
export function isManagedOnly(file: SourceFile): boolean {
  const text = readWhole(file);
  return text.includes("ManagedResource") && !SCHEMA_MARK.test(text.replaceAll("ManagedResourceDefinition", ""));
}

/**
 * As `digestSchemas`, for a chart. Layout, comments, the order of keys, labels, annotations, webhook addresses and
 * certificates, and the objects beside a definition do not count. Locks depend on this too staying as it is.
 */
export function digestMeaning(candidates: SourceFile[]): { files: SourceFile[]; digest: string } {
  const hashes = new Set<string>();
  const files = digestSchemas(candidates).files.filter((file) => {
    const meanings = readDocuments(file).flatMap(({ value }) => meaningOf(value) ?? []);
    const linked = Object.values(file.links?.files ?? {}).map(readWhole);
    for (const meaning of [...meanings, ...linked]) hashes.add(sha256(meaning));
    return meanings.length > 0;
  });
  return { files, digest: `sha256:${sha256([...hashes].sort().join("\n") + "\n")}` };
}

function meaningOf(document: unknown): string | undefined {
  if (!isObject(document)) return undefined;
  const { apiVersion, kind, metadata, spec } = document;
  if (kind === undefined) return fingerprint(document);
  if (typeof kind !== "string" || !kind.endsWith("ResourceDefinition") || !isObject(spec)) return undefined;
  const conversion = getOwn(spec["conversion"], "strategy") ?? "None";
  return fingerprint([apiVersion, kind, getOwn(metadata, "name"), { ...spec, conversion }]);
}

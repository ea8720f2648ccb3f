import { readText } from "../sources/text.js";
import { sha256 } from "../sources/store.js";
import type { SourceFile } from "../sources/types.js";

const SCHEMA_MARK =
  /(Custom|Composite)ResourceDefinition|^ {0,3}["']?(openapi|swagger)["']? *:|"(openapi|swagger)"\s*:\s*"[23]\./m;
// A stand-in for a file that may well be a schema. It is kept so that the parser refuses it.
const LFS_POINTER = "version https://git-lfs.github.com/spec/";

/**
 * The schema files among some files, and their digest. Names, order, repeats and line endings do not count, so a
 * checkout, an archive and a vendored folder of the same schemas agree. Locks depend on this staying as it is.
 */
export function digestSchemas(candidates: SourceFile[]): { files: SourceFile[]; digest: string } {
  const hashes = new Set<string>();
  const files = candidates.filter((file) => {
    const text = [...readText(file)].join("");
    if (!SCHEMA_MARK.test(text) && !text.startsWith(LFS_POINTER)) return false;
    hashes.add(sha256(text.replaceAll("\r\n", "\n")));
    return true;
  });
  return { files, digest: `sha256:${sha256([...hashes].sort().join("\n") + "\n")}` };
}

import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { extract } from "tar";

/** The folder with `corpus/` and `verdicts/`. They are other people's work, so they live outside the repository. */
export const SHARED = process.env.CRD_GEN_SHARED ?? fileURLToPath(new URL("../../../shared", import.meta.url));

export function sharedPath(path) {
  const file = join(SHARED, path);
  if (existsSync(file)) return file;
  const remedy = path.startsWith("corpus/") ? "Fetch the corpus with `npm run corpus`" : "See CONTRIBUTING.md";
  throw new Error(`${file} is missing. ${remedy}, or set CRD_GEN_SHARED to the folder that holds ${path}.`);
}

/** The unpacked folder of a corpus set. It is unpacked once and shared, so never write to it. */
export function corpusSet(name) {
  const archive = sharedPath(`corpus/${name}.tar.gz`);
  const home = join(tmpdir(), "crd-gen-corpus");
  const folder = join(home, `${name}-${statSync(archive).size}`);
  if (!existsSync(folder)) {
    mkdirSync(home, { recursive: true });
    const staging = mkdtempSync(join(home, "unpacking-"));
    extract({ file: archive, cwd: staging, sync: true });
    try {
      renameSync(staging, folder);
    } catch (error) {
      // Another test file may have finished first.
      if (!existsSync(folder)) throw error;
      rmSync(staging, { recursive: true });
    }
  }
  return join(folder, name);
}

/** What kube-apiserver said of each object of a set: `{ object, old?, edit, valid, errors }`. */
export function verdicts(name) {
  const text = gunzipSync(readFileSync(sharedPath(`verdicts/${name}.jsonl.gz`))).toString();
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

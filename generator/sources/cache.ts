import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { InputError } from "../base/errors.js";

/** `$CRD_GEN_CACHE_DIR`, or else crd-gen's folder in the platform's cache. It may not exist yet. */
export function cacheFolder(): string {
  const { CRD_GEN_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (CRD_GEN_CACHE_DIR) return resolve(CRD_GEN_CACHE_DIR);
  if (XDG_CACHE_HOME) return resolve(XDG_CACHE_HOME, "crd-gen");
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches", "crd-gen");
  if (process.platform === "win32")
    return join(LOCALAPPDATA ?? join(homedir(), "AppData", "Local"), "crd-gen", "Cache");
  return join(homedir(), ".cache", "crd-gen");
}

/** The system's own message names a hashed entry, or nothing at all. Other errors pass through. */
export function explainCacheError(error: unknown): unknown {
  const { syscall, code } = error as NodeJS.ErrnoException;
  if (!syscall) return error;
  return new InputError(`the cache cannot be written (${code})`, {
    file: cacheFolder(),
    hint: "Set CRD_GEN_CACHE_DIR to a folder that you can write to, on a disk with room.",
  });
}

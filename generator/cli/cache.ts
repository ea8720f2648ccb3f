import { Command } from "commander";
import { count } from "../base/wording.js";
import { cacheFolder, explainCacheError } from "../sources/cache.js";
import { cacheEntries, removeEntries, sizeOf } from "../sources/eviction.js";
import { cacheLimit } from "../sources/limits.js";
import { mebibytes } from "../sources/read.js";
import { logStdout } from "./terminal.js";

export function command(): Command {
  const cache = new Command("cache").description("show where the cache is and how large, or clear it").action(show);
  cache.command("clear").description("remove all that crd-gen keeps in the cache").exitOverride().action(clear);
  return cache;
}

function show(): void {
  const entries = cacheEntries(cacheFolder());
  logStdout(cacheFolder());
  logStdout(
    `${count(entries.length, "entry", "entries")}, ${mebibytes(sizeOf(entries))} of ${mebibytes(cacheLimit())}`,
  );
}

function clear(): void {
  const entries = cacheEntries(cacheFolder());
  try {
    removeEntries(entries);
  } catch (error) {
    throw explainCacheError(error);
  }
  logStdout(
    `Removed ${count(entries.length, "entry", "entries")} (${mebibytes(sizeOf(entries))}) from ${cacheFolder()}`,
  );
}

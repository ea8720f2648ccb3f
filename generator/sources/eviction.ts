import { existsSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

export interface CacheEntry {
  path: string;
  size: number;
  lastUsed: number;
}

/** The cache may be a folder that holds other things too, so only names of our own making count. */
const OWN_NAMES: Record<string, RegExp> = {
  "sources-v1": /^([\da-f]{64}|scratch-\w+)$/,
  builds: /^[\da-f]{20}\./,
  compiled: /\.[\da-f]{8}\.[cm]?js$/,
  render: /\.[\da-f]{8}\.[cm]?js$/,
};
/** Another run may still be reading what was used this recently. */
const IN_USE_MS = 60 * 60 * 1000;

export function cacheEntries(cache: string, parts = Object.keys(OWN_NAMES)): CacheEntry[] {
  return parts.flatMap((part) => {
    const folder = join(cache, part);
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => OWN_NAMES[part]?.test(name)) : [];
    return names.flatMap((name) => describe(join(folder, name)) ?? []);
  });
}

export function sizeOf(entries: CacheEntry[]): number {
  return entries.reduce((total, { size }) => total + size, 0);
}

export function removeEntries(entries: CacheEntry[]): void {
  for (const { path } of entries) rmSync(path, { recursive: true, force: true });
}

/** Removes what has gone unused for longest, until the cache is within its limit. */
export function trimCache(cache: string, limit: number): void {
  try {
    const entries = cacheEntries(cache).sort((a, b) => a.lastUsed - b.lastUsed);
    let excess = sizeOf(entries) - limit;
    for (const entry of entries) {
      if (excess <= 0 || entry.lastUsed > Date.now() - IN_USE_MS) return;
      removeEntries([entry]);
      excess -= entry.size;
    }
  } catch {
    // Another run is changing the cache, and will trim it in its turn.
  }
}

function describe(path: string): CacheEntry | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats && { path, size: stats.size, lastUsed: stats.mtimeMs };
  const inside = readdirSync(path).flatMap((name) => describe(join(path, name)) ?? []);
  return { path, size: sizeOf(inside), lastUsed: stats.mtimeMs };
}

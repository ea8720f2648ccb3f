import type { Secrets } from "./types.js";

/** A text as it may be printed. The longest secret goes first, as it may hold a shorter one. */
export function masked(text: string, secrets: Secrets | undefined): string {
  return [...(secrets ?? [])]
    .sort(([a], [b]) => b.length - a.length)
    .reduce((rest, [secret, standIn]) => rest.replaceAll(secret, () => standIn), text);
}

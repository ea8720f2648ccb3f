import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

export interface MirrorOptions {
  cwd?: string | undefined;
  /** Reads a chart or repository whose URL starts with a key from that key's value, a URL or a folder. */
  mirrors?: Record<string, string> | undefined;
}

/** Where a URL is read from. Of several mirrors, the one with the longest match counts. */
export function mirrored(url: string, { mirrors = {}, cwd = "" }: MirrorOptions): { url: string } | { path: string } {
  const [from, to] =
    Object.entries(mirrors)
      .filter(([start]) => `${url}/`.startsWith(start))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  if (from === undefined || to === undefined) return { url };
  const rest = url.slice(from.length);
  if (to.startsWith("file://")) return { path: resolve(fileURLToPath(to), `./${rest}`) };
  if (!/^[a-z][a-z\d+]+:\/\/|^\w[\w.-]*@/i.test(to)) return { path: resolve(cwd, to, `./${rest}`) };
  return { url: from.endsWith("/") && !/[/:]$/.test(to) ? `${to}/${rest}` : to + rest };
}

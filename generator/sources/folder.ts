import { existsSync, readdirSync, realpathSync, statSync, type Dirent, type Stats } from "node:fs";
import { join } from "node:path";
import type { SourceInfo } from "../model/types.js";
import { childOf, inside, type NamedPath } from "./named-path.js";
import { unreadable } from "./read.js";
import type { OpenOptions, SourceFile } from "./types.js";

export const DOCUMENT_FILE = /\.(ya?ml|json)$/i;

/** The folders of a chart that only Helm reads. */
export const CHART_FOLDERS = ["templates", "crds", "charts"];

export function isSkipped(entryName: string): boolean {
  return entryName.startsWith(".") || entryName === "node_modules";
}

/** The YAML and JSON files under a folder, in sorted order. A Helm chart gives what it renders. */
export async function readFolder(root: NamedPath, source: SourceInfo, options: OpenOptions): Promise<SourceFile[]> {
  const files: SourceFile[] = [];
  const visited = new Set<string>();

  async function visit(folder: NamedPath): Promise<void> {
    const realPath = realpathSync.native(folder.path);
    if (visited.has(realPath)) return;
    visited.add(realPath);
    const isChart = options.rendersCharts !== false && existsSync(join(folder.path, "Chart.yaml"));
    if (isChart && !options.unbuilt) {
      const { readChart } = await import("./helm/index.js");
      files.push(...(await readChart(folder, source, options, readFolder)));
      return;
    }
    for (const found of entriesOf(folder).filter(({ name }) => !isChart || !CHART_FOLDERS.includes(name))) {
      const isWanted = DOCUMENT_FILE.test(found.name) || (options.unbuilt && found.name === "Kustomization");
      if (found.isFile() && !isWanted) continue;
      const entry = inside(folder, found.name);
      const stats = statEntry(entry);
      if (stats?.isDirectory()) await visit(entry);
      else if ((!stats || stats.isFile()) && isWanted) {
        files.push({
          name: entry.name,
          content: { path: entry.path, realPath: found.isFile() ? childOf(realPath, found.name) : undefined },
          size: stats?.size ?? 0,
          explicit: false,
          source,
        });
      }
    }
  }

  await visit(root);
  return files;
}

function entriesOf(folder: NamedPath): Dirent[] {
  try {
    return readdirSync(folder.path, { withFileTypes: true })
      .filter(({ name }) => !isSkipped(name))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    throw unreadable(folder.name, error);
  }
}

/** Nothing for a broken link. It fails when it is read, so that it does not hide the files beside it. */
function statEntry(entry: NamedPath): Stats | undefined {
  try {
    return statSync(entry.path);
  } catch {
    return undefined;
  }
}

import { existsSync, readdirSync, realpathSync, statSync, type Stats } from "node:fs";
import { join } from "node:path";
import type { SourceInfo } from "../model/types.js";
import { inside, type NamedPath } from "./named-path.js";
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
    const realPath = realpathSync(folder.path);
    if (visited.has(realPath)) return;
    visited.add(realPath);
    const isChart = options.rendersCharts !== false && existsSync(join(folder.path, "Chart.yaml"));
    if (isChart && !options.unbuilt) {
      const { readChart } = await import("./helm/index.js");
      files.push(...(await readChart(folder, source, options, readFolder)));
      return;
    }
    for (const entryName of entriesOf(folder).filter((name) => !isChart || !CHART_FOLDERS.includes(name))) {
      const entry = inside(folder, entryName);
      const stats = statEntry(entry);
      const isWanted = DOCUMENT_FILE.test(entryName) || (options.unbuilt && entryName === "Kustomization");
      if (stats?.isDirectory()) await visit(entry);
      else if ((!stats || stats.isFile()) && isWanted) {
        files.push({
          name: entry.name,
          content: { path: entry.path },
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

function entriesOf(folder: NamedPath): string[] {
  try {
    return readdirSync(folder.path)
      .filter((entryName) => !isSkipped(entryName))
      .sort();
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

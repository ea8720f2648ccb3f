// A Helm chart in memory, with its subcharts unpacked, so that what it holds can be known before Helm runs.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import ignore from "ignore";
import { FAILSAFE_SCHEMA, load } from "js-yaml";
import { InputError } from "../../base/errors.js";
import { listAt, textAt } from "../../base/values.js";
import { overSizeLimit, sizeLimit } from "../limits.js";
import { inside, type NamedPath } from "../named-path.js";
import { readTar } from "../tar.js";
import { chooseVersion } from "./versions.js";

export interface Chart {
  /** As messages name it. */
  name: string;
  /** By their paths in the chart, with slashes. */
  files: Map<string, Buffer>;
}

/** An entry of a chart's `dependencies`. Its version is the locked one, where there is a lock. */
export interface Dependency {
  name: string;
  version: string;
  repository: string;
}

const PACKED_SUBCHART = /^((?:charts\/[^/]+\/)*charts\/[^/]+)\.tgz$/;
const MOST_NESTED_CHARTS = 16;

/** Reads a chart's folder, less what its `.helmignore` lists. `admit` sees the real path of each link, and may throw. */
export function readChartFolder(folder: NamedPath, admit?: (link: NamedPath) => void): Chart {
  const rules = join(folder.path, ".helmignore");
  const hidden = ignore({ ignorecase: false }).add([".git", "templates/.?*"]);
  if (existsSync(rules)) hidden.add(readFileSync(rules, "utf8"));
  const files = new Map<string, Buffer>();
  let room = sizeLimit();
  const visit = (prefix: string, ancestors: string[]): void => {
    for (const entry of readdirSync(join(folder.path, prefix), { withFileTypes: true })) {
      const { path, name } = inside(folder, prefix + entry.name);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats || hidden.ignores(prefix + entry.name + (stats.isDirectory() ? "/" : ""))) continue;
      const real = realpathSync.native(path);
      if (entry.isSymbolicLink()) admit?.({ path: real, name });
      if ((room -= stats.size) < 0) throw overSizeLimit(folder.name);
      if (stats.isFile()) files.set(prefix + entry.name, readFileSync(path));
      else if (stats.isDirectory() && !ancestors.includes(real)) visit(`${prefix}${entry.name}/`, [...ancestors, real]);
    }
  };
  visit("", [realpathSync.native(folder.path)]);
  return withSubchartsUnpacked({ name: folder.name, files }, 0);
}

/** Reads what `helm package` makes. */
export function unpackChart(bytes: Buffer, name: string, depth = 0): Chart {
  const entries = [...readTar(bytes, name).files].map(
    ([path, content]) => [path.replace(/^[^/]*\//, ""), content] as const,
  );
  const files = new Map(entries.filter(([path]) => !path.split(/[/\\]/).includes("..")));
  if (!files.has("Chart.yaml")) throw new InputError("is not a Helm chart, as it has no Chart.yaml", { file: name });
  return withSubchartsUnpacked({ name, files }, depth);
}

function withSubchartsUnpacked(chart: Chart, depth: number): Chart {
  if (depth > MOST_NESTED_CHARTS)
    throw new InputError(`nests more than ${MOST_NESTED_CHARTS} charts`, { file: chart.name });
  for (const [path, bytes] of [...chart.files]) {
    const folder = PACKED_SUBCHART.exec(path)?.[1];
    if (!folder) continue;
    chart.files.delete(path);
    addFolder(chart, folder, unpackChart(bytes, posix.join(chart.name, path), depth + 1));
  }
  return chart;
}

export function addFolder({ files }: Chart, folder: string, content: Chart): void {
  for (const [path, bytes] of content.files) files.set(`${folder}/${path}`, bytes);
}

/** One of a chart's YAML files, with every scalar as text. Nothing for one that cannot be read, which Helm will report. */
export function metadataOf({ files }: Chart, path = "Chart.yaml"): unknown {
  try {
    return load(String(files.get(path) ?? "{}"), { schema: FAILSAFE_SCHEMA, json: true });
  } catch {
    return undefined;
  }
}

/** The subcharts that a chart lists and does not hold. */
export function missingDependencies(chart: Chart): Dependency[] {
  const entriesOf = (...paths: string[]): Dependency[] =>
    paths
      .flatMap((path) => listAt(metadataOf(chart, path), "dependencies"))
      .map((entry) => ({
        name: textAt(entry, "name"),
        version: textAt(entry, "version"),
        repository: textAt(entry, "repository"),
      }));
  const present = [...chart.files.keys()]
    .filter((path) => /^charts\/[^/]+\/Chart\.yaml$/.test(path))
    .map((path) => textAt(metadataOf(chart, path), "name"));
  const locked = entriesOf("Chart.lock", "requirements.lock");
  return entriesOf("Chart.yaml", "requirements.yaml")
    .map((entry, index) =>
      locked[index]?.name === entry.name && isWithin(locked[index], entry) ? locked[index] : entry,
    )
    .filter(({ name }) => !present.includes(name));
}

/** A lock that was made before its chart changed says nothing. */
function isWithin(locked: Dependency, wanted: Dependency): boolean {
  return locked.repository === wanted.repository && chooseVersion([locked.version], wanted.version) !== undefined;
}

/** Whether any template of a chart or of its subcharts has some text. */
export function templatesMatch({ files }: Chart, pattern: RegExp): boolean {
  return [...files].some(([path, bytes]) => isTemplate(path) && pattern.test(bytes.toString()));
}

export function isTemplate(path: string): boolean {
  return /^(charts\/[^/]+\/)*templates\//.test(path);
}

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Path } from "../../runtime/result.js";
import { InputError } from "../base/errors.js";
import { apiVersionOf } from "../model/query.js";
import { SchemaSet, type SchemaSetOptions } from "../pipeline/schema-set.js";
import type { Document } from "../documents/index.js";
import { readFolder } from "../sources/folder.js";
import { inside, type NamedPath } from "../sources/named-path.js";
import { readChart } from "../sources/helm.js";
import type { SourceFile, SourceOptions } from "../sources/types.js";
import { withoutQuotedInput } from "./complaints.js";
import { definitionsAmong } from "./definitions.js";
import { inParallel } from "./parallel.js";
import { readManifests } from "./read.js";
import { sortOf, type Repository } from "./repository.js";
import type { Failure, Manifest, FieldOrigin, Unchecked } from "./types.js";

const RENDERED = " (rendered)";

/** What some charts deploy, or why that is not known. `paths` are their Chart.yaml files. Helm is told of every known kind. */
export async function renderCharts(
  paths: string[],
  repository: Repository,
  { files, built, schemas }: { files: SourceFile[]; built: Manifest[]; schemas: SourceFile[] },
  options: SourceOptions & Pick<SchemaSetOptions, "kubernetesVersion">,
): Promise<(Manifest | Failure | Unchecked)[]> {
  // Helm installs a chart's crds/ before it renders the templates.
  const crds = paths.map((path) => join(dirname(path), "crds")).filter((path) => sortOf(path) === "folder");
  const own = await Promise.all(
    crds.map((path) => readFolder({ path, name: path }, { name: path }, { unbuilt: true })),
  );
  const overrides = definitionsAmong(
    [...readManifests([...files, ...own.flat()]), ...built].filter((each) => "object" in each),
  ).map(({ definition }) => definition);
  const capabilities = capabilitiesOf(
    new SchemaSet(schemas, { kubernetesVersion: options.kubernetesVersion, overrides, allowEmpty: true }),
  );
  return (await inParallel(paths, (path) => renderChart(path, repository, { ...options, capabilities }))).flat();
}

function capabilitiesOf(schemas: SchemaSet): SourceOptions["capabilities"] {
  const kinds = schemas.known().filter(({ flavor }) => flavor !== "plain");
  const apiVersions = new Set(kinds.flatMap((kind) => [apiVersionOf(kind), `${apiVersionOf(kind)}/${kind.kind}`]));
  return { kubeVersion: `${schemas.release()}.0`, apiVersions: [...apiVersions] };
}

async function renderChart(
  path: string,
  repository: Repository,
  options: SourceOptions,
): Promise<(Manifest | Failure | Unchecked)[]> {
  const file = repository.nameOf(path);
  const chart = { path: dirname(path), name: dirname(file) };
  let files: SourceFile[];
  try {
    files = await readChart(chart, { name: chart.name }, options, readFolder);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (error.problem.startsWith("needs helm"))
      return [{ file, status: "unsupported", cause: "chart that needs helm" }];
    if (error.problem.endsWith("renders nothing"))
      return [{ file, status: "unsupported", cause: "chart that renders nothing with these values" }];
    return [{ reason: "BuildFailed", error: placedFailure(error, chart) }];
  }
  const build = { name: chart.name };
  return files.flatMap((rendered) => {
    const relativeName = rendered.name.replace(RENDERED, "").slice(inside(chart, "").name.length);
    // A packed subchart's templates are not files that anyone can open.
    const source = inside(chart, existsSync(join(chart.path, relativeName)) ? relativeName : "Chart.yaml");
    const lines = (): string[] => repository.textAt(source.path).split(/\r?\n/);
    const read = "path" in rendered.content ? rendered : { ...rendered, name: source.name };
    return Array.from(readManifests([read]), (manifest): Manifest | Failure => {
      if (manifest instanceof InputError) {
        const problem = `in what this renders, on line ${manifest.details.line}: ${manifest.problem}`;
        return {
          reason: "Unreadable",
          error: read === rendered ? manifest : new InputError(problem, { file: source.name }),
        };
      }
      if (read === rendered) return { ...manifest, build };
      const trace = (field: Path): FieldOrigin => ({
        document: manifest.document,
        path: field,
        position: placeInTemplate(manifest.document, field, lines()),
      });
      const locate: Document["locate"] = (field) => placeInTemplate(manifest.document, field, lines());
      return { ...manifest, document: { ...manifest.document, locate }, build, trace };
    });
  });
}

/** Helm names a template as `chart/templates/a.yaml:3:14`, or without the numbers when its output is no YAML. */
function placedFailure({ problem }: InputError, chart: NamedPath): InputError {
  const [absent] = /the subchart \S+ is enabled, but missing in charts\//.exec(problem) ?? [];
  if (absent) {
    return new InputError(`${absent}; run \`helm dependency build\` first`, { file: inside(chart, "Chart.yaml").name });
  }
  const places = [...problem.matchAll(/[\w.-]+\/((?:charts\/[\w.-]+\/)*templates\/[^\s:()"]+)(?::(\d+))?/g)];
  const [, template = "", line] = places.find(([, path = ""]) => existsSync(join(chart.path, path))) ?? [];
  const file = inside(
    chart,
    template || (/values\.yaml|values don't meet/.test(problem) ? "values.yaml" : "Chart.yaml"),
  );
  const cause = problem.replace(/\s*Use --debug flag.*/, "").replace(/\s+/g, " ");
  // Only a complaint about the output quotes it.
  const shown = /YAML parse error|unmarshal/.test(cause) ? withoutQuotedInput(cause) : cause;
  return new InputError(shown, {
    file: existsSync(file.path) ? file.name : inside(chart, "Chart.yaml").name,
    line: line ? Number(line) : undefined,
  });
}

/**
 * Helm copies a template's own text as it stands, so the keys on the way to a field are found there with the same
 * indentation. Where they run out, a helper or a value wrote the rest, and the last key found is the place.
 */
function placeInTemplate(document: Document, path: Path, lines: string[]): { line: number; column: number } {
  const outline = document.outline();
  const renderedLine = (steps: Path): string | undefined => {
    const { place, exact } = outline.find([...document.prefix, ...steps]);
    const { start, end } = outline.lineAround(place.start);
    return exact ? outline.source.text.slice(start, end).trimEnd() : undefined;
  };
  const isSeparator = (line: string): boolean => line.startsWith("---");
  const endFrom = (start: number): number => {
    const end = lines.findIndex((line, index) => index > start && isSeparator(line));
    return end === -1 ? lines.length : end;
  };
  const find = (wanted: string | undefined, from: number, to: number): number => {
    const key = wanted?.slice(0, wanted.includes(":") ? wanted.indexOf(":") + 1 : wanted.search(/[^\s-]/));
    const within = (fits: (line: string) => boolean): number =>
      lines.findIndex((line, index) => index >= from && index < to && fits(line));
    const same = within((line) => line.trimEnd() === wanted);
    return same === -1 && key ? within((line) => line.startsWith(key) && line.includes("{{")) : same;
  };

  const kindAt = Math.max(0, find(renderedLine(["kind"]), 0, lines.length));
  const nameAt = lines.findIndex(
    (line, index) => index >= kindAt && line.trimEnd() === renderedLine(["metadata", "name"]),
  );
  const anchor = nameAt === -1 ? kindAt : nameAt;
  let at = lines.findLastIndex((line, index) => index < anchor && isSeparator(line)) + 1;
  const end = endFrom(at);
  for (let depth = 1; depth <= path.length; depth++) {
    const next = find(renderedLine(path.slice(0, depth)), at, end);
    if (next === -1) break;
    at = next;
  }
  return { line: at + 1, column: Math.max(0, lines[at]?.search(/[^\s-]/) ?? 0) + 1 };
}

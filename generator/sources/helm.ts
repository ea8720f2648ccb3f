import { existsSync, readFileSync } from "node:fs";
import { devNull } from "node:os";
import { join, resolve } from "node:path";
import { parseDocument } from "yaml";
import { InputError } from "../base/errors.js";
import type { SourceInfo } from "../model/types.js";
import { inside, type NamedPath } from "./named-path.js";
import { runProgram, type ProgramResult } from "./program.js";
import type { SourceFile, SourceOptions } from "./types.js";

type FolderReader = (folder: NamedPath, source: SourceInfo, options: SourceOptions) => Promise<SourceFile[]>;

/** The files in a chart's `crds/` and what its templates render, with those of its enabled subcharts. */
export async function readChart(
  chart: NamedPath,
  outer: SourceInfo,
  options: SourceOptions,
  readFolder: FolderReader,
): Promise<SourceFile[]> {
  const manifest = parseDocument(readFileSync(join(chart.path, "Chart.yaml"), "utf8"), { schema: "failsafe" });
  const text = (...path: string[]): string | undefined => {
    const value = manifest.getIn(path);
    return typeof value === "string" ? value : undefined;
  };
  const version = text("version");
  const license = text("annotations", "artifacthub.io/license");
  const source = {
    ...outer,
    name: text("name") ?? outer.name,
    ...(version && { version }),
    ...(license && { license }),
  };

  // A library chart only lends helpers to others, and helm refuses to render it.
  if (text("type") === "library") return [];
  const has = (folder: string): boolean => existsSync(join(chart.path, folder));
  if (!has("templates") && !has("charts") && !manifest.has("dependencies")) {
    return has("crds") ? readFolder(inside(chart, "crds"), source, options) : [];
  }

  const files = [...splitByTemplate(await render(chart, options))].map(([path, rendered]): SourceFile => {
    const bytes = Buffer.from(rendered);
    const name = inside(chart, path).name + (/(^|\/)templates\//.test(path) ? " (rendered)" : "");
    return { name, content: { bytes }, size: bytes.length, explicit: false, source, fromHelm: true };
  });
  if (files.length > 0) return files;
  throw new InputError("the chart renders nothing", {
    file: chart.name,
    hint: "If a value turns its CRDs on, give it with --set or --values, or as `values` in crd-gen.yaml.",
  });
}

async function render(chart: NamedPath, options: SourceOptions): Promise<string> {
  const { cwd = "", values = [], inlineValues = {}, set = [], capabilities } = options;
  // Joined to its flag by `=`, a value is never read as another flag. Helm reads a list of files as CSV.
  const fileFlags = values.map((file) => `--values="${resolve(cwd, file).replaceAll('"', '""')}"`);
  const args = ["template", "--include-crds", ...fileFlags, "--values=-", ...set.map((pair) => `--set=${pair}`)];
  if (capabilities) {
    args.push(
      `--kube-version=${capabilities.kubeVersion}`,
      ...capabilities.apiVersions.map((id) => `--api-versions=${id}`),
    );
  }
  const template = (path: string): Promise<ProgramResult> =>
    runProgram("helm", [...args, "--", "release", path], {
      name: chart.name,
      whenMissing: "Install Helm. If the chart keeps all of its CRDs in crds/, you can name that folder instead.",
      // The current context's namespace would make the result differ from one machine to the next.
      env: { KUBECONFIG: devNull, HELM_NAMESPACE: "default" },
      input: JSON.stringify(inlineValues),
    });
  const first = await template(chart.path);
  const missing = first.succeeded ? undefined : /missing in charts\/ directory: (.+)/.exec(first.complaint)?.[1];
  const { succeeded, output, complaint } = missing
    ? await (await import("./helm-stand-ins.js")).withStandIns(chart.path, missing.split(", "), template)
    : first;
  if (succeeded) return output.toString();
  throw new InputError(`helm template failed: ${complaint}`, {
    file: chart.name,
    hint: "Give values with --set or --values. Fetch missing subcharts with `helm dependency build`.",
  });
}

/** Helm heads each document with the file that it came from, under the chart's name. */
function splitByTemplate(output: string): Map<string, string> {
  const parts = output.split(/^---\r?\n# Source: [^/\n]*\/(.*)\r?\n/m);
  const rendered = new Map<string, string>();
  for (let index = 1; index < parts.length; index += 2) {
    const [path = "", text = ""] = parts.slice(index, index + 2);
    rendered.set(path, rendered.has(path) ? `${rendered.get(path)}---\n${text}` : text);
  }
  return new Map([...rendered].sort(([a], [b]) => (a < b ? -1 : 1)));
}

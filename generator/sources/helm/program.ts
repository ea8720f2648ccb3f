// Runs the real Helm. All matching of what it prints is here.
import { devNull } from "node:os";
import { join } from "node:path";
import { pointerSteps } from "../../../runtime/apply/json-patch.js";
import type { Path } from "../../../runtime/result.js";
import { textAt } from "../../base/values.js";
import { runProgram } from "../program.js";
import { removeTree, writeTree, type FileTree } from "../scratch.js";
import type { SourceOptions } from "../types.js";
import { isTemplate, metadataOf, type Chart, type Dependency } from "./chart.js";
import { lowestVersion } from "./versions.js";

export interface HelmRequest {
  release: string;
  namespace: string;
  /** The texts of values files. Later ones win. */
  values: string[];
  /** Each with its value after `=`, which keeps that from being read as another flag. */
  flags: string[];
  capabilities?: SourceOptions["capabilities"];
}

/** What Helm says of a chart that it cannot render. Only `text` may quote a value. */
export interface HelmError {
  /** A template cannot be parsed, whatever the values. */
  isSyntax: boolean;
  text: string;
  /** The subchart that is turned on, but is only a stand-in. */
  missingSubchart?: string | undefined;
  /** The template that failed, as its path in the chart. */
  template?: { path: string; line: number | undefined } | undefined;
  /** The part of `text` that is the chart's own words or Helm's, where that is certain. */
  cause?: string | undefined;
  /** The values that break a `values.schema.json`. */
  violations: { path: Path; demand: string; isLack: boolean }[];
}

/** What each template rendered, by its path in the chart. */
export type HelmOutput = Map<string, string>;

/** The current context's namespace would make the result differ from one machine to the next. */
export const HELM_ENVIRONMENT = { KUBECONFIG: devNull, HELM_NAMESPACE: "default" };

const MISSING_MARK = "crd-gen has no subchart";
const OUTWARD_REFERENCE =
  /("\$(?:ref|dynamicRef|recursiveRef|schema)"\s*:\s*)"(?!#|https?:\/\/json-schema\.org\/)[^"]*"/g;
const API_TEST = /(?<=APIVersions\.Has\s+")[^"]+(?=")/g;

/**
 * Helm refuses a chart that lacks a subchart, even one that its values turn off. Given a stand-in that fails when it is
 * rendered, Helm itself works out from conditions, tags and aliases whether it is needed.
 */
export function standInFor({ name, version }: Dependency): Chart {
  const metadata = JSON.stringify({ apiVersion: "v2", name, version: lowestVersion(version) });
  const template = `{{ fail ${JSON.stringify(`${MISSING_MARK} ${name.replace(/[^\w.-]/g, "")}`)} }}`;
  return {
    name,
    files: new Map([
      ["Chart.yaml", Buffer.from(metadata)],
      ["templates/missing.yaml", Buffer.from(template)],
    ]),
  };
}

/** The schemas of values that send Helm to a URL or to a file. */
export function outwardSchemas({ files }: Chart): string[] {
  const isOutward = (path: string): boolean => String(files.get(path)).search(OUTWARD_REFERENCE) !== -1;
  return [...files.keys()].filter((path) => /(^|\/)values\.schema\.json$/.test(path) && isOutward(path));
}

/**
 * The copy of a chart that Helm is given. Its schemas refer to no file, nor to a URL when `offline` is set. No flag takes
 * an API version out of Helm's built-in list, so a test for one that the cluster lacks asks for one that is in no list.
 */
export function filesForHelm(
  chart: Chart,
  { offline, capabilities }: Pick<SourceOptions, "offline" | "capabilities">,
): FileTree {
  const files: FileTree = new Map(chart.files);
  for (const path of outwardSchemas(chart)) {
    const isAllowed = (reference: string): boolean => !offline && /:\s*"https?:/.test(reference);
    files.set(
      path,
      String(files.get(path)).replace(OUTWARD_REFERENCE, (found) => (isAllowed(found) ? found : '"$comment": ""')),
    );
  }
  const served = new Set(capabilities?.apiVersions);
  for (const [path, bytes] of capabilities ? chart.files : []) {
    if (!isTemplate(path) || !bytes.includes("APIVersions.Has")) continue;
    files.set(
      path,
      bytes.toString().replace(API_TEST, (id) => (served.has(id) ? id : `unserved/${id}`)),
    );
  }
  return files;
}

/** Renders the chart that `writeTree` put in `folder`. Throws `MissingProgramError` when there is no Helm. */
export async function runHelm(
  chart: Chart,
  folder: string,
  request: HelmRequest,
  scratch: string,
): Promise<HelmOutput | HelmError> {
  const { release, namespace, values, flags, capabilities } = request;
  const home = writeTree(scratch, new Map(values.map((text, index) => [`${index}.yaml`, text])));
  const args = [
    ...["template", `--namespace=${namespace}`, ...values.map((_, index) => `--values=${index}.yaml`), ...flags],
    ...(capabilities ? [`--kube-version=${capabilities.kubeVersion}`] : []),
    ...(capabilities?.apiVersions.map((id) => `--api-versions=${id}`) ?? []),
  ];
  const { succeeded, output, fullStderr } = await runProgram("helm", [...args, "--", release, folder], {
    name: chart.name,
    whenMissing: "Install Helm, or leave the chart out.",
    cwd: home,
    // A run is short, and would spend much of its time collecting garbage.
    env: { ...HELM_ENVIRONMENT, GOGC: "400" },
  }).finally(() => removeTree(home));
  if (succeeded) return splitByTemplate(output.toString());
  return readError(fullStderr.replaceAll(join(folder, "/"), ""), chart);
}

/** Helm heads each document with the file that it came from, under the chart's name. */
function splitByTemplate(output: string): HelmOutput {
  const parts = output.split(/^---\r?\n# Source: [^/\n]*\/(.*)\r?\n/m);
  const rendered: HelmOutput = new Map();
  for (let index = 1; index < parts.length; index += 2) {
    const [path = "", text = ""] = parts.slice(index, index + 2);
    rendered.set(path, rendered.has(path) ? `${rendered.get(path)}---\n${text}` : text);
  }
  return new Map([...rendered].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The errors that hold no value, as parts of Helm's whole text. */
const PLAIN_CAUSES = [
  /nil pointer evaluating \S+( \{\}\.\w+)?/,
  /wrong type for value; expected [\w[\] {}]+; got [\w[\] {}]+/,
  /can't evaluate field \w+ in type [\w[\] {}]+/,
  /(?<=parse error at \([^)]*\): ).*/,
  /no template "[\w.-]+" associated/,
  /chart requires kubeVersion: .*/,
  /invalid release name.*/,
  /(?<=error converting YAML to JSON: yaml: )(line \d+: )?(mapping values|did not find|could not find|found character|block sequence)[\w ':<>-]*/,
  /(?<=validation: )chart\.metadata\.\w+ is required|Chart\.yaml file is missing/,
];

function readError(whole: string, chart: Chart): HelmError {
  const error = whole
    .replace(/^[^]*?^Error: /m, "")
    .replace(/\s*Use --debug flag.*/, "")
    .trim();
  const text = error.replace(/\s+/g, " ");
  const [, path, line] = /[\w.-]+\/((?:charts\/[\w.-]+\/)*templates\/[^\s:()"]+)(?::(\d+))?/.exec(text) ?? [];
  // What a chart gives to `required` or `fail` is its own text if a template holds it word for word.
  const said = /execution error at \([^)]*\): (.*)/.exec(text)?.[1];
  const isOwn = said && [...chart.files].some(([file, bytes]) => isTemplate(file) && bytes.includes(said));
  const expression = /at <([$.\w]+)>/.exec(text)?.[1];
  const plain = said ? undefined : PLAIN_CAUSES.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
  return {
    text,
    isSyntax: error.startsWith("parse error at"),
    missingSubchart: new RegExp(`${MISSING_MARK} (\\S*)`).exec(text)?.[1],
    template: path ? { path, line: line ? Number(line) : undefined } : undefined,
    cause: isOwn ? said : plain && [expression, plain].filter(Boolean).join(": "),
    violations: error.startsWith("values don't meet") ? readViolations(error, chart) : [],
  };
}

/** The demands that quote the schema and not the value. */
const PLAIN_DEMAND =
  /^(got \w+, want [\w ]+|missing propert.*|additional propert.*|value must be .*|Invalid type\. .*|\w+ is required)$|(?<=' )(does not match pattern '.*|is not valid [\w-]+)/;

/** Helm lists them under each chart's name, as `- at '/a/0': …`, or before 3.18.5 as `- a.0: …`. */
function readViolations(error: string, chart: Chart): HelmError["violations"] {
  const violations: HelmError["violations"] = [];
  let prefix: string[] = [];
  for (const line of error.split("\n").slice(1)) {
    const [, pointer, dotted, said] = /^- (?:at '(.*?)'|(\S+)): (.*)/.exec(line) ?? [];
    const name = /^([\w.-]+):$/.exec(line)?.[1];
    if (name) prefix = name === textAt(metadataOf(chart), "name") ? [] : [name];
    if (said === undefined) continue;
    const steps =
      pointer === undefined ? (dotted === "(root)" ? [] : (dotted?.split(".") ?? [])) : pointerSteps(pointer);
    const extra =
      /^additional propert\w+ '([^']*)'|^Additional property (\S+)/.exec(said)?.slice(1).filter(Boolean) ?? [];
    const [, keyword, limit] = /^(\w+): got \S+, want (\S+)$/.exec(said) ?? [];
    violations.push({
      path: [...prefix, ...steps, ...extra].map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
      demand: keyword ? `${keyword} is ${limit}` : (PLAIN_DEMAND.exec(said)?.[0] ?? "does not fit"),
      isLack: /^missing propert|is required$|^minLength|^got null|failed/.test(said),
    });
  }
  return violations;
}

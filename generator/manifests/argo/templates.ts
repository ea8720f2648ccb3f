// Fills an ApplicationSet's parameters into its templates. Helm has the same Go templates, so it works out all but the plainest.
import { printJson } from "../../../runtime/json.js";
import { isObject } from "../../../runtime/objects.js";
import { leavesOf, listAt, valueAt } from "../../base/values.js";
import { documentsIn, readable } from "../../documents/text.js";
import { runHelm } from "../../sources/helm/program.js";
import { writeTree } from "../../sources/scratch.js";
import type { BuildContext } from "../deployer.js";
import { originOf, titleOf } from "../origins.js";
import { failed, needsProgram, unchecked } from "../remote.js";
import type { Manifest } from "../types.js";

export type SetParameters = Record<string, unknown>;

const FIELD_CHAIN = /\{\{ *((?:\.\w+)+) *\}\}/g;
/** In an action: a quoted text, or else a chain of fields with the variable that it starts from, if any. */
const TEXT_OR_CHAIN = /"(?:\\.|[^"\\])*"|`[^`]*`|(?<![\w).$])(\$\w*)?((?:\.[A-Za-z_]\w*)+)/g;
/** Argo CD's own function, which makes a text fit for a name. */
const NORMALIZE =
  '{{ define "normalize" }}{{ regexReplaceAll "[^a-z0-9.-]" (lower .) "-" | trunc 253 | trimAll "-." }}{{ end }}';

export function usesGoTemplate({ object }: Manifest): boolean {
  return valueAt(object, ["spec", "goTemplate"]) === true;
}

function isStrict({ object }: Manifest): boolean {
  return listAt(object, "spec", "goTemplateOptions").includes("missingkey=error");
}

/** Parameters as texts under keys such as `cluster.name`, which is how a set without Go templates has them. */
export function flattened(parameters: unknown): SetParameters {
  return Object.fromEntries(Array.from(leavesOf(parameters), ([path, value]) => [path.join("."), String(value)]));
}

/** A copy of a value for each set of parameters, with them filled into its keys and texts. */
export async function fillTemplates(
  template: unknown,
  all: SetParameters[],
  set: Manifest,
  context: BuildContext,
): Promise<unknown[]> {
  if (!usesGoTemplate(set)) {
    const fill = (text: string, parameters: SetParameters): string =>
      text.replace(
        /\{\{(.*?)\}\}/g,
        (whole, name: string) => (valueAt(parameters, [name.trim()]) as string | undefined) ?? whole,
      );
    return all.map((parameters) => mapTexts(template, (text) => fill(text, parameters)));
  }
  const written = [...leavesOf(template)].flat(2).filter((text) => typeof text === "string");
  const texts = new Set(written.filter((text) => text.replace(FIELD_CHAIN, "").includes("{{")));
  const results = texts.size > 0 && all.length > 0 ? await evaluate([...texts], all, set, context) : [];
  const lookUp = (chain: string, parameters: SetParameters): string => {
    const value = valueAt(parameters, chain.split(".").slice(1)) as string | undefined;
    if (value === undefined && isStrict(set))
      throw failed(set, ["spec", "template"], `${titleOf(set)} uses ${chain}, which its generator does not give`);
    return String(value ?? "<no value>");
  };
  return all.map((parameters, row) =>
    mapTexts(template, (text) =>
      texts.has(text)
        ? String(listAt(results, row)[[...texts].indexOf(text)])
        : text.replace(FIELD_CHAIN, (_, chain: string) => lookUp(chain, parameters)),
    ),
  );
}

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [change(key), mapTexts(inner, change)]));
  return typeof value === "string" ? change(value) : value;
}

/** Helm has no `missingkey=error`, so each chain of fields is led by a test of its keys. `and` gives its last value. */
function withKeysRequired(action: string): string {
  return action.replace(TEXT_OR_CHAIN, (whole, variable: string = "", chain: string = "") => {
    // Such as `$version.Compare`, which is a method and may take arguments.
    if (!chain || (variable.length > 1 && /\.[A-Z]\w*$/.test(chain))) return whole;
    const keys = chain.split(".").slice(1);
    const tests = keys.map((key, depth) => {
      const holder = [variable, ...keys.slice(0, depth)].join(".") || ".";
      return `(or (not (kindIs "map" ${holder})) (hasKey ${holder} "${key}") (fail "it uses ${whole}, which its generator does not give"))`;
    });
    return `(and ${tests.join(" ")} ${whole})`;
  });
}

/** What each template gives for each set of parameters, from one run of Helm on a chart that holds them. */
async function evaluate(
  texts: string[],
  all: SetParameters[],
  set: Manifest,
  { tools }: BuildContext,
): Promise<unknown[]> {
  if (texts.some((text) => /\{\{[^}]*\bslugify\b/.test(text)))
    throw unchecked(set, "unsupported", "ApplicationSet that uses slugify");
  const withOwnFunctions = (text: string): string =>
    text.replace(/\{\{.*?\}\}/gs, (action) =>
      (isStrict(set) ? withKeysRequired(action) : action).replace(/(?<![.\w"$])normalize\b/g, 'include "normalize"'),
    );
  const definitions = texts.map((text, index) => `{{ define "t${index}" }}${withOwnFunctions(text)}{{ end }}`);
  const row = `(list ${texts.map((_, index) => `(include "t${index}" .)`).join(" ")})`;
  const files = new Map(
    [
      ["Chart.yaml", '{ "apiVersion": "v2", "name": "set", "version": "1.0.0" }'],
      ["templates/_texts.tpl", [NORMALIZE, ...definitions].join("\n")],
      ["templates/rows.yaml", `rows:\n{{- range .Values.rows }}\n- {{ toJson ${row} }}\n{{- end }}\n`],
    ].map(([path = "", text = ""]) => [path, Buffer.from(text)]),
  );
  const request = { release: "set", namespace: "default", values: [printJson({ rows: all })], flags: [] };
  const advice = "Install Helm, to work out its Go templates, or leave this out with --ignore";
  const output = await tools
    .inTurn(() => runHelm({ name: set.document.file, files }, writeTree(tools.scratch, files), request, tools.scratch))
    .catch(needsProgram(() => originOf(set, ["spec", "goTemplate"]), advice));
  if (output instanceof Map) return listAt(readable(documentsIn([...output.values()].join(""), ""))[0]?.value, "rows");
  const cause =
    output.cause ?? (set.secrets ? "what Helm says of it is hidden, as it holds a Secret's value" : output.text);
  throw failed(set, ["spec", "template"], `a template of ${titleOf(set)} cannot be filled in: ${cause}`);
}

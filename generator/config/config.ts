import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Path } from "../../runtime/result.js";
import { nearest } from "../../runtime/suggest.js";
import { InputError } from "../base/errors.js";
import { PACKAGE_ROOT } from "../base/installation.js";
import { typeOfPath } from "../base/paths.js";
import { emitterFile } from "../pipeline/emitter-file.js";
import type { OutputOptions } from "../pipeline/options.js";
import { ignorer, splitNegated } from "../sources/ignore.js";
import { isShipped, releaseNamed } from "../sources/kubernetes/data.js";
import { isRemote, parseLocation, repositoryName, type Location } from "../sources/location.js";
import { DIGEST } from "../sources/oci/reference.js";
import { CONFIG_NAME, nearestConfig } from "./find.js";
import { checkFormat } from "./format.js";
import { checkSplit } from "./services.js";
import type { Config, ConfigOptions, Output, Source, SourceSettings, Use, ValidateSettings } from "./types.js";
import { validateSettings, type ValidateData } from "./validation.js";
import { YamlFile } from "./yaml-file.js";

export const REF_PLACEHOLDER = "{ref}";

type UseData = string | { source: string; files?: string[] };

interface ConfigData {
  kubernetesVersion?: string | number;
  sources?: Record<string, string | SourceSettings>;
  validate?: ValidateData;
  outputs?: (Omit<OutputOptions, "emitters"> & { sources: UseData[]; emitters?: string[] } & Pick<
      Output,
      "serviceNames"
    >)[];
}

// The schema that editors get is the one that the loader enforces.
const SCHEMA = JSON.parse(readFileSync(join(PACKAGE_ROOT, "schemas", "crd-gen.schema.json"), "utf8")) as object;

export function readConfig({ config, cwd = "" }: ConfigOptions): Config {
  const given = config === undefined ? undefined : resolve(cwd, config);
  const isFolder = given !== undefined && typeOfPath(given) === "folder";
  const path = isFolder ? join(given, CONFIG_NAME) : (given ?? nearestConfig(cwd));
  if (path !== undefined) return interpretConfig(new YamlFile(path));
  throw new InputError(`no input was given, and there is no ${CONFIG_NAME} in this folder or above it`, {
    hint: "Name the CRDs, as in `crd-gen ./crds`, or write a config with `crd-gen init`.",
  });
}

/** The `validate` section of another version of a config, whose paths start from this one's folder. */
export function validateSettingsIn(version: string, { file }: Config): ValidateSettings {
  const other = new YamlFile(file.path, new YamlFile(version).text);
  return validateSettings(other, dataOf(other).validate ?? {});
}

function dataOf(file: YamlFile): ConfigData {
  return checkFormat(file, SCHEMA, "docs/reference/configuration.md in the crd-gen package shows every key.");
}

export function interpretConfig(file: YamlFile): Config {
  const data = dataOf(file);
  if (!data.outputs && !data.validate) {
    throw file.error([], '"outputs" is missing', "Add it, or `validate` for a config that only checks manifests.");
  }
  const declared = new Map(
    Object.entries(data.sources ?? {}).map(([name, entry]) => {
      const path = ["sources", name];
      const source =
        typeof entry === "string" ? toSource(file, { from: entry }, path) : toSource(file, entry, [...path, "from"]);
      return [name, { ...source, name }];
    }),
  );
  const inline = new Map<string, Source>();

  function toUses(entries: UseData[], path: Path): Use[] {
    const folder = dirname(file.path);
    const { globs } = splitNegated(
      entries.filter((entry) => typeof entry === "string"),
      folder,
    );
    const uses = entries.flatMap((entry, position) =>
      globs.some((glob) => entry === `!${glob}`) ? [] : toUse(entry, [...path, position]),
    );
    return uses.map((use) => ({ ...use, isIgnored: ignorer(globs, folder, [use.source.input]) }));
  }

  function toUse(entry: UseData, path: Path): Omit<Use, "isIgnored"> {
    const { source: text, files } = typeof entry === "string" ? { source: entry, files: undefined } : entry;
    const textPath = typeof entry === "string" ? path : [...path, "source"];
    const known = declared.get(text) ?? inline.get(text);
    if (inline.has(text)) known?.refPaths.push(textPath);
    const source = known ?? toSource(file, { from: text }, textPath);
    if (!known) {
      checkInline(file, source, declared, [...inline.values()]);
      inline.set(text, source);
    }
    return { source, files, path };
  }

  const kubernetesVersion = releaseIn(file, data);
  const fromHere = (folder: string): string => relative("", resolve(dirname(file.path), folder)) || ".";
  const outputs = (data.outputs ?? []).map(
    ({ sources, out, docs, emitters, fields, serviceNames, ...options }, index): Output => ({
      ...(serviceNames && { serviceNames }),
      uses: toUses(sources, ["outputs", index, "sources"]),
      options: {
        ...options,
        ...(kubernetesVersion && { kubernetesVersion }),
        out: fromHere(out),
        ...(docs && { docs: { ...docs, out: fromHere(docs.out) } }),
        ...(fields && {
          fields: fields.map(({ schema, ...field }) => ({
            ...field,
            schema: typeof schema === "string" ? fromHere(schema) : schema,
          })),
        }),
        ...(emitters && { emitters: emitters.map((module) => emitterFrom(dirname(file.path), module)) }),
      },
    }),
  );
  checkFoldersDiffer(file, outputs);
  for (const [index, output] of outputs.entries()) checkSplit(file, output, ["outputs", index]);
  const validate = data.validate && {
    settings: validateSettings(file, data.validate),
    uses: toUses(data.validate.schemas ?? [], ["validate", "schemas"]),
  };
  const sources = [
    ...new Set([...outputs, ...(validate ? [validate] : [])].flatMap(({ uses }) => uses.map(({ source }) => source))),
  ];
  // A release that has to be downloaded is pinned like any source.
  if (kubernetesVersion && !isShipped(kubernetesVersion)) {
    const release = toSource(file, { from: `kubernetes:${kubernetesVersion}` }, ["kubernetesVersion"]);
    if (!sources.some(({ input }) => input === release.input)) sources.push({ ...release, name: "kubernetesVersion" });
  }
  return { file, outputs, validate, sources, kubernetesVersion };
}

function releaseIn(file: YamlFile, { kubernetesVersion: given }: ConfigData): string | undefined {
  try {
    // YAML reads an unquoted 1.30 as the number 1.3.
    return given === undefined ? undefined : releaseNamed(typeof given === "number" ? given.toFixed(2) : given);
  } catch (error) {
    throw error instanceof InputError ? file.error(["kubernetesVersion"], error.problem, error.details.hint) : error;
  }
}

/** A config names its emitters from its own folder. One that is not there is reported when it is loaded. */
function emitterFrom(folder: string, module: string): string {
  try {
    return `./${relative("", emitterFile(module, folder))}`;
  } catch {
    return module;
  }
}

function toSource(file: YamlFile, settings: SourceSettings, fromPath: Path): Source {
  const { from, ref } = settings;
  if (from.includes(REF_PLACEHOLDER) !== (ref !== undefined)) {
    const hint = `Give a source both a \`ref\` and a \`from\` with ${REF_PLACEHOLDER} in it, or neither.`;
    throw file.error(fromPath, ref === undefined ? "has no `ref` to fill in" : "has no place for its `ref`", hint);
  }
  if (from === "-") throw file.error(fromPath, "standard input cannot be a source", "Name a file or a folder.");
  // In a registry, a digest follows `@` where a tag follows `:`.
  const form = from.startsWith("oci://") && DIGEST.test(ref ?? "") ? from.replace(/:(?=\{ref\}$)/, "@") : from;
  const input = form.replaceAll(REF_PLACEHOLDER, () => ref ?? "");
  const folder = dirname(file.path);
  try {
    const location = parseLocation(input, folder);
    const refPaths = [ref === undefined ? fromPath : fromPath.with(-1, "ref")];
    return { name: nameFor(location, input), settings, input, location, folder, refPaths };
  } catch (error) {
    throw error instanceof InputError ? file.error(fromPath, error.problem, error.details.hint) : error;
  }
}

/** What the lock, `update` and `--override` call a source that the config does not name. */
export function nameFor(location: Location, input: string): string {
  let name = basename(input);
  if (location.type === "git") name = basename(repositoryName(location));
  if (location.type === "url") {
    const { pathname, hostname } = new URL(location.url);
    name = basename(pathname) || hostname;
  }
  if (location.type === "oci") name = basename(location.repository);
  if (location.type === "template") name = "catalog";
  if (location.type === "kubernetes") name = isLater(location.release) ? input : "kubernetes";
  if (location.type === "cluster") name = location.context ? `cluster-${location.context}` : "cluster";
  return name.replace(/\.(ya?ml|json|tar\.gz|tgz|tar|xpkg)$/i, "").replace(/[^\w.-]+/g, "-");
}

/** Two later releases may be sources of one config, and each has a pin. */
function isLater(version: string | undefined): boolean {
  return !isShipped(releaseNamed(version));
}

function checkInline(file: YamlFile, source: Source, declared: Map<string, Source>, inline: Source[]): void {
  const { name, input, location, folder, refPaths } = source;
  const [path = []] = refPaths;
  if (location.type === "path" && !existsSync(resolve(folder, location.path))) {
    const meant = nearest(input, declared.keys());
    const hint = meant ? `Did you mean "${meant}"?` : "Paths start from the config's folder.";
    throw file.error(path, `"${input}" is neither the name of a source nor a file or folder`, hint);
  }
  const isTaken = declared.has(name) || inline.some((other) => other.name === name && isRemote(other.location));
  if (isRemote(location) && isTaken) {
    throw file.error(
      path,
      `two sources would be called "${name}"`,
      "Give this one a name under the top-level `sources`.",
    );
  }
}

function checkFoldersDiffer(file: YamlFile, outputs: Output[]): void {
  const taken = new Set<string>();
  const take = (folder: string, path: Path): void => {
    if (taken.has(folder)) throw file.error(path, `${folder} is written to twice`, "Give each its own folder.");
    taken.add(folder);
  };
  for (const [index, { options }] of outputs.entries()) {
    take(options.out, ["outputs", index, "out"]);
    if (options.docs) take(options.docs.out, ["outputs", index, "docs", "out"]);
  }
}

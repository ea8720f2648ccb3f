import { InputError } from "../../base/errors.js";
import { DEPENDENCIES, readTemplate } from "../../base/installation.js";
import { compareText } from "../../base/order.js";
import { groupName, sourceOf } from "../../model/query.js";
import type { SourceInfo } from "../../model/types.js";
import type { GeneratedFile } from "../../base/files.js";
import { emits, type GenerateOptions, OPERATOR_ENTRIES } from "../kit/options.js";
import type { Heading } from "../../model/selection.js";
import type { Emitter } from "../kit/emitter.js";
import { RUNTIME_FOLDER, SHARED_FOLDER } from "../kit/module-format.js";
import { byVersion, identifierOf, modulePath, versionFolder } from "../kit/names.js";
import { quote } from "../kit/text.js";

type PackageOptions = NonNullable<GenerateOptions["package"]>;

export const DEFAULT_PACKAGE_VERSION = "0.1.0";

/** The package.json and README that make the output publishable. */
export const packageEmitter: Emitter = {
  name: "package",
  check: (_kinds, options) => options.package && checkPackageOptions(options.package),
  finish(kinds, { options }) {
    const asked = OPERATOR_ENTRIES.filter((entry) => emits(options, entry));
    return options.package ? emitPackage(kinds, options.package, asked) : [];
  },
};

function checkPackageOptions({ name, version = DEFAULT_PACKAGE_VERSION }: PackageOptions): void {
  if (!/^(?=.{1,214}$)(@[a-z0-9][a-z0-9._-]*\/)?[a-z0-9][a-z0-9._-]*$/.test(name)) {
    throw new InputError(`${JSON.stringify(name)} is not a name that npm takes`, {
      hint: "Use lowercase letters, digits, dots and hyphens, with an optional scope: @acme/crds.",
    });
  }
  if (!/^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$/.test(version)) {
    throw new InputError(`${JSON.stringify(version)} is not a package version`, { hint: "Use semver, such as 1.4.0." });
  }
}

function emitPackage(modules: Heading[], options: PackageOptions, asked: string[]): GeneratedFile[] {
  const sources = sourcesOf(modules);
  const kinds = modules.filter(({ isOperations }) => !isOperations);
  return [
    { path: "package.json", content: `${JSON.stringify(manifestOf(modules, sources, options, asked), null, 2)}\n` },
    { path: "README.md", content: readmeOf(kinds, sources, options.name) },
  ];
}

function manifestOf(modules: Heading[], sources: SourceInfo[], options: PackageOptions, asked: string[]): object {
  const kinds = modules.filter(({ isOperations }) => !isOperations);
  const entries = [
    "yaml",
    ...(kinds.some(({ flavor }) => flavor !== "plain") ? ["client"] : []),
    ...asked,
    ...(modules.length - kinds.length === 1 ? ["operations"] : []),
  ];
  const targets = (module: string): object => ({ require: `./${module}.cjs`, default: `./${module}.js` });
  const subpaths = [
    ...[...byVersion(kinds).keys()].map((folder) => [`./${folder}`, targets(`${folder}/index`)] as const),
    ...[...entries, ...modules.map(modulePath)].map((path) => [`./${path}`, targets(path)] as const),
  ];
  const groups = [...new Set(modules.map(({ group }) => groupName(group)))];
  const licenses = new Set(sources.map(({ license }) => license));
  return {
    name: options.name,
    version: options.version ?? DEFAULT_PACKAGE_VERSION,
    description: `TypeScript types, builders and validators for ${groups[0]}${groups.length > 1 ? " and more" : ""}`,
    ...(!licenses.has(undefined) && { license: allOf([...licenses] as string[]) }),
    keywords: ["kubernetes", "crd-gen"],
    type: "module",
    sideEffects: false,
    engines: { node: ">=20.19" },
    main: "./index.cjs",
    module: "./index.js",
    types: "./index.d.cts",
    exports: {
      ".": targets("index"),
      ...Object.fromEntries(subpaths),
      // The paths of loose output work too, so that moving to a package changes only the prefix of an import.
      "./*.js": targets("*"),
      // The runtime's code is private. Its types are not, as the declarations of a library built on this one name them.
      [`./${RUNTIME_FOLDER}/*.js`]: { types: `./${RUNTIME_FOLDER}/*.d.cts` },
      "./package.json": "./package.json",
    },
    files: [...["index", ...entries].map((path) => `${path}.*`), RUNTIME_FOLDER, SHARED_FOLDER, ...groups],
    dependencies: { "js-yaml": DEPENDENCIES["js-yaml"] },
  };
}

/** In an SPDX expression, AND binds tighter than OR. */
function allOf(licenses: string[]): string {
  return licenses.map((text) => (licenses.length > 1 && text.includes(" OR ") ? `(${text})` : text)).join(" AND ");
}

function sourcesOf(modules: Heading[]): SourceInfo[] {
  const all = modules.map(({ origin }) => sourceOf(origin));
  const sources = new Map(all.map((source) => [`${source.name}@${source.version}`, source]));
  return [...sources].sort(([a], [b]) => compareText(a, b)).map(([, source]) => source);
}

function readmeOf(modules: Heading[], sources: SourceInfo[], name: string): string {
  const kinds = [...byVersion(modules)].map(([folder, members]) => [folder, members.map(identifierOf).join(", ")]);
  const credits = sources.map((source) => [
    source.name,
    source.version ?? "unversioned",
    source.license ?? "not stated",
  ]);
  const values: Record<string, string> = {
    name,
    count: modules.length === 1 ? "one kind" : `${modules.length} kinds`,
    example: exampleOf(modules, name),
    kinds: markdownTable(["Group and version", "Kinds"], kinds),
    sources: markdownTable(["Source", "Version", "Licence"], credits),
  };
  return readTemplate("package/README.md").replace(/\{\{(\w+)\}\}/g, (_match, key: string) => values[key] ?? "");
}

function exampleOf(modules: Heading[], packageName: string): string {
  const [module] = modules;
  if (!module) return "";
  const name = identifierOf(module);
  return `\`\`\`ts
import { ${name} } from ${quote(`${packageName}/${versionFolder(module)}`)};
import { fromYaml, toYaml } from ${quote(`${packageName}/yaml`)};

/** Checks a manifest, and returns it with its defaults filled in. */
export function withDefaults(manifest: string): string {
  const result = ${name}.validate(fromYaml(manifest)[0]);
  if (!result.valid) throw new Error(result.issues.map(({ field, message }) => \`\${field}: \${message}\`).join("\\n"));
  return toYaml(result.value);
}
\`\`\``;
}

function markdownTable(headings: string[], rows: string[][]): string {
  const cell = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").replace(/[\\`*_[\]<>|&]/g, "\\$&");
  const lines = [headings, headings.map(() => "---"), ...rows.map((row) => row.map(cell))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

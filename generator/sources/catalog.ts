// Schema catalogs, as kubeconform reads them: a JSON Schema for each version of each kind.
import { statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { fewAtOnce } from "../base/limiter.js";
import { InputError } from "../base/errors.js";
import { parseLocation, redact } from "./location.js";
import type { CatalogEntry, OpenOptions, SourceFile, SourceOptions } from "./types.js";

const CATALOG_PATH =
  /(?:^|[/\\:])(core|apps|autoscaling|batch|policy|[a-z0-9-]+(?:\.[a-z0-9-]+)+)[/\\]([A-Za-z][-\w]*)_(v\d+[a-z\d]*)\.json$/;

/** What a file's place says of it, where that is `<group>/<kind>_<version>.json`. `named` may spell its kind. */
export function catalogEntryOf(fileName: string, named: CatalogEntry[]): CatalogEntry | undefined {
  const [, group, kind, version] = CATALOG_PATH.exec(fileName) ?? [];
  if (!group || !kind || !version) return undefined;
  const entry = { group: group === "core" ? "" : group, version, kind };
  const spelt = named.find((other) => other.group === entry.group && other.kind.toLowerCase() === kind);
  return spelt ? { ...entry, kind: spelt.kind, isSpelt: true } : entry;
}

/** kubeconform's variables. */
const VARIABLES: { [name: string]: (entry: CatalogEntry, release: string | undefined, isStrict: boolean) => string } = {
  Group: ({ group, version }) => group || version,
  ResourceKind: ({ kind }) => kind.toLowerCase(),
  ResourceAPIVersion: ({ version }) => version,
  KindSuffix: ({ group, version }) => `${group && `-${group.replace(/\..*/, "")}`}-${version}`,
  NormalizedKubernetesVersion: (_, release) =>
    release ? release.replace(/^v?/, "v").replace(/^v\d+\.\d+$/, "$&.0") : "master",
  StrictSuffix: (_entry, _release, isStrict) => (isStrict ? "-strict" : ""),
};

const VARIABLE = /\{\{([^{}]*)\}\}/g;

/** A file that holds nothing, and stands for whichever of a template's files turn out to be needed. */
export function templateFile(template: string, { cwd = "" }: SourceOptions): SourceFile {
  const name = redact(template);
  for (const [written, variable = ""] of template.matchAll(VARIABLE)) {
    if (Object.hasOwn(VARIABLES, variable.trim().slice(1))) continue;
    const known = Object.keys(VARIABLES).map((key) => `{{.${key}}}`);
    throw new InputError(`${written} is not a variable of a catalog`, { file: name, hint: `Use ${known.join(", ")}.` });
  }
  const text = isUrl(template) ? template : resolve(cwd, template);
  return { name, content: { bytes: new Uint8Array() }, size: 0, explicit: false, source: { name }, template: text };
}

/** The kinds that `--include` names in full. */
export function kindsNamedBy(globs: string[] = []): CatalogEntry[] {
  return globs.flatMap((glob) => {
    const [group = "", version = "", kind = "", ...rest] = glob.split("/");
    return rest.length === 0 ? { group: group === "core" ? "" : group, version, kind } : [];
  });
}

export interface TemplateOptions extends OpenOptions {
  kubernetesVersion?: string | undefined;
}

/** The file of each kind, from the first of the files' templates that has one. Any failure but a 404 throws. */
export async function catalogFiles(
  files: SourceFile[],
  kinds: CatalogEntry[],
  options: TemplateOptions,
): Promise<SourceFile[]> {
  // A manifest's words go into a URL, so they must be no more than names.
  const isNamed = ({ group, version, kind }: CatalogEntry): boolean =>
    /^([a-z\d][a-z\d.-]*)?\/[a-z][a-z\d-]*\/[A-Za-z][\w-]*$/.test(`${group}/${version}/${kind}`);
  const found = await fewAtOnce(kinds.filter(isNamed), async (catalog) => {
    for (const { template, source } of files) {
      // The server refuses unknown fields whichever of the two a catalog has.
      const addresses = [true, false].map((isStrict) =>
        template?.replace(VARIABLE, (_, variable: string) => {
          return VARIABLES[variable.trim().slice(1)]?.(catalog, options.kubernetesVersion, isStrict) ?? "";
        }),
      );
      for (const address of new Set(addresses)) {
        const file = address && (await fileAt(address, options));
        if (file) return { ...file, explicit: false, source, catalog: { ...catalog, isSpelt: true as const } };
      }
    }
    return [];
  });
  return found.flat();
}

async function fileAt(
  address: string,
  options: OpenOptions,
): Promise<Omit<SourceFile, "source" | "explicit"> | undefined> {
  if (isUrl(address)) {
    const location = parseLocation(address);
    if (location.type !== "url") throw new InputError("is not the URL of a file", { file: redact(address) });
    const url = new URL(location.url).href;
    return options.readRemote ? options.readRemote(url) : (await import("./url.js")).readUrlIfThere(url, options);
  }
  const stats = statSync(address, { throwIfNoEntry: false });
  return stats && { name: relative("", address), content: { path: address }, size: stats.size };
}

function isUrl(text: string): boolean {
  return /^https?:\/\//i.test(text);
}

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { openSchemas } from "../pipeline/links.js";
import { statPlace } from "../sources/named-path.js";
import { ARCHIVE_FILE, GLOB_SYNTAX, globBase, isRemote, parseLocation } from "../sources/location.js";
import { NoSuchPathError } from "../sources/tree.js";
import type { SourceFile, SourceOptions } from "../sources/types.js";
import { suggest } from "./format.js";
import type { Config, ConfigOptions, Source } from "./types.js";

const VENDORED_ENDINGS = ["", ".tar.gz", ".tgz", ".tar", ".xpkg", ".yaml", ".yml", ".json"];

/** The input that stands in for each overridden source, by name. A flag wins over the environment. */
export function findOverrides(config: Config, { override = [] }: ConfigOptions): Map<string, string> {
  const overrides = new Map<string, string>();
  const remote = config.sources.filter(({ location }) => isRemote(location));
  for (const { name } of remote) {
    const input = process.env[`CRD_GEN_OVERRIDE_${name.replace(/\W/g, "_").toUpperCase()}`] || vendored(name);
    if (input) overrides.set(name, input);
  }
  for (const pair of override) {
    const [, name, input] = /^([\w.-]+)=(.+)$/.exec(pair) ?? [];
    if (!name || !input) {
      throw new InputError("--override needs a source and a path", { hint: "Write it as --override source=path." });
    }
    overrides.set(remoteSource(config, name).name, input);
  }
  return overrides;
}

export function remoteSource(config: Config, name: string): Source {
  const remote = config.sources.filter(({ location }) => isRemote(location));
  const source = remote.find((candidate) => candidate.name === name);
  if (source) return source;
  const names = remote.map((candidate) => candidate.name);
  throw new InputError(`no output uses a remote source called "${name}"`, {
    file: config.file.name,
    hint: suggest(name, names, "Its remote sources are:"),
  });
}

function vendored(name: string): string | undefined {
  const folder = process.env["CRD_GEN_VENDOR_DIR"];
  if (!folder) return undefined;
  statPlace({ path: folder, name: `${folder} (CRD_GEN_VENDOR_DIR)` });
  return VENDORED_ENDINGS.map((ending) => resolve(folder, name + ending)).find((path) => existsSync(path));
}

/** A copy of the whole repository or archive is read at the source's own path. Any other copy is read whole. */
export async function readOverride(source: Source, input: string, options: SourceOptions): Promise<SourceFile[]> {
  const { cwd = "" } = options;
  const path = "path" in source.location ? source.location.path : "";
  let location = parseLocation(input, cwd);
  if (path && location.type === "path") {
    const fixedPart = GLOB_SYNTAX.test(path) ? globBase(path) : path;
    if (ARCHIVE_FILE.test(input)) {
      try {
        return (await openSchemas({ type: "archive", file: location.path, path }, options)).files;
      } catch (error) {
        if (!(error instanceof NoSuchPathError)) throw error;
      }
    } else if (existsSync(resolve(cwd, input, fixedPart))) location = parseLocation(join(input, path), cwd);
  }
  return (await openSchemas(location, options)).files;
}

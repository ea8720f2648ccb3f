import semver from "semver";
import { InputError } from "../../base/errors.js";
import { listTags } from "../../sources/git/index.js";
import { checkRef, formatGit, isRemote } from "../../sources/location.js";
import { DIGEST, formatOci } from "../../sources/oci/reference.js";
import { REF_PLACEHOLDER } from "../../config/config.js";
import { remoteSource } from "../../config/overrides.js";
import { refOf } from "../../config/pins.js";
import type { Project } from "../../config/project.js";
import type { Source } from "../../config/types.js";
import type { ConfigEdit } from "../../config/yaml-file.js";

/** The sources that `source[@ref]` targets name, each with the ref it moves to. With no target, all remote ones. */
export async function chooseRefs(project: Project, targets: string[]): Promise<Map<Source, string | undefined>> {
  const { config } = project;
  const hasUrls = ({ name }: Source): boolean => project.lock.pins.get(name)?.urls !== undefined;
  const asked = new Map<Source, string | undefined>();
  for (const target of targets) {
    const [name = "", ...rest] = target.split("@");
    const ref = rest.join("@");
    const source = config.sources.find((other) => other.name === name && hasUrls(other)) ?? remoteSource(config, name);
    const isDigest = source.location.type === "oci" && DIGEST.test(ref);
    if (rest.length > 0 && !isDigest) checkRef(ref, target);
    asked.set(source, ref || undefined);
  }
  if (targets.length === 0) {
    for (const source of config.sources) if (isRemote(source.location) || hasUrls(source)) asked.set(source, undefined);
  }
  for (const [source, ref] of asked) asked.set(source, ref ?? (await newerRelease(project, source)));
  return asked;
}

/** The changes to the config that put a source at a ref. */
export function refEdits(source: Source, ref: string | undefined): ConfigEdit[] {
  if (ref === undefined || ref === refOf(source)) return [];
  const { settings, location, refPaths } = source;
  if (settings.ref !== undefined) return refPaths.map((path) => ({ path, value: ref }));
  if (location.type === "git") return refPaths.map((path) => ({ path, value: formatGit({ ...location, ref }) }));
  if (location.type === "oci") {
    const [tag, digest] = DIGEST.test(ref) ? [undefined, ref] : [ref, undefined];
    return refPaths.map((path) => ({ path, value: formatOci({ ...location, tag, digest }) }));
  }
  throw new InputError(`the source "${source.name}" has no ref to move`, {
    hint: `To give a URL one, put ${REF_PLACEHOLDER} in its \`from\` and add \`ref\`. \`crd-gen update ${source.name}\` pins what it holds now.`,
  });
}

async function newerRelease({ config, overrides, options }: Project, source: Source): Promise<string | undefined> {
  const { location, settings, name } = source;
  const { range = "*", ref: filledIn } = settings;
  if (semver.validRange(range) === null) {
    throw config.file.error(["sources", name, "range"], "is not a semver range", 'Write it like "^1.2" or "<2".');
  }
  if (location.type !== "git" && location.type !== "oci") return undefined;
  // A digest, like a commit, stays where it is.
  const current = location.type === "git" ? location.ref : !location.digest && location.tag;
  if (!current || !splitTag(current) || (filledIn !== undefined && filledIn !== current)) return undefined;
  if (!options.offline && !overrides.has(name)) {
    const tags =
      location.type === "git"
        ? await listTags(location, options)
        : await (await import("../../sources/oci/index.js")).listOciTags(location, options);
    return newestTag(current, tags, range);
  }
  options.log?.(`warning: "${name}" is read locally, so no newer release was looked for`);
  return undefined;
}

/** The highest release above the current tag that is named like it, such as `v1.4.0` or `chart-1.4.0`. */
export function newestTag(current: string, tags: string[], range: string): string | undefined {
  const now = splitTag(current);
  if (!now) return undefined;
  const versions = tags.map(splitTag).flatMap((tag) => (tag?.prefix === now.prefix ? [tag.version] : []));
  const newest = semver.maxSatisfying(versions, range);
  return newest !== null && semver.gt(newest, now.version) ? now.prefix + newest : undefined;
}

function splitTag(tag: string): { prefix: string; version: string } | undefined {
  const [, prefix = "", version = ""] = /^(.*?)(\d+\.\d+\.\d+.*)$/.exec(tag) ?? [];
  return semver.valid(version) ? { prefix, version } : undefined;
}

import { sep } from "node:path";
import { fingerprint, getOwn, isObject } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { listAt, startsWith, textAt, valueAt } from "../../base/values.js";
import { originOf } from "../origins.js";
import type { Manifest } from "../types.js";
import type { Scope, Variable } from "./substitution.js";

/** The ConfigMaps and Secrets of a repository, by kind and name. */
export type VariableSources = Map<string, Manifest[]>;

export function addVariableSources(sources: VariableSources, manifests: Iterable<Manifest>): void {
  for (const manifest of manifests) {
    const key = `${manifest.kind}/${manifest.name}`;
    const isSource = manifest.apiVersion === "v1" && ["ConfigMap", "Secret"].includes(manifest.kind);
    if (isSource && !sources.get(key)?.push(manifest)) sources.set(key, [manifest]);
  }
}

/** The variables of a Flux Kustomization: those of `substituteFrom` in order, then `substitute`, then the `given`. */
export function scopeOf(
  flux: Manifest | undefined,
  sources: VariableSources,
  given: Record<string, string | null>,
): Scope {
  const variables = new Map<string, Variable>();
  const take = (holder: Manifest, path: Path, decode = (text: string): string => text): void => {
    const entries = valueAt(holder.object, path);
    for (const [name, written] of Object.entries(isObject(entries) ? entries : {})) {
      const value = decode(String(written)).replaceAll("\n", "");
      const isUnknown =
        value.startsWith("ENC[") || holder.unknowns?.some((unknown) => startsWith(unknown.path, [...path, name]));
      const isSecret = holder.kind === "Secret" || Boolean(holder.secrets?.size);
      variables.set(name, {
        value: isUnknown ? undefined : value,
        isSecret,
        spot: () => originOf(holder, [...path, name]),
      });
    }
  };
  let hasUnseenSource = false;
  let needsUnseenSource = false;
  for (const reference of listAt(flux?.object, "spec", "postBuild", "substituteFrom")) {
    const source =
      flux && nearestSource(flux, sources.get(`${textAt(reference, "kind")}/${textAt(reference, "name")}`) ?? []);
    if (!source) {
      hasUnseenSource = true;
      needsUnseenSource ||= getOwn(reference, "optional") !== true;
    } else if (source.kind === "ConfigMap") take(source, ["data"]);
    else {
      take(source, ["data"], (text) => Buffer.from(text, "base64").toString());
      take(source, ["stringData"]);
    }
  }
  if (flux) take(flux, ["spec", "postBuild", "substitute"]);
  // With no variable at all, Flux leaves the text alone.
  const isAppliedByFlux = variables.size > 0 || needsUnseenSource;
  const isComplete = variables.size > 0 && !hasUnseenSource;
  for (const [name, value] of Object.entries(given)) variables.set(name, { value: value ?? undefined });
  return { variables, hasUnseenSource, isComplete, isAppliedByFlux };
}

/** Each cluster of a repository may have its own. Nothing when several that differ are equally near. */
function nearestSource(flux: Manifest, namesakes: Manifest[]): Manifest | undefined {
  const candidates = namesakes.filter(({ namespace }) => !namespace || !flux.namespace || namespace === flux.namespace);
  const closeness = (source: Manifest): number =>
    source.build && source.build === flux.build ? Infinity : sharedDepth(source.document.file, flux.document.file);
  const best = Math.max(...candidates.map(closeness));
  const nearest = candidates.filter((source) => closeness(source) === best);
  const contents = nearest.map(({ object }) => fingerprint([getOwn(object, "data"), getOwn(object, "stringData")]));
  return new Set(contents).size === 1 ? nearest[0] : undefined;
}

/** How many folders two paths start with in common. */
export function sharedDepth(first: string, second: string): number {
  const others = second.split(sep);
  const steps = first.split(sep).slice(0, -1);
  const different = steps.findIndex((step, index) => step !== others[index]);
  return different === -1 ? steps.length : different;
}

import { getOwn } from "../../../runtime/objects.js";
import type { Path } from "../../../runtime/result.js";
import { listAt, mapAt, startsWith, textAt, valueAt } from "../../base/values.js";
import type { KnownObjects } from "../known-objects.js";
import { failureIn, originOf, titleOf } from "../origins.js";
import type { Repository } from "../repository.js";
import { dataOf, masked } from "../secrets.js";
import type { Failure, Manifest } from "../types.js";
import { expressionsIn } from "../variables/expressions.js";
import type { Variable, VariableScope } from "../variables/index.js";

const POST_BUILD = ["spec", "postBuild"];

/** The variables of a Flux Kustomization: those of `substituteFrom` in order, and then `substitute`. */
export function scopeOf(
  flux: Manifest,
  repository: Repository,
  known: KnownObjects,
): VariableScope & { failures: Failure[] } {
  const variables = new Map<string, Variable>();
  const failures: Failure[] = [];
  const define = (holder: Manifest, path: Path, text: string): void => {
    const name = String(path.at(-1));
    const isUnknown = text.startsWith("ENC[") || holder.unknowns?.some((unknown) => startsWith(unknown.path, path));
    const isSecret =
      holder.kind === "Secret" || masked(text, holder.secrets) !== text || (holder.secrets && holder !== flux);
    variables.set(name, {
      value: isUnknown ? undefined : text.replaceAll("\n", ""),
      isSecret: !!isSecret,
      origin: () => originOf(holder, path),
    });
    if (/^[A-Za-z_]\w*$/.test(name) || name.includes("${")) return;
    // A Secret's key may be a line of a value that was indented too little.
    const key = holder.kind === "Secret" && !/^[-.\w]+$/.test(name) ? "this key" : JSON.stringify(name);
    const problem = `${key} is no name for a variable, which has only letters, digits and _`;
    failures.push(failureIn(holder, path, `Flux cannot build ${titleOf(flux)}: ${problem}`));
  };

  const unseen = listAt(flux.object, ...POST_BUILD, "substituteFrom").filter((reference) => {
    const source = known.find(textAt(reference, "kind"), textAt(reference, "name"), flux.namespace, flux, repository);
    if (source) for (const [key, { text, field }] of dataOf(source.object)) define(source, [field, key], text);
    return !source;
  });
  const inline = [...POST_BUILD, "substitute"];
  for (const [name, value] of Object.entries(mapAt(flux.object, ...inline)))
    define(flux, [...inline, name], String(value));

  // With no variable at all, Flux leaves the text alone, unless it is told otherwise.
  const isParsedByFlux =
    variables.size > 0 ||
    textAt(flux.object, ...POST_BUILD, "substituteStrategy") === "Always" ||
    unseen.some((reference) => getOwn(reference, "optional") !== true);
  // What is unknown in the Kustomization itself may reach its objects, as through a patch.
  for (const name of placeholdersOf(flux)
    .flatMap(expressionsIn)
    .map((expression) => expression.name)) {
    if (!variables.has(name)) variables.set(name, { value: undefined });
  }
  return {
    variables,
    others: unseen.length > 0 ? "unknown" : isParsedByFlux ? "undefined" : "text",
    isParsedByFlux,
    failures,
  };
}

/** The texts of a manifest's unknown values. */
export function placeholdersOf({ object, unknowns = [] }: Manifest, within: Path = []): string[] {
  return unknowns
    .filter(({ path }) => startsWith(path, within))
    .map(({ path, inKey }) => String(inKey ? path.at(-1) : valueAt(object, path)));
}

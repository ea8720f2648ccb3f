// The two sides of a run: the manifests, and what is deployed now, which `--old` names.
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { once } from "../../runtime/once.js";
import { InputError } from "../base/errors.js";
import { realPath } from "../base/paths.js";
import { parseAhead } from "../documents/ahead.js";
import { withDeployed, type Deployed, type Side } from "../manifests/deployed.js";
import { isManifest, type Manifest, type Outcome } from "../manifests/types.js";
import { parseLocation } from "../sources/location.js";
import { ValidationRun } from "./run.js";
import { manifestInputs, oldSettings, resolveSettings, type Settings, type ValidationOptions } from "./settings.js";

/** Builds some inputs and their old version, and lends out the run that judges the one as updates of the other. */
export async function withValidation<Result>(
  inputs: string[],
  options: ValidationOptions,
  use: (run: ValidationRun) => Promise<Result>,
): Promise<Result> {
  const settings = await resolveSettings(options, inputs);
  const named = manifestInputs(inputs, settings);
  const sides = await oldSides(inputs, settings, options);
  return withDeployed([{ inputs: named, options: settings }, ...sides], async ([next, ...old]) => {
    const deployed = next as Deployed;
    parseAhead([...old, deployed].flatMap(({ files }) => files));
    const commits = old.filter((_, index) => sides[index]?.checkout);
    const isLeftOver = (manifest: Manifest): boolean => commits.some((each) => deployed.readerIn(each, manifest));
    const outcomes = oldOutcomes(sides, old, deployed);
    return use(await ValidationRun.open(deployed, settings, outcomes, { isLeftOver }));
  });
}

/** It is built just as the manifests are. A git ref with no path stands for the manifests' own inputs at that ref. */
async function oldSides(inputs: string[], settings: Settings, options: ValidationOptions): Promise<Side[]> {
  const { old = [], cwd = "" } = settings;
  const others: string[] = [];
  const sides: Side[] = [];
  for (const input of old) {
    const location = input.startsWith("!") ? undefined : parseLocation(input, cwd);
    if (location?.type === "path" && !existsSync(resolve(cwd, location.path)))
      throw new InputError("no such file or folder", {
        file: input,
        hint: `Check the path. A git ref is written git:${input}.`,
      });
    if (location?.type !== "revision" || location.path) {
      others.push(input);
      continue;
    }
    const checkout = await (await import("../sources/git/revision.js")).checkOutRevision(location, settings);
    const atRef = (file: string): string[] => {
      const path = relative(checkout.workingTop, realPath(resolve(cwd, file)));
      return path.startsWith("..") ? [file] : [join(checkout.top.path, path)].filter(existsSync);
    };
    const then = await oldSettings(settings, options, atRef);
    sides.push({
      inputs: manifestInputs(inputs, then).filter((each) => each !== "-"),
      checkout,
      options: { ...then, values: then.values?.flatMap(atRef) },
    });
  }
  return others.length > 0 ? [...sides, { inputs: others, options: settings }] : sides;
}

/**
 * The objects of the old sides. A fault in one throws, as to go on would judge updates as creates. At a git ref it is only
 * counted, since the change at hand may be the one that mends it.
 */
function oldOutcomes(sides: Side[], deployed: Deployed[], next: Deployed): Outcome[] {
  const causes = new Map<string, number>();
  const tally = (cause: string, step: number): number =>
    causes.set(cause, (causes.get(cause) ?? 0) + step).get(cause) ?? 0;
  for (const outcome of next.others) if ("status" in outcome) tally(outcome.cause, 1);
  return deployed.flatMap((each, index) => {
    const entries = once(() => new Set([...each.entries.values(), ...each.manifests().map(each.entryOf)]));
    // It lay unused until this change, unless a new entry takes over what was applied by hand.
    const wasUnused = (manifest: Manifest): boolean => {
      const reader = sides[index]?.checkout && each.readerIn(next, manifest);
      return reader !== undefined && (entries().has(reader) || each.entryOf(manifest).endsWith("Chart.yaml"));
    };
    return [...each.outcomes()].flatMap((outcome): Outcome[] => {
      if (isManifest(outcome)) return wasUnused(outcome) ? [] : [outcome];
      if ("status" in outcome) {
        // What is as unknown on the new side is counted there.
        const isOnlyOld = outcome.status !== "skipped" && outcome.file !== undefined && tally(outcome.cause, -1) < 0;
        return isOnlyOld ? [{ status: "unknowable", cause: `${outcome.cause}, in the old version` }] : [];
      }
      const { reason, error } = outcome;
      if (!sides[index]?.checkout || reason === "Unavailable") throw error;
      return [
        {
          status: "unsupported",
          cause: "fault in the old version, whose objects count as new",
          file: error.details.file ?? "",
          advice: error.problem,
        },
      ];
    });
  });
}

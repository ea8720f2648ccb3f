// What is deployed now, which `--old` names.
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Deployed, Side } from "../manifests/deployed.js";
import { realPath } from "../manifests/paths.js";
import { isManifest, type Outcome } from "../manifests/types.js";
import { parseLocation } from "../sources/location.js";
import type { Settings } from "./settings.js";

/** It is built just as the manifests are. A git ref with no path stands for the manifests' own inputs at that ref. */
export async function oldSides(inputs: string[], settings: Settings): Promise<Side[]> {
  const { old = [], cwd = "", values = [] } = settings;
  const others: string[] = [];
  const sides: Side[] = [];
  for (const input of old) {
    const location = input.startsWith("!") ? undefined : parseLocation(input, cwd);
    if (location?.type !== "revision" || location.path) {
      others.push(input);
      continue;
    }
    const checkout = await (await import("../sources/git/checkout.js")).checkOutRevision(location, settings);
    const atRef = (file: string): string[] => {
      const path = relative(checkout.workingTop, realPath(resolve(cwd, file)));
      return path.startsWith("..") ? [file] : [join(checkout.top.path, path)].filter(existsSync);
    };
    sides.push({
      inputs: inputs.filter((each) => each !== "-"),
      checkout,
      options: { ...settings, values: values.flatMap(atRef) },
    });
  }
  return others.length > 0 ? [...sides, { inputs: others, options: settings }] : sides;
}

/**
 * The objects of the old sides. A fault in one throws, as to go on would judge updates as creates. At a git ref it is only
 * counted, since the change at hand may be the one that mends it.
 */
export function oldOutcomes(sides: Side[], deployed: Deployed[]): Outcome[] {
  return deployed.flatMap((each, index) =>
    [...each.outcomes()].flatMap((outcome): Outcome[] => {
      if (!("error" in outcome)) return isManifest(outcome) ? [outcome] : [];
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
    }),
  );
}

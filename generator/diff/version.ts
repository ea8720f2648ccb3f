import increment from "semver/functions/inc.js";
import validVersion from "semver/functions/valid.js";
import { InputError } from "../base/errors.js";
import type { Bump } from "./types.js";

/** The version after a bump, as `npm version` counts. */
export function bumpVersion(version: string, bump: Bump): string {
  const next = bump === "none" ? validVersion(version) && version : increment(version, bump);
  if (next === null) {
    throw new InputError(`${JSON.stringify(version)} is not a semantic version`, {
      hint: "Write it as MAJOR.MINOR.PATCH, such as 1.0.0.",
    });
  }
  return next;
}

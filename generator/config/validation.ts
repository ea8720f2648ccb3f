// The config's `validate:` section.

import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { withSlashes } from "../base/paths.js";
import { parseLocation } from "../sources/location.js";
import type { ValidateSettings } from "./types.js";
import type { YamlFile } from "./yaml-file.js";

export interface ValidateData extends Omit<ValidateSettings, "var" | "ignoreFrom"> {
  schemas?: (string | { source: string; files?: string[] })[];
  var?: Record<string, string | number | boolean | null>;
  vars?: ValidateData["var"];
}

/** The section's options, with its paths starting from the working folder. Its schemas are sources like any other. */
export function validateSettings(file: YamlFile, data: ValidateData): ValidateSettings {
  const { manifests, old, policies, values, vars, var: variables, ...options } = data;
  delete options.schemas;
  const folder = dirname(file.path);
  const fromHere = (input: string): string => {
    const isLocal = !input.startsWith("!") && ["path", "glob", "archive"].includes(parseLocation(input, folder).type);
    return isLocal && !isAbsolute(input) ? withSlashes(join(relative("", folder), input)) : input;
  };
  return {
    ...options,
    ...(manifests && { manifests: manifests.map(fromHere) }),
    ...(old && { old: old.map(fromHere) }),
    ...(policies && { policies: policies.map(fromHere) }),
    ...(values && { values: values.map(fromHere) }),
    var: Object.fromEntries(
      Object.entries({ ...vars, ...variables }).map(([name, value]) => [name, value === null ? null : String(value)]),
    ),
    mirrors: Object.fromEntries(
      Object.entries(options.mirrors ?? {}).map(([from, to]) => [
        from,
        /:\/\/|^\w[\w.-]*@/.test(to) ? to : resolve(folder, to),
      ]),
    ),
    ignoreFrom: folder,
    acceptPlaces: new Map(
      options.accept?.map((entry, index) => {
        const { line = 1, column = 1 } = file.error(["validate", "accept", index], "").details;
        return [entry, { file: file.name, line, column }];
      }),
    ),
  };
}

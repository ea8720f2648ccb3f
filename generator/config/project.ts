import { relative } from "node:path";
import { InputError } from "../base/errors.js";
import { isRemote, redact } from "../sources/location.js";
import type { SourceFile } from "../sources/types.js";
import { readConfig } from "./config.js";
import type { Lock, Pin } from "./lock.js";
import { findOverrides } from "./overrides.js";
import { isPinFor, readAfresh, readPinned } from "./pins.js";
import { currentLock } from "./saving.js";
import type { Config, ConfigOptions, Source } from "./types.js";
import { readWithUrls } from "./url-pins.js";

/** A config with its lock and overrides. */
export interface Project {
  config: Config;
  lock: Lock;
  overrides: Map<string, string>;
  options: ConfigOptions & { frozen?: boolean | undefined };
}

export function openProject(options: Project["options"]): Project {
  const config = readConfig(options);
  if (options.values || options.set) {
    throw new InputError("--values and --set apply only to inputs on the command line", {
      hint: `In ${config.file.name}, give the source \`values\` or \`valuesFiles\`.`,
    });
  }
  return { config, lock: currentLock(config.file), overrides: findOverrides(config, options), options };
}

/** Reads a source as it is pinned. One that is not pinned yet is read as it is now, and gets a new pin. */
export async function readSourceOf(project: Project, source: Source): Promise<{ files: SourceFile[]; pin?: Pin }> {
  const { lock, overrides, options } = project;
  const locked = lock.pins.get(source.name);
  if (!isRemote(source.location)) {
    const reading = await readWithUrls(project.config, source, locked, options);
    if (options.frozen && reading.pin && reading.pin !== locked) throw outOfDate(project, source);
    return reading;
  }
  const override = overrides.get(source.name);
  if (locked && isPinFor(locked, source))
    return { files: await readPinned(source, locked, override, options), pin: locked };

  // An override of a source with an outdated pin is most likely a copy of the old schemas.
  if (locked ? override || options.frozen : !override && options.frozen) throw outOfDate(project, source);
  if (override) {
    options.log?.(`warning: "${source.name}" has no pin, so its override ${redact(override)} is not checked`);
    return { files: (await readAfresh(source, override, options)).files };
  }
  // New Helm values are no reason to move to another commit or manifest.
  const { commit, manifest } = (locked?.from === redact(source.input) ? locked : undefined) ?? {};
  return readAfresh(source, undefined, { ...options, commit, manifest });
}

function outOfDate({ config, lock }: Project, { name, input }: Source): InputError {
  const problem = lock.pins.has(name)
    ? `the pin of "${name}" was made before ${config.file.name} changed it`
    : `has no pin for "${name}" (${redact(input)})`;
  return new InputError(problem, {
    file: relative("", lock.path),
    hint: "Run crd-gen where it can reach the source, without --check or an override, and commit the lock.",
  });
}

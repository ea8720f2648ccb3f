import { readFileSync } from "node:fs";
import { InvalidArgumentError, type Command } from "commander";
import { configIn, findUpwards } from "../config/find.js";
import type { ValidateSettings } from "../config/types.js";
import { repeatable } from "./options.js";

/** The flags that say how a repository of manifests is read. They parse to `DeployOptions`. */
export function addManifestOptions(command: Command): Command {
  return command
    .option("--skip <glob>", "pass over manifests whose <group>/<version>/<Kind> matches (repeatable)", repeatable)
    .option("--ignore <glob>", "pass over manifests whose path matches (repeatable)", repeatable)
    .option("--var <name=value>", "a value for Flux's ${name} (repeatable)", addVariable);
}

function addVariable(text: string, previous: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ""] = /^([A-Za-z_]\w*)=(.*)$/s.exec(text) ?? [];
  if (name) return { ...previous, [name]: value };
  throw new InvalidArgumentError("Write it as NAME=VALUE, with only letters, digits and _ in the name.");
}

/** The config's `validate:` section. A config that lacks one is not even parsed, unless it was named. */
export async function configuredValidation(config: string | undefined): Promise<ValidateSettings | undefined> {
  const nearest = config === undefined ? findUpwards(".", configIn) : undefined;
  if (config === undefined && !(nearest && readFileSync(nearest, "latin1").replaceAll("\0", "").includes("validate")))
    return undefined;
  const { validate, kubernetesVersion } = (await import("../config/config.js")).readConfig({ config });
  return validate && { ...validate.settings, kubernetesVersion };
}

/** Flags laid over the config's settings. What both give of variables, Helm values and things to pass over adds up. */
export function withSettings<Flags extends ValidateSettings>(flags: Flags, settings: ValidateSettings = {}): Flags {
  const lists = (["skip", "ignore", "values", "set"] as const).filter((key) => settings[key] && flags[key]);
  const joined = Object.fromEntries(lists.map((key) => [key, [...(settings[key] ?? []), ...(flags[key] ?? [])]]));
  return { ...settings, ...flags, ...joined, var: { ...settings.var, ...flags.var } };
}

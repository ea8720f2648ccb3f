// From options and a config to settings and schemas, for the command line and the library alike.
import { InputError } from "../base/errors.js";
import type { ConfigOptions, ValidateSettings } from "../config/types.js";
import type { JudgeOptions } from "../judge/types.js";
import type { DeployOptions } from "../manifests/options.js";
import type { LoadOptions } from "../model/selection.js";
import { resolveSchemas } from "../pipeline/links.js";
import { loadRelease } from "../sources/kubernetes/index.js";
import type { SourceFile } from "../sources/types.js";

export interface ValidationOptions extends JudgeOptions, DeployOptions, LoadOptions, Pick<ConfigOptions, "override"> {
  /** Inputs that hold CRDs or OpenAPI documents, in place of the config's sources. Built-in kinds need none. */
  schema?: string[] | undefined;
  /** Inputs that hold the stored objects. A manifest that has one is judged as an update. */
  old?: string[] | undefined;
  /** Inputs that hold admission policies, bindings, parameters and Namespaces. Those among the manifests always count. */
  policies?: string[] | undefined;
  /** The path of a `crd-gen.yaml`, over whose settings these options are laid. Without it, no config is read. */
  config?: string | undefined;
}

export interface Settings extends ValidationOptions, Pick<ValidateSettings, "manifests" | "reporter" | "acceptPlaces"> {
  schemaFiles: SourceFile[];
}

/** What both the config and the options give of these adds up. */
const LISTS = ["skip", "ignore", "values", "set", "accept", "policies"] as const;

export async function resolveSettings(options: ValidationOptions, inputs: string[] = []): Promise<Settings> {
  const settings = await settingsWithSchemas(options, inputs);
  await loadRelease(settings.kubernetesVersion, settings);
  return settings;
}

async function settingsWithSchemas(options: ValidationOptions, inputs: string[]): Promise<Settings> {
  const { schema = [], override, old = [], policies = [] } = options;
  if ([inputs, schema, old, policies].filter((list) => list.includes("-")).length > 1) {
    throw new InputError("standard input can be read only once", { hint: "Give a file in the place of one `-`." });
  }
  if (override && (schema.length > 0 || options.config === undefined)) {
    throw new InputError("--override applies only when the schemas come from crd-gen.yaml", {
      hint: "Leave out either --override or --schema.",
    });
  }
  if (options.config === undefined) return { ...options, schemaFiles: await resolveSchemas(schema, options) };

  const { readConfig } = await import("../config/config.js");
  const { validate, kubernetesVersion } = readConfig(options);
  const settings = laidOver({ ...validate?.settings, kubernetesVersion }, options);
  if (schema.length > 0) return { ...settings, schemaFiles: await resolveSchemas(schema, settings) };
  // The config's sources have Helm values of their own.
  const { configuredSchemas } = await import("../config/index.js");
  const { files, references, fields } = await configuredSchemas({ ...options, values: undefined, set: undefined });
  return { references, fields, ...settings, schemaFiles: files };
}

function laidOver(configured: ValidateSettings, options: ValidationOptions): Omit<Settings, "schemaFiles"> {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const lists = Object.fromEntries(LISTS.map((key) => [key, [...(configured[key] ?? []), ...(options[key] ?? [])]]));
  return {
    ...configured,
    ...given,
    ...lists,
    var: { ...configured.var, ...options.var },
    mirrors: { ...configured.mirrors, ...options.mirrors },
  };
}

/**
 * The settings of an old version, whose own config says what it deployed. `atRef` finds a file in that version. What is
 * named or left out today is so there too, or a change to those lists would show as creates and deletes.
 */
export async function oldSettings(
  today: Settings,
  options: ValidationOptions,
  atRef: (file: string) => string[],
): Promise<Settings> {
  if (options.config === undefined) return today;
  const { readConfig, validateSettingsIn } = await import("../config/config.js");
  const config = readConfig(options);
  const [version] = atRef(config.file.path);
  if (!version) return today;
  try {
    const then = laidOver(validateSettingsIn(version, config), options);
    const both = (key: "manifests" | "ignore"): string[] => [...(then[key] ?? []), ...(today[key] ?? [])];
    return {
      ...today,
      manifests: both("manifests"),
      ignore: both("ignore"),
      var: then.var,
      values: then.values,
      set: then.set,
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The change at hand may be the one that mends it.
    today.log?.(`warning: the old version of ${config.file.name} cannot be read, so today's is used: ${error.problem}`);
    return today;
  }
}

/** The manifests that are named, or else those of the config, less what `!GLOB` leaves out. */
export function manifestInputs(named: string[], { manifests = [] }: Settings): string[] {
  return named.every((input) => input.startsWith("!")) ? [...manifests, ...named] : named;
}

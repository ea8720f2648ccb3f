import type { Command } from "commander";
import type { ReferenceFact } from "../model/facts.js";
import { resolveSources, type SourceFile, type SourceOptions } from "../sources/index.js";
import { repeatable } from "./options.js";

/** What `addSourceOptions` parses. It can be passed on as `SourceOptions` or `ConfigOptions`. */
export interface SourceFlags extends SourceOptions {
  config?: string | undefined;
  override?: string[] | undefined;
}

export function addSourceOptions(command: Command): Command {
  return command
    .option("--config <file>", "the config to read when no input is given (default: the nearest crd-gen.yaml)")
    .option("--offline", "take remote inputs from the cache only")
    .option("--override <source=path>", "read a source of the config from a local folder or archive", repeatable)
    .option("--values <file>", "values for Helm charts", repeatable)
    .option("--set <key=value>", "a value for Helm charts", repeatable)
    .hook("preAction", (self) => void self.setOptionValue("log", (line: string) => console.error(line)));
}

/** The files of the inputs, or with no inputs, those of every source in the config. */
export async function schemaFiles(
  inputs: string[],
  flags: SourceFlags,
): Promise<{ files: SourceFile[]; references: ReferenceFact[] }> {
  if (inputs.length > 0) return { files: await resolveSources(inputs, flags), references: [] };
  const { resolveOutputs } = await import("../config/index.js");
  const { outputs } = await resolveOutputs(flags);
  return {
    files: [...new Set(outputs.flatMap(({ files }) => files))],
    references: outputs.flatMap(({ options }) => options.references ?? []),
  };
}

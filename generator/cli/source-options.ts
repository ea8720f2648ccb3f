import type { Command } from "commander";
import { InputError } from "../base/errors.js";
import type { SourceFile, SourceOptions } from "../sources/index.js";
import { repeatable } from "./options.js";
import { logStderr } from "./terminal.js";

/** What `addSourceOptions` parses. It can be passed on as `SourceOptions` or `ConfigOptions`. */
export interface SourceFlags extends SourceOptions {
  config?: string | undefined;
  override?: string[] | undefined;
}

export function addSourceOptions(command: Command): Command {
  return addChartOptions(addConfigOptions(command));
}

/** For a command whose inputs never come from the config. */
export function addInputOptions(command: Command): Command {
  return addChartOptions(addFetchOptions(command));
}

function addChartOptions(command: Command): Command {
  return command
    .option("--values <file>", "values for Helm charts (repeatable)", repeatable)
    .option("--set <key=value>", "one value for Helm charts (repeatable)", repeatable);
}

export function addConfigOptions(command: Command): Command {
  command
    .option("--config <file>", "the config to read (default: the nearest crd-gen.yaml)")
    .option("--override <source=path>", "read a source of the config from a local copy (repeatable)", repeatable);
  return addFetchOptions(command);
}

function addFetchOptions(command: Command): Command {
  return command
    .option("--offline", "take remote inputs from the cache only")
    .hook("preAction", (self) => void self.setOptionValue("log", (line: string) => logStderr(line)));
}

export function addReleaseOption(command: Command): Command {
  return command.option(
    "--kubernetes-version <release>",
    "the release whose rules judge, such as 1.31 (default: the newest shipped)",
  );
}

/** The files of inputs on the command line, to which the config's flags do not apply. */
export async function inputFiles(inputs: string[], flags: SourceFlags): Promise<SourceFile[]> {
  const flag = (["config", "override"] as const).find((name) => flags[name] !== undefined);
  if (!flag) return (await import("../pipeline/links.js")).resolveSchemas(inputs, flags);
  throw new InputError(`--${flag} applies only when the inputs come from crd-gen.yaml`, {
    hint: `Leave out either --${flag} or the inputs.`,
  });
}

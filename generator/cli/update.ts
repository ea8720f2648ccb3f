import { Command, Option } from "commander";
import { build } from "../build/index.js";
import { update } from "../config/update/index.js";
import { reportUpdate } from "../config/update/report.js";
import type { DiffReporter } from "../diff/index.js";
import { addConfigOptions, type SourceFlags } from "./source-options.js";

export function command(): Command {
  const reporter = new Option("--reporter <name>", "the form of the report").choices(["text", "markdown", "json"]);
  const updateCommand = new Command("update")
    .description("Move the pins of crd-gen.yaml, print the diff, raise package versions and regenerate")
    .argument("[source[@ref]...]", "the sources to move (default: all, each to its newest release)")
    .addOption(reporter.default("text"));
  return addConfigOptions(updateCommand).action(run);
}

async function run(targets: string[], flags: SourceFlags & { reporter: DiffReporter }): Promise<void> {
  const result = await update(targets, flags);
  process.stdout.write(reportUpdate(result, flags.reporter));
  try {
    for (const { files, options } of result.outputs) {
      await build(files, options);
      console.error(`Regenerated ${options.out}`);
    }
  } catch (error) {
    console.error("The config and the lock are updated. Once the error below is fixed, run crd-gen to regenerate.");
    throw error;
  }
}

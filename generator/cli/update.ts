import { join } from "node:path";
import { Command } from "commander";
import type { ResolvedOutput } from "../config/outputs.js";
import { build } from "../pipeline/index.js";
import { update } from "../commands/update/index.js";
import { reportUpdate } from "../reports/update.js";
import type { DiffReporter } from "../reports/changes/index.js";
import { describeWrites } from "./build-report.js";
import { diffReporterOption } from "./options.js";
import { addConfigOptions, type SourceFlags } from "./source-options.js";
import { logStderr } from "./terminal.js";

export function command(): Command {
  const updateCommand = new Command("update")
    .description("move the pins of crd-gen.yaml, print the diff, raise package versions and regenerate")
    .argument("[source[@ref]...]", "the sources to move (default: all, each to its newest release)")
    .addOption(diffReporterOption());
  return addConfigOptions(updateCommand).action(run);
}

async function run(targets: string[], flags: SourceFlags & { reporter: DiffReporter }): Promise<void> {
  const result = await update(targets, flags);
  process.stdout.write(reportUpdate(result, flags.reporter));
  try {
    for (const { files, options } of [...result.outputs, ...(await staleAmong(result.unmoved))]) {
      // The report alone goes to stdout, as it may become a pull request.
      const built = await build(files, options);
      const edits = built.edited.map((path) => `${join(options.out, path)} had been edited by hand`);
      for (const warning of [...built.warnings, ...edits]) logStderr(`warning: ${warning}`);
      logStderr(`Regenerated ${options.out} (${describeWrites(built)}).`);
    }
  } catch (error) {
    logStderr("The config and the lock are updated. Once the error below is fixed, run crd-gen to regenerate.");
    throw error;
  }
}

async function staleAmong(outputs: ResolvedOutput[]): Promise<ResolvedOutput[]> {
  const found: ResolvedOutput[] = [];
  for (const output of outputs) {
    const result = await build(output.files, { ...output.options, check: true });
    const isStale = [result, result.docs].some(
      (each) => each && each.stale.length + each.missing.length + each.extra.length > 0,
    );
    if (isStale) found.push(output);
  }
  return found;
}

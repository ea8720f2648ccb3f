import { join } from "node:path";
import { Command } from "commander";
import { count } from "../base/wording.js";
import { render, type RenderOptions } from "../commands/render/index.js";
import { isAboutWholeKind } from "../judge/faults.js";
import { describeWrites, reportCheck } from "./build-report.js";
import { addSchemaOptions, addVariableOption, withNearestConfig } from "./judging-options.js";
import { printable } from "../base/printable.js";
import { textReporter } from "../reports/findings/text.js";
import { describeChanges } from "../reports/plan/text.js";
import { addConfigOptions } from "./source-options.js";
import { print, logStdout, logStderr } from "./terminal.js";

export function command(): Command {
  const rendering = new Command("render")
    .description("run a TypeScript module, validate the objects that it exports, and write them as YAML")
    .argument("<module>", "a module whose default export is an object or a list of them")
    .requiredOption("-o, --out <dir>", "the folder for the YAML files and their kustomization.yaml")
    .option("--check", "write nothing, and exit 1 if the folder is out of date")
    .option("--skip-unknown-kinds", "write kinds that have no schema without validating them")
    .option("--strict", "fail on warnings too");
  return addConfigOptions(addSchemaOptions(addVariableOption(rendering))).action(run);
}

async function run(module: string, flags: RenderOptions): Promise<void> {
  // The module runs in this process, and an exit with 0 would pass for a folder that is up to date.
  const cutShort = (code: number): void => {
    if (code !== 0) return;
    logStderr(
      `error: ${printable(module)}: exited, or waits for a promise that never settles, so nothing was rendered`,
    );
    process.exitCode = 2;
  };
  process.once("exit", cutShort);
  const result = await render(module, withNearestConfig(flags)).finally(() => process.off("exit", cutShort));
  const { skipped } = result.account;
  const reporter = textReporter();
  for (const each of result.results) {
    process.stderr.write(
      reporter.result({ ...each, warnings: each.warnings.filter((warning) => !isAboutWholeKind(warning)) }),
    );
  }
  const partly = new Set(
    result.results.filter(({ warnings }) => warnings.some(isAboutWholeKind)).map(({ kind }) => kind),
  );
  if (partly.size > 0)
    logStderr(`note: the server has checks that cannot run offline for ${printable([...partly].join(", "))}`);
  if (skipped.size > 0) logStderr(`note: not validated: ${printable([...skipped.keys()].join(", "))}`);

  if (result.valid) {
    await print(describeChanges(result.changes));
    for (const change of result.changes) process.stderr.write(reporter.result({ ...change, valid: true }));
  }
  if (!result.valid) {
    logStderr(
      `Nothing was written: ${count(result.results.filter(({ valid }) => !valid).length, "object")} failed validation.`,
    );
    process.exitCode = 1;
  } else if (flags.check) {
    if (!reportCheck(result, flags.out)) process.exitCode = 1;
  } else {
    for (const path of result.edited) {
      const outcome = result.written.includes(path)
        ? "has been rendered again"
        : "is no longer rendered, so it is now yours";
      logStderr(`warning: ${join(flags.out, path)} had been edited, and ${outcome}`);
    }
    logStdout(`Rendered ${count(result.objects, "object")} in ${flags.out} (${describeWrites(result)}).`);
  }
}

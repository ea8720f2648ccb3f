import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command, Option } from "commander";
import { InputError } from "../base/errors.js";
import { printable } from "../base/printable.js";
import { count } from "../base/wording.js";
import { convert, type ConvertOptions } from "../commands/convert/index.js";
import { isRelative } from "../commands/convert/module.js";
import { textReporter } from "../reports/findings/text.js";
import { addSchemaOptions, addVariableOption, withNearestConfig } from "./judging-options.js";
import { addSourceOptions } from "./source-options.js";
import { logStderr } from "./terminal.js";

export function command(): Command {
  const extension = new Option("--import-extension <extension>", "how imports from a folder end (default: js)");
  const converting = new Command("convert")
    .description("turn manifests into a TypeScript module that calls create")
    .argument("<manifest...>", "files, folders, globs, Helm charts, or - for standard input")
    .requiredOption("--import-from <specifier>", "the generated folder, relative to the module, or a package's name")
    .addOption(extension.choices(["js", "ts", "none"]))
    .option("-o, --out <path>", "where to save the module (default: standard output)")
    .option("--split", "write a module for each input file, and an index, in the folder that -o names")
    .option("--force", "replace files that exist");
  return addSourceOptions(addSchemaOptions(addVariableOption(converting))).action(run);
}

async function run(inputs: string[], { force, ...flags }: ConvertOptions & { force?: boolean }): Promise<void> {
  if (flags.split && flags.out === undefined) {
    throw new InputError("--split needs a folder to write to", { hint: "Add -o, as in `-o src/manifests`." });
  }
  const result = await convert(inputs, {
    ...withNearestConfig(flags),
    save: flags.out !== undefined && (force ? "force" : true),
  });
  if (!result.valid) {
    const reporter = textReporter();
    const problems = result.failures.map((failure) => reporter.result(failure)).join("");
    logStderr(`${problems}Nothing was converted: ${count(result.failures.length, "manifest")} failed validation.`);
    process.exitCode = 1;
    return;
  }

  const { out, importFrom } = flags;
  if (out === undefined) process.stdout.write(result.code);
  for (const { file, line, message } of result.notes) logStderr(printable(`${file}:${line}: note: ${message}`));
  if (result.skipped.length > 0) {
    logStderr(`note: skipped ${count(result.skipped.length, "document")}: ${[...new Set(result.skipped)].join(", ")}`);
  }
  if (out === undefined) return;
  const folder = join(flags.split ? out : dirname(out), importFrom);
  if (isRelative(importFrom) && !existsSync(folder)) {
    logStderr(`note: ${folder} does not exist yet; --import-from is relative to ${out}`);
  }
  logStderr(`Converted ${count(result.objects, "object")} to ${out}`);
}

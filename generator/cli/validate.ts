import { Command } from "commander";
import { validateManifests } from "../commands/validate/index.js";
import { REPORTERS, reportValidation, type ValidationReporter } from "../reports/findings/index.js";
import { summarize } from "../reports/findings/summary.js";
import type { ValidationOptions } from "../validation/settings.js";
import { addValidationOptions, withNearestConfig } from "./judging-options.js";
import { choice, repeatable } from "./options.js";
import { print } from "./terminal.js";
import { tuneForValidation } from "./tuning.js";

export function command(): Command {
  const validate = new Command("validate")
    .description("give the API server's verdict on manifests, with no cluster")
    .argument(
      "[manifest...]",
      "files, folders, globs, !globs to leave out, or - for standard input (default: validate.manifests of crd-gen.yaml)",
    )
    .option("--old <input>", "the stored objects, to validate as updates of them (repeatable)", repeatable)
    .addOption(choice("--reporter <name>", "the output format (default: text)", Object.keys(REPORTERS)));
  return addValidationOptions(validate).action(run);
}

async function run(inputs: string[], flags: ValidationOptions & { reporter?: ValidationReporter }): Promise<void> {
  const validation = await validateManifests(inputs, withNearestConfig(flags));
  tuneForValidation(validation.size);
  const reporter = flags.reporter ?? validation.reporter ?? "text";
  for (const piece of reportValidation(validation, reporter)) await print(piece);
  const { summary, exitCode } = summarize(validation.account);
  if (reporter !== "text") console.error(summary);
  process.exitCode = exitCode;
}

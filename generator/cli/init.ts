import { Command } from "commander";
import { init, type InitOptions } from "../commands/init/index.js";
import { repeatable } from "./options.js";
import { logStdout, logStderr } from "./terminal.js";

export function command(): Command {
  return new Command("init")
    .description("write a crd-gen.yaml, and on request a GitHub Actions workflow")
    .argument("[input...]", "the sources to list in it (default: ./crds)")
    .option("-o, --out <dir>", "the output folder (default: generated)")
    .option("--manifests <input>", "manifests for the workflow to validate (repeatable)", repeatable)
    .option("--package <name>", "generate a publishable package with this name")
    .option("--workflow", "also write a workflow that checks, updates and publishes")
    .action((inputs: string[], flags: InitOptions) => {
      for (const path of init(inputs, flags)) logStdout(`Wrote ${path}`);
      logStderr("Check the sources in the config, run `npx crd-gen`, and commit all that was written.");
    });
}

import { Command } from "commander";
import { plan, type PlanOptions } from "../commands/plan/index.js";
import { summarize } from "../reports/findings/summary.js";
import { PLAN_REPORTERS, reportPlan, type PlanReporter } from "../reports/plan/index.js";
import { addValidationOptions, withNearestConfig } from "./judging-options.js";
import { choice, repeatable } from "./options.js";
import { print } from "./terminal.js";

interface PlanFlags extends PlanOptions {
  reporter?: PlanReporter;
  failOn?: "destroy";
}

export function command(): Command {
  const planning = new Command("plan")
    .description("show what a change creates, updates and deletes, and whether the server would accept it")
    .argument(
      "[manifest...]",
      "files, folders, globs, or !globs to leave out (default: validate.manifests of crd-gen.yaml)",
    )
    .requiredOption(
      "--old <input>",
      "what is deployed now; git:main is the same inputs at that ref (repeatable)",
      repeatable,
    )
    .addOption(choice("--reporter <name>", "the output format (default: text)", Object.keys(PLAN_REPORTERS)))
    .addOption(choice("--fail-on <what>", "also exit 1 if anything is destroyed", ["destroy"]));
  return addValidationOptions(planning).action(run);
}

async function run(inputs: string[], { reporter, failOn, ...flags }: PlanFlags): Promise<void> {
  const result = await plan(inputs, withNearestConfig(flags));
  await print(reportPlan(result, reporter));
  const isDestructive = failOn === "destroy" && result.changes.some(({ destroys }) => destroys);
  process.exitCode = summarize(result.account).exitCode || Number(isDestructive);
}

import { existsSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { nearest } from "../../runtime/suggest.js";
import { InputError } from "../base/errors.js";
import { VERSION } from "../base/installation.js";
import { describeFailure } from "./failure.js";
import { logStderr } from "./terminal.js";

type CommandModule = { command(): Command };

const COMMANDS = new Map<string, () => Promise<CommandModule>>([
  ["generate", () => import("./generate.js")],
  ["validate", () => import("./validate.js")],
  ["plan", () => import("./plan.js")],
  ["diff", () => import("./diff.js")],
  ["convert", () => import("./convert.js")],
  ["render", () => import("./render.js")],
  ["docs", () => import("./docs.js")],
  ["init", () => import("./init.js")],
  ["update", () => import("./update.js")],
  ["cache", () => import("./cache.js")],
]);

/** Runs the command line and sets the exit code: 0 fine, 1 a finding, 2 bad usage or input. */
export async function main(args: string[]): Promise<void> {
  // A reader that stops early, such as `head`, is not a failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    logStderr(`error: cannot write to stdout: ${error.message}`);
    process.exit(2);
  });
  try {
    await (await programFor(args[0] ?? "")).parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    logStderr(`error: ${describeFailure(error)}`);
    // A mistyped command is taken for an input of the default one.
    const [first = ""] = args;
    const meant = error instanceof InputError && error.details.file === first && nearest(first, COMMANDS.keys());
    if (meant && !existsSync(first)) logStderr(`  Did you mean the command \`crd-gen ${meant}\`?`);
    process.exitCode = 2;
  }
}

/** Loads only the command that will run, unless help has to list them all. */
async function programFor(firstArgument: string): Promise<Command> {
  const program = new Command("crd-gen")
    .description("Turns Kubernetes CRDs and OpenAPI schemas into TypeScript interfaces, builders and validators.")
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see the usage.")
    .exitOverride();
  const listsAll = ["help", "--help", "-h"].includes(firstArgument);
  const wanted = COMMANDS.has(firstArgument) ? firstArgument : "generate";
  for (const [name, load] of COMMANDS) {
    if (!listsAll && name !== wanted) continue;
    program.addCommand((await load()).command().copyInheritedSettings(program), { isDefault: name === "generate" });
  }
  return program;
}

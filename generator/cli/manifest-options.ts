import { InvalidArgumentError, type Command } from "commander";
import { repeatable } from "./options.js";

/** The flags that say how a repository of manifests is read. They parse to `DeployOptions`. */
export function addManifestOptions(command: Command): Command {
  return command
    .option("--ignore <glob>", "pass over manifests whose path matches (repeatable)", repeatable)
    .option("--var <name=value>", "a value for Flux's ${name} (repeatable)", addVariable);
}

function addVariable(text: string, previous: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ""] = /^([A-Za-z_]\w*)=(.*)$/s.exec(text) ?? [];
  if (name) return { ...previous, [name]: value };
  throw new InvalidArgumentError("Write it as NAME=VALUE, with only letters, digits and _ in the name.");
}

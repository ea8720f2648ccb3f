// The flags of the commands that judge manifests. They parse to `ValidationOptions`.
import { InvalidArgumentError, type Command } from "commander";
import { nearestConfig } from "../config/find.js";
import type { ValidationOptions } from "../validation/settings.js";
import { addFilterOptions, choice, repeatable } from "./options.js";
import { addReleaseOption, addSourceOptions } from "./source-options.js";

/** The flags that `validate` and `plan` share. */
export function addValidationOptions(command: Command): Command {
  const unknownField = "what a field is that the schema does not declare (default: error)";
  addSchemaOptions(command)
    .addOption(choice("--unknown-fields <level>", unknownField, ["error", "warn", "ignore"]))
    .option(
      "--policy <input>",
      "admission policies, parameters and Namespaces that live elsewhere (repeatable)",
      repeatable,
    )
    .hook("preAction", (self) => void self.setOptionValue("policies", self.getOptionValue("policy")))
    .option("--skip-unknown-kinds", "pass over kinds that have no schema")
    .option("--strict", "fail on warnings too")
    .option("--check-references", "report references to objects that are not among the manifests");
  return addSourceOptions(addManifestOptions(command));
}

export function addSchemaOptions(command: Command): Command {
  command.option(
    "--schema <input>",
    "CRDs, OpenAPI or catalog: (repeatable; default: the sources of crd-gen.yaml)",
    repeatable,
  );
  return addFilterOptions(addReleaseOption(command));
}

/** The flags that say how a repository of manifests is read. */
export function addManifestOptions(command: Command): Command {
  return addVariableOption(command)
    .hook("preAction", (self) => void self.setOptionValue("mirrors", self.getOptionValue("mirror")))
    .option("--skip <glob>", "pass over manifests whose <group>/<version>/<Kind> matches (repeatable)", repeatable)
    .option("--ignore <glob>", "pass over manifests whose path matches (repeatable)", repeatable)
    .option(
      "--mirror <from=to>",
      "read charts and repositories whose URL starts with <from> from a URL or folder (repeatable)",
      addMirror,
    );
}

function addMirror(text: string, previous: ValidationOptions["mirrors"]): ValidationOptions["mirrors"] {
  const [, from, to] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (from && to) return { ...previous, [from]: to };
  throw new InvalidArgumentError("Write it as FROM=TO, as in https://charts.example.com=vendor/charts.");
}

export function addVariableOption(command: Command): Command {
  const help = "a value for ${name}; with no value, or as '*' for all, something fills it in later (repeatable)";
  return command.option("--var <name[=value]>", help, addVariable);
}

function addVariable(text: string, previous: ValidationOptions["var"]): ValidationOptions["var"] {
  const [, name, value = null] = /^(\*$|[A-Za-z_]\w*)(?:=(.*))?$/s.exec(text) ?? [];
  if (name) return { ...previous, [name]: value };
  throw new InvalidArgumentError("Write it as NAME=VALUE, NAME or '*', with only letters, digits and _ in the name.");
}

/** The command line reads the nearest config unless it is given one, and the library only one that it is given. */
export function withNearestConfig<Flags extends Pick<ValidationOptions, "config">>(flags: Flags): Flags {
  return { ...flags, config: flags.config ?? nearestConfig(".") };
}

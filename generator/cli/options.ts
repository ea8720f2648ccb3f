import { type Command, Option } from "commander";

/** Collects a flag that may be given several times. */
export function repeatable(value: string, previous: string[] = []): string[] {
  return [...previous, value];
}

/** Collects a flag whose values are separated by commas. */
export function commaList(value: string, previous: string[] = []): string[] {
  return [...previous, ...value.split(",").map((word) => word.trim())];
}

export function addFilterOptions(command: Command): Command {
  return command
    .option("--include <glob>", "only kinds whose <group>/<version>/<Kind> matches (repeatable)", repeatable)
    .option("--exclude <glob>", "leave out kinds that match (repeatable)", repeatable);
}

/** A flag that takes one of some words. */
export function choice(flags: string, description: string, words: string[]): Option {
  return new Option(flags, description).choices(words);
}

export function diffReporterOption(): Option {
  return choice("--reporter <name>", "the form of the report", ["text", "markdown", "json"]).default("text");
}

import { Command } from "commander";
import { printableLines } from "../base/printable.js";
import { diff } from "../diff/index.js";
import { resolveSchemas } from "../pipeline/links.js";
import { reportDiff, type DiffReporter } from "../reports/changes/index.js";
import { InputError } from "../base/errors.js";
import { loadFiles } from "../pipeline/load.js";
import type { Model } from "../model/types.js";
import type { LoadOptions } from "../model/selection.js";
import type { SourceFile } from "../sources/index.js";
import type { AffectedOptions } from "../validation/affected.js";
import { addManifestOptions } from "./judging-options.js";
import { addFilterOptions, choice, diffReporterOption, repeatable } from "./options.js";
import { addInputOptions } from "./source-options.js";

interface DiffFlags extends AffectedOptions, LoadOptions {
  failOn: "breaking" | "affected" | "any" | "none";
  manifests?: string[];
  reporter: DiffReporter;
}

export function command(): Command {
  const failOn = choice("--fail-on <changes>", "which changes make it exit 1", ["breaking", "affected", "any", "none"]);
  const diffCommand = new Command("diff")
    .description("list what changed between two sets of schemas, whom it breaks, and the semver bump")
    .argument("<old>", "any input, such as a folder, a URL or git:main:crds")
    .argument("<new>", "the input to compare it with")
    .option("--manifests <input>", "also list which of these objects the changes break (repeatable)", repeatable)
    .addOption(failOn.default("breaking"))
    .addOption(diffReporterOption());
  return addInputOptions(addFilterOptions(addManifestOptions(diffCommand))).action(run);
}

async function run(oldInput: string, newInput: string, flags: DiffFlags): Promise<void> {
  if ([oldInput, newInput, ...(flags.manifests ?? [])].filter((input) => input === "-").length > 1) {
    throw new InputError("only one side can come from standard input", {
      hint: "Name a file or folder for the other.",
    });
  }
  if (flags.failOn === "affected" && !flags.manifests) {
    throw new InputError("--fail-on affected needs --manifests", {
      hint: "Name your manifests, as in `--manifests .`.",
    });
  }
  const [oldFiles, newFiles] = [await resolveSchemas([oldInput], flags), await resolveSchemas([newInput], flags)];
  // A filter may match on one side only, where a kind came or went.
  const isFiltered = flags.include !== undefined || flags.exclude !== undefined;
  const load = (files: SourceFile[], allowEmpty: boolean): Model => {
    const model = loadFiles(files, { ...flags, allowEmpty });
    // An input with no schemas at all is a mistake, which loading it whole reports.
    if (model.definitions.length === 0) loadFiles(files);
    return model;
  };
  const before = load(oldFiles, isFiltered);
  const after = load(newFiles, isFiltered && before.definitions.length > 0);
  const impact =
    flags.manifests &&
    (await (
      await import("../validation/affected.js")
    ).findAffected(before, after, flags.manifests, { ...flags, schemaFiles: newFiles }));
  const result = { ...diff(before, after), ...impact };

  const report = reportDiff(result, flags.reporter);
  process.stdout.write(flags.reporter === "markdown" ? report : printableLines(report));
  const affected = impact && impact.affected.length + impact.manifests.unchecked.length > 0;
  const fails = { affected, breaking: result.bump === "major", any: result.bump !== "none", none: false };
  if (fails[flags.failOn]) process.exitCode = 1;
}

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Command, Option } from "commander";
import { readSchemas, convertFiles } from "../commands/convert/index.js";
import { isRelative } from "../commands/convert/module.js";
import { saveModules } from "../commands/convert/save.js";
import type { ModuleOptions } from "../commands/convert/types.js";
import { count } from "../base/wording.js";
import { InputError } from "../base/errors.js";
import { withCatalogs } from "../manifests/index.js";
import { resolveSources } from "../sources/index.js";
import { addFilterOptions, repeatable } from "./options.js";
import { printable } from "../reports/findings/reporter.js";
import { textReporter } from "../reports/findings/text.js";
import {
  addReleaseOption,
  addSourceOptions,
  judgingSchemas,
  type ReleaseFlags,
  type SourceFlags,
} from "./source-options.js";
import { sayAside } from "./terminal.js";

interface Flags extends SourceFlags, ReleaseFlags, ModuleOptions {
  schema?: string[];
  force?: boolean;
}

export function command(): Command {
  const extension = new Option("--import-extension <extension>", "how imports from a folder end (default: js)");
  const convert = new Command("convert")
    .description("turn manifests into a TypeScript module that calls create")
    .argument("<manifest...>", "files, folders, globs, Helm charts, or - for standard input")
    .option("--schema <input>", "CRDs or OpenAPI (repeatable; default: the sources of crd-gen.yaml)", repeatable)
    .requiredOption("--import-from <specifier>", "the generated folder, relative to the module, or a package's name")
    .addOption(extension.choices(["js", "ts", "none"]))
    .option("-o, --out <path>", "where to save the module (default: standard output)")
    .option("--split", "write a module for each input file, and an index, in the folder that -o names")
    .option("--force", "replace files that exist");
  return addSourceOptions(addFilterOptions(addReleaseOption(convert))).action(run);
}

async function run(inputs: string[], { schema = [], force = false, ...flags }: Flags): Promise<void> {
  if (flags.split && flags.out === undefined) {
    throw new InputError("--split needs a folder to write to", { hint: "Add -o, as in `-o src/manifests`." });
  }
  if (inputs.includes("-") && schema.includes("-")) {
    throw new InputError("standard input can be read only once", { hint: "Give a file in the place of one `-`." });
  }
  const { files: given, ...settings } = await judgingSchemas(schema, flags);
  const manifests = await resolveSources(inputs, flags);
  const schemas = await withCatalogs(given, { files: manifests, built: [] }, { ...flags, ...settings });
  const result = await convertFiles(manifests, readSchemas(schemas, { ...flags, ...settings }), flags);
  if (!result.valid) {
    const reporter = textReporter();
    const problems = result.failures.map((failure) => reporter.result(failure)).join("");
    sayAside(`${problems}Nothing was converted: ${count(result.failures.length, "manifest")} failed validation.`);
    process.exitCode = 1;
    return;
  }

  const { out, importFrom } = flags;
  if (out === undefined) process.stdout.write(result.code);
  else {
    const modules = result.files?.map(({ path, content }) => ({ path: join(out, path), content }));
    saveModules(modules ?? [{ path: out, content: result.code }], { force, inputs: [...manifests, ...schemas] });
  }
  for (const { file, line, message } of result.notes) sayAside(printable(`${file}:${line}: note: ${message}`));
  if (result.skipped.length > 0) {
    sayAside(`note: skipped ${count(result.skipped.length, "document")}: ${[...new Set(result.skipped)].join(", ")}`);
  }
  if (out === undefined) return;
  const folder = join(flags.split ? out : dirname(out), importFrom);
  if (isRelative(importFrom) && !existsSync(folder)) {
    sayAside(`note: ${folder} does not exist yet; --import-from is relative to ${out}`);
  }
  sayAside(`Converted ${count(result.objects, "object")} to ${out}`);
}
